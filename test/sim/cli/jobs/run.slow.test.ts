import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { buildWeft, ended, folderWith, run, said, start } from '../harness.ts';

const main = buildWeft();
const STUCK = join(import.meta.dirname, '../fixtures/stuck.model.ts');
const LOOP_LINE =
  readFileSync(STUCK, 'utf8')
    .split('\n')
    .findIndex((line) => line.endsWith('// here')) + 1;

async function checkBriefly(folder: string, ...args: string[]) {
  const { status, stdout } = await run(process.execPath, [main, 'check', ...args, '--max-time', '1', '--json'], folder);
  return { status, ...JSON.parse(stdout) };
}

describe('--max-time', () => {
  const overrun = (cause: string) => ({
    status: 3,
    verdict: 'inconclusive',
    bound: 'max-time',
    reason: expect.stringContaining(cause),
  });

  test.each([[['where=system']], [['where=property']], [['where=property', '--no-probe']]])(
    'ends a model that loops, and names the line: %j',
    async (flags) => {
      const report = await checkBriefly(folderWith(), STUCK, '--set', ...flags);
      expect(report).toMatchObject(overrun(`stuck.model.ts:${LOOP_LINE}, and may be stuck in a loop`));
    },
  );

  test('ends a model that waits in a native call', async () => {
    expect(await checkBriefly(folderWith(), STUCK, '--set', 'where=native')).toMatchObject(overrun('waiting for ever'));
  });

  test('ends a model that loops while it loads', async () => {
    expect(await checkBriefly(folderWith({ 'm.mjs': '\nfor (;;);' }), 'm.mjs')).toMatchObject(overrun('m.mjs:2'));
  });

  test('keeps the counterexample when it is shrinking that is stuck', async () => {
    const folder = folderWith();
    const report = await checkBriefly(folder, STUCK, '--set', 'where=simpler');
    expect(report).toMatchObject({ status: 1, notes: [expect.stringMatching(/^Shrinking did not finish.*stuck/)] });
    expect(JSON.parse(readFileSync(join(folder, report.file), 'utf8')).steps).toHaveLength(3);
  });
});

test.each([
  ['SIGKILL', ['check', '--set', 'where=property']],
  ['SIGHUP', ['check', '--set', 'where=system']],
  ['SIGKILL', ['simulate', '--set', 'where=thread', '--workers', '2', '--runs', '1e8']],
])('a process that is stuck ends when its parent gets %s: %j', async (signal, [command, ...flags]) => {
  const parent = start(process.execPath, [main, command, STUCK, ...flags], folderWith());
  const [, pid] = await said(parent.stderr, /under way in (\d+)/);
  parent.kill(signal);
  await once(parent, 'exit');
  await ended(Number(pid));
});
