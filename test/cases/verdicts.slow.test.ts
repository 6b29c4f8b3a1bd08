// Small models (verdicts/) and programs (node/) that are easy to judge wrongly. Each `// check ARGS => EXITS` or
// `// simulate ARGS => EXITS` line gives the exit codes that are right. They are model-labelled.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { buildWeft, folderWith } from '../sim/cli/harness.ts';

const folder = import.meta.dirname;
const models = ['verdicts', 'silent', 'node', 'network', 'scale']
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

test('every model says what is right', () => {
  expect([...new Set(lines.map(([, file]) => file))]).toEqual(models);
});

test.each(lines)('%s %s %s exits %s', (command, file, flags, exits) => {
  const { status, stdout, stderr } = weft(command, file, flags);
  expect(exits.split('|').map(Number), stdout + stderr).toContain(status);
  expect(stderr).not.toContain('Unexpected error');
});

test.each([
  ['verdicts/wrong-names.model.ts', '--only signal-never-emitted', /"lost-data" is watched.*"data-lost" is emitted/],
  ['verdicts/token-ring.model.ts', '--reduction none', /Searched 51 states/],
])('check %s %s says %s', (file, flags, words) => {
  expect(weft('check', file, flags).stdout).toMatch(words);
});

test('a loop that expects no violation is judged on liveness', () => {
  const { status, stdout } = weft('replay', 'verdicts/regression-null.json');
  expect([status, stdout]).toEqual([1, expect.stringContaining('Expected no violation, but found loads')]);
});

test('keep, replay, conform and simulate exit with 3 on a property that checks nothing', () => {
  const model = join(import.meta.dirname, 'silent/absent-field.model.ts');
  const step = { actor: 'account', do: 'withdraw' };
  const cwd = folderWith({ 'run.json': { model, steps: [step] }, 'log.jsonl': step });
  for (const args of [
    ['keep', 'run.json', '--only', 'not-overdrawn'],
    ['replay', 'run.json'],
    ['conform', model, 'log.jsonl'],
    ['simulate', model, '--runs', '20', '--workers', '1'],
  ]) {
    const { status, stdout } = spawnSync(process.execPath, [main, ...args], { cwd, encoding: 'utf8' });
    expect([status, stdout]).toEqual([3, expect.stringContaining('it reads "context.balance"')]);
  }
});
