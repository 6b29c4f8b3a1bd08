import { expect, test } from 'vitest';
import { shortPath } from '../../../../sim/devices/wording.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { recordTrace } from '../../../../sim/trace/record.ts';
import { fileRows } from '../../../../viz/panels/programs/files.ts';
import { modelOf, sentences } from '../../../sim/actors/process/harness.ts';

test('a file stays open while a timer fires, so what is written after it shows', async () => {
  const model = modelOf(`import fs from 'node:fs';
    export async function main() {
      const fd = fs.openSync('/f', 'w');
      await new Promise((go) => setTimeout(go, 5));
      fs.writeSync(fd, 'late');
    }`);
  await model.prepare();
  const trace = recordTrace(configure(model, {}), [
    { actor: 'p', do: 'open', with: { path: '/f' } },
    { actor: 'p', do: 'timer', with: { ms: 5 } },
    { actor: 'p', do: 'write', with: { path: '/f' } },
  ]);
  expect(fileRows(trace, 3, 'disk')).toMatchObject([{ name: '/f', content: '"late"', unsynced: ['bytes', 'name'] }]);
});

const on = (call, path, more) => ({ actor: 'p', do: call, with: { path, ...more } });

async function played(body, params, steps) {
  const model = modelOf(`import fs from 'node:fs'; export function main() { ${body} }`);
  await model.prepare();
  const trace = recordTrace(configure(model, { params }), steps);
  return { rows: fileRows(trace, steps.length, 'disk'), last: sentences(model, { params, steps }).at(-1) };
}

const LONG = "fs.writeSync(fs.openSync('/f', 'w'), 'x'.repeat(9000)); fs.statSync('/f');";
const WRITTEN = [on('open', '/f'), on('write', '/f')];

test('a stall syncs nothing, and a stat then says how old the file is', async () => {
  const { rows, last } = await played(LONG, { stallMs: 12_000 }, [
    ...WRITTEN,
    { actor: 'disk', do: 'stall' },
    on('stat', '/f'),
  ]);
  expect(rows).toMatchObject([{ name: '/f', unsynced: ['pages 0, 1, 2', 'name'], was: undefined }]);
  expect(last).toContain('p stats /f: 9000 bytes, 12 s old');
});

test.each([
  [{ changes: 0, bytes: 4096 }, 'the first 4096 of its 9000 bytes'],
  [{ changes: 1, pages: { 1: 0 } }, 'with zeros from 4096 to 8192'],
  [{ changes: 1, pages: { 0: 0, 1: 0, 2: 0 } }, '9000 zero bytes'],
])('a power loss that keeps %j says so, in its sentence and in the row', async (kept, words) => {
  const loss = { actor: 'disk', do: 'powerLoss', with: { kept: { '/f': kept } } };
  const { rows, last } = await played(LONG, { powerLosses: 1 }, [...WRITTEN, loss]);
  expect(rows).toMatchObject([{ content: expect.stringContaining(words), was: '9000 bytes' }]);
  expect(last).toContain(words);
});

test('a symbolic link shows its target', async () => {
  const { rows } = await played("fs.symlinkSync('v2', '/current');", {}, [on('symlink', '/current')]);
  expect(rows).toMatchObject([{ name: '/current', content: 'a link to v2', unsynced: ['name'] }]);
});

test('two temporary files print differently', () => {
  const names = ['1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed', '8027d02c-d86f-4ec0-afd1-e84db3387e05'];
  expect(names.map((name) => shortPath(`/memo.json.${name}.tmp`))).toEqual([
    '/memo.json.1b9d…4bed.tmp',
    '/memo.json.8027…7e05.tmp',
  ]);
});
