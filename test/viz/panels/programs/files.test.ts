import { expect, test } from 'vitest';
import { configure } from '../../../../sim/model/configure.ts';
import { recordTrace } from '../../../../sim/trace/record.ts';
import { fileRows } from '../../../../viz/panels/programs/files.ts';
import { modelOf } from '../../../sim/actors/process/harness.ts';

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
