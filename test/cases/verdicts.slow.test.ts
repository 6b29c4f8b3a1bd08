// Small models (verdicts/) and programs (node/) that are easy to judge wrongly. Each `// check ARGS => EXITS` or
// `// simulate ARGS => EXITS` line gives the exit codes that are right. They are model-labelled.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { buildWeft, folderWith } from '../sim/cli/harness.ts';

const folder = import.meta.dirname;
const models = ['verdicts', 'node']
  .flatMap((group) => readdirSync(join(folder, group)).map((name) => `${group}/${name}`))
  .filter((file) => file.endsWith('.model.ts'));
const lines = models.flatMap((file) =>
  [...readFileSync(join(folder, file), 'utf8').matchAll(/^\/\/ (check|simulate) (.*)=> (.+)$/gm)].map(
    ([, command, flags, exits]) => [command, file, flags.trim(), exits],
  ),
);

let main: string;
beforeAll(() => {
  main = buildWeft();
});

function weft(command, file, flags = '') {
  const args = [main, command, join(folder, file), ...flags.split(' ').filter(Boolean)];
  return spawnSync(process.execPath, args, { cwd: folderWith(), encoding: 'utf8' });
}

test('every case has been read', () => {
  expect([...new Set(lines.map(([, file]) => file))]).toEqual(models);
  expect(lines.filter(([command, file]) => command === 'check' && file.startsWith('verdicts/'))).toHaveLength(38);
});

test.each(lines)('%s %s %s exits %s', (command, file, flags, exits) => {
  const { status, stdout, stderr } = weft(command, file, flags);
  expect(exits.split('|').map(Number), stdout + stderr).toContain(status);
  expect(stderr).not.toContain('Unexpected error');
});

test.each([
  ['wrong-names.model.ts', '--only signal-never-emitted', /"lost-data" is watched.*"data-lost" is emitted/],
  ['late-duplicate.model.ts', '', /duplicate is assumed to arrive before the next message/],
  ['token-ring.model.ts', '--reduction none', /Searched 51 states/],
])('check %s %s says %s', (file, flags, words) => {
  expect(weft('check', `verdicts/${file}`, flags).stdout).toMatch(words);
});

test('a loop that expects no violation is judged on liveness', () => {
  const { status, stdout } = weft('replay', 'verdicts/regression-null.json');
  expect([status, stdout]).toEqual([1, expect.stringContaining('Expected no violation, but found loads')]);
});
