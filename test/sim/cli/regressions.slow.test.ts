import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { EDITS, editedSource, fromLog, REJOIN, textOf } from '../../cases/users/sync.ts';
import { buildWeft, folderWith, run } from './harness.ts';

const main = buildWeft();
const SAVED = `\uFEFF// Seen in the field\n${textOf('sync-rejoin.json')}`.replaceAll('\n', '\r\n');

function project(source, files = {}) {
  const folder = folderWith({ 'sync.model.ts': source, 'rejoin.json': SAVED, ...files });
  return {
    folder,
    weft: (line) => run(process.execPath, [main, ...line.split(' ')], folder),
    read: (file) => readFileSync(join(folder, file), 'utf8'),
    write: (file, text) => writeFileSync(join(folder, file), text),
  };
}

test('replay --update shows and writes a repair, and only when asked', async () => {
  const { weft, read, write } = project(editedSource(EDITS.event, EDITS.parameter));
  expect(await weft('replay rejoin.json')).toMatchObject({ status: 2, stderr: expect.stringContaining('--update') });
  const { status, stdout } = await weft('replay --update rejoin.json');
  expect([status, read('rejoin.json')]).toEqual([
    0,
    SAVED.replaceAll('trim', 'compact').replace('churn', 'departures'),
  ]);
  expect(stdout).toMatch(/^- .*"trim"},\n\+ .*"compact"},$/m);

  write('rejoin.json', SAVED);
  write('sync.model.ts', editedSource(EDITS.event, EDITS.fix));
  const [entry] = JSON.parse((await weft('replay --update --json rejoin.json')).stdout);
  expect([entry.ok, entry.notUpdated, read('rejoin.json')]).toEqual([false, 'No renaming repairs it.', SAVED]);
});

test('keep writes a scenario once it is fixed, which fails when the bug is back', async () => {
  const { weft, read, write } = project(editedSource(), { 'other.json': 'mine' });
  expect([(await weft('keep rejoin.json')).status, read('rejoin.json')]).toEqual([1, SAVED]);
  write('sync.model.ts', editedSource(EDITS.fix));
  expect([(await weft('keep rejoin.json --out other.json')).status, read('other.json')]).toEqual([2, 'mine']);
  expect((await weft('keep rejoin.json')).status).toBe(0);
  expect(read('rejoin.json')).toBe(SAVED.replace('"violates": "convergence"', '"fixed": ["convergence"]'));
  write('sync.model.ts', editedSource());
  expect((await weft('replay --update rejoin.json')).status).toBe(1);
});

test('conform exits by its verdict, and saves a run that replays', async () => {
  const { folder, weft, read } = project(editedSource(), {
    'logged.ts': `import sync from './sync.model.ts'; export default { ...sync, fromLog: ${fromLog} };`,
    log: textOf('sync-log.jsonl'),
    broken: REJOIN.steps.map((step) => JSON.stringify(step)).join('\r\n'),
    'params.json': REJOIN.params,
  });
  expect((await weft('conform logged.ts log --hidden trim')).status).toBe(0);
  expect(existsSync(join(folder, 'weft-failures'))).toBe(false);
  expect(await weft('conform logged.ts log')).toMatchObject({ status: 1, stdout: expect.stringContaining('log:8:') });
  expect((await weft('conform sync.model.ts broken --params params.json')).status).toBe(1);
  expect((await weft('replay weft-failures')).stdout).toContain('2 scenarios: 2 as expected');
  expect((await weft('conform logged.ts log --hidden trim --max-states 3')).status).toBe(3);
  expect([(await weft('conform logged.ts log --out log')).status, read('log')]).toEqual([2, textOf('sync-log.jsonl')]);
  expect(JSON.parse((await weft('conform logged.ts - --json')).stdout).error).toMatch(
    /^standard input: The log is empty/,
  );
});
