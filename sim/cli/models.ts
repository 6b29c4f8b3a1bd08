import type { Command } from 'commander';
import { print, printJson, sendLogsToStderr } from './support/output.ts';

async function showModels(name: string | undefined, { json }: { json?: boolean }): Promise<void> {
  sendLogsToStderr();
  const [{ builtInModels, loadModel }, { describeModel, printModel, printModelList }] = await Promise.all([
    import('../node/models.ts'),
    import('./support/catalogue.ts'),
  ]);
  if (name !== undefined) {
    const description = describeModel((await loadModel(name)).model);
    return json ? printJson(description) : print(printModel(description));
  }
  const loaded = await Promise.all([...builtInModels().keys()].map((builtIn) => loadModel(builtIn)));
  const list = loaded.map(({ model }) => ({ name: model.name, description: model.description }));
  return json ? printJson(list) : print(printModelList(list));
}

export function register(program: Command): void {
  program
    .command('models')
    .description('list the built-in models; for one, its parameters, presets and properties')
    .argument('[model]', 'a built-in name, or the path of a .ts or .js file')
    .option('--json', 'print as JSON')
    .action(showModels);
}
