import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { configure } from '../../../../sim/model/configure.ts';
import { fingerprintOf } from '../../../../sim/node/distributed/fingerprint.ts';
import { contentHash, writtenSince } from '../../../../sim/node/distributed/hash.ts';
import { loadModel } from '../../../../sim/node/models.ts';
import { folderWith } from '../../cli/harness.ts';

const MODEL = `
  import { readFileSync } from 'node:fs';
  import { actor, defineModel } from 'weft-testbed';
  import { createMachine } from 'xstate';
  const { most } = JSON.parse(readFileSync(__dirname + '/limits.json', 'utf8'));
  const guard = ({ event }) => event.n < most || process.env.WEFT_TEST_LAX === 'yes';
  const machine = createMachine({ on: { go: { guard } } });
  export default defineModel({ name: 'm', system: () => ({ actors: { a: actor(machine) } }), properties: [] });`;

test('a fingerprint follows what the model reads from a file or the environment', async () => {
  const dataOf = async (most) => {
    const { model, path } = await loadModel(join(folderWith({ 'm.ts': MODEL, 'limits.json': { most } }), 'm.ts'));
    return fingerprintOf(path, configure(model)).data;
  };
  const first = await dataOf(1);
  expect(await dataOf(1)).toBe(first);
  expect(await dataOf(2)).not.toBe(first);
  vi.stubEnv('WEFT_TEST_LAX', 'yes');
  expect(await dataOf(1)).not.toBe(first);
  vi.unstubAllEnvs();
});

test('the hash follows a package to those that it imports', () => {
  const folder = folderWith({
    'm.js': "import 'outer';",
    'node_modules/outer/index.js': "require('inner');",
    'node_modules/inner/index.js': '',
  });
  const hash = () => contentHash(join(folder, 'm.js'), { packages: true });
  const before = hash();
  writeFileSync(join(folder, 'node_modules/inner/index.js'), '// patched');
  expect(hash()).not.toBe(before);
});

test('a file that was written during a search is named', () => {
  const folder = folderWith({ 'm.js': "import './rules.js';", 'rules.js': '' });
  const [model, rules] = ['m.js', 'rules.js'].map((name) => join(folder, name));
  utimesSync(model, 1, 1);
  utimesSync(rules, 3, 3);
  expect([writtenSince(model, 2000), writtenSince(model, 4000)]).toEqual([rules, undefined]);
});
