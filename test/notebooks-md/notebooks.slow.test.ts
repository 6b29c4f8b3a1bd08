import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';

const notebooks = readdirSync('notebooks-md').filter((file) => /^\d+-.*\.md$/.test(file));
const run = (...args) =>
  spawnSync(process.execPath, ['--import', 'tsx', 'notebooks-md/runner/main.ts', ...args], { encoding: 'utf8' });

test.each(notebooks)('%s shows what its blocks produce', (notebook) => {
  const { status, stdout, stderr } = run(notebook, '--check');
  expect(status, stdout + stderr).toBe(0);
});

test.each([
  [['99'], 'Unknown notebook "99"'],
  [['--slow', 'nothing'], 'Unknown slow block "nothing"'],
])('the runner refuses %j', (args, message) => {
  expect(run(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
