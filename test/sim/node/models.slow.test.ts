import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { bundleModel } from '../../../sim/node/viewer/bundle.ts';
import { buildWeft, folderWith, run } from '../cli/harness.ts';

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
const entries = Object.keys(exports)
  .filter((subpath) => !subpath.endsWith('.json'))
  .map((subpath) => `weft-testbed${subpath.slice(1)}`);

const COUNTER = `
  import { defineReplicatedModel } from 'weft-testbed/kit';
  export default defineReplicatedModel({
    name: 'counter',
    create: () => ({ count: 0 }),
    operations: () => [1],
    edit: (counter, by) => ((counter.count += by), by),
    receive: (counter, by) => void (counter.count += by),
    read: ({ count }) => count,
  });`;

let main: string;
beforeAll(() => {
  main = buildWeft();
});

test.each(['ts', 'mjs'])(
  'a .%s model imports every entry of the package where nothing is installed',
  async (ending) => {
    expect(entries).toContain('weft-testbed/vitest');
    const imports = entries.map(
      (entry, index) => `
      import * as entry${index} from '${entry}';
      if (!Object.values(entry${index}).some((value) => typeof value === 'function')) throw new Error('${entry} is empty');`,
    );
    const file = `counter.model.${ending}`;
    const folder = folderWith({ [file]: imports.join('') + COUNTER });
    const args = [main, 'check', file, '--set', 'edits=1', '--workers', '2'];
    const { status, stdout, stderr } = await run(process.execPath, args, folder);
    expect(status, stdout + stderr).toBe(0);
  },
);

test('the viewer bundles a model with an entry where nothing is installed', async () => {
  const folder = folderWith({ 'counter.model.ts': COUNTER });
  expect(await bundleModel(join(folder, 'counter.model.ts'))).toContain('reads-identical');
});
