import { lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { WeftError } from '../model/errors.ts';
import { printable } from '../model/printable.ts';
import { PACKAGE_ROOT } from '../node/package.ts';
import { shellWord } from '../node/shell-word.ts';
import { print, printJson } from './support/output.ts';

/** The model comes first. */
const STARTERS = {
  machines: { names: ['race.model.ts', 'race.test.ts'], invitation: 'Find the race in it: ' },
  program: { names: ['save.model.ts', 'save.app.ts', 'save.test.ts'], invitation: 'Find the bug in it:  ' },
  sync: { names: ['outbox.model.ts', 'outbox.app.ts', 'outbox.test.ts'], invitation: 'Find the bug in it:  ' },
};

async function init(folder: string, { json, program, sync }: Partial<Record<string, boolean>>): Promise<void> {
  const { names, invitation } = STARTERS[program ? 'program' : sync ? 'sync' : 'machines'];
  const { onFile, readText, writeNewText } = await import('../node/files.ts');
  const files = names.map((name) => join(folder, name));
  const refuse = (file: string): never => {
    throw new WeftError(`${file}: This exists, and init overwrites nothing. Name another folder.`);
  };
  for (const file of files) if (onFile(file, 'write', () => lstatSync(file, { throwIfNoEntry: false }))) refuse(file);
  files.forEach((file, at) => {
    try {
      if (!writeNewText(file, readText(join(PACKAGE_ROOT, 'starter', names[at])))) refuse(file);
    } catch (error) {
      // They would stand in the way of a second try.
      for (const written of files.slice(0, at)) rmSync(written);
      throw error;
    }
  });
  if (json) return printJson({ files });
  const lines = [
    `Wrote ${new Intl.ListFormat('en-GB').format(files)}.`,
    '',
    `${invitation} npx weft check ${shellWord(files[0])}`,
    'Run its test:         npx vitest run  (with weft-testbed, xstate and vitest installed)',
  ];
  print(lines.map(printable).join('\n'));
}

export function register(program: Command): void {
  program
    .command('init')
    .description('write a small model with a planted race, and its test')
    .argument('[dir]', 'where to write them', '.')
    .option('--program', 'write a save routine with a planted crash bug, its model and its test')
    .addOption(
      new Option('--sync', 'write a client and a server with a planted retry bug, their model and its test').conflicts(
        'program',
      ),
    )
    .option('--json', 'print the written files as JSON')
    .action(init);
}
