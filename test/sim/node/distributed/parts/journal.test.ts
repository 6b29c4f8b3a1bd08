import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../../../../sim/check/check.ts';
import { thisThread } from '../../../../../sim/check/parts/crew.ts';
import { configure } from '../../../../../sim/model/configure.ts';
import { openJournal } from '../../../../../sim/node/distributed/parts/journal.ts';
import picks from '../../../check/parts/picks.model.ts';
import { folderWith } from '../../../cli/harness.ts';
import { timeless } from '../../../explore/random/helpers.ts';

function journalled() {
  const folder = folderWith({ 'model.js': "import './rules.js';", 'rules.js': '' });
  const file = join(folder, 'search.json');
  /** Is interrupted as it begins the task after so many. */
  async function resume({ tasks = Number.POSITIVE_INFINITY, parts = 4, ...selection } = {}) {
    const configuration = configure(picks, selection);
    const interrupt = new AbortController();
    const options = { probe: false, parts, signal: interrupt.signal };
    const crew = thisThread(configuration);
    let searched = 0;
    const search = async (task, order) => (searched < tasks && ++searched ? crew.search(task, order) : undefined);
    const journal = openJournal(file, join(folder, 'model.js'), configuration, options);
    return { report: timeless(await check(configuration, options, journal({ search }))), searched };
  }
  return { folder, file, resume };
}

test('a search goes on from the parts that are done, to the same report', async () => {
  const { resume } = journalled();
  expect((await resume({ tasks: 3 })).report).toMatchObject({ verdict: 'inconclusive', parts: 4, partsDone: 2 });
  const { report } = await journalled().resume();
  expect(report.verdict).toBe('holds');
  expect(await resume()).toEqual({ report, searched: 2 });
  expect(await resume()).toEqual({ report, searched: 0 });
});

test('a file of another question or other code is refused, and left as it is', async () => {
  const { folder, file, resume } = journalled();
  await resume();
  const before = readFileSync(file, 'utf8');
  await expect(resume({ params: { picks: 1 } })).rejects.toThrow('other parameters');
  await expect(resume({ only: ['good'] })).rejects.toThrow('other properties');
  await expect(resume({ parts: 3 })).rejects.toThrow('another --parts');
  writeFileSync(join(folder, 'rules.js'), '// changed');
  await expect(resume()).rejects.toThrow('other code');
  expect(readFileSync(file, 'utf8')).toBe(before);
});

test('an answer that is missing is made again, and one that is altered is refused', async () => {
  const { file, resume } = journalled();
  const params = { bad: [4, 1] };
  const { report } = await resume({ params });
  const journal = JSON.parse(readFileSync(file, 'utf8'));
  writeFileSync(file, `\ufeff${JSON.stringify({ ...journal, answers: [] }, null, 2).replaceAll('\n', '\r\n')}`);
  expect(await resume({ params })).toEqual({ report, searched: 1 });
  journal.answers[0].answer.result.failure = undefined;
  writeFileSync(file, JSON.stringify(journal));
  await expect(resume({ params })).rejects.toThrow('Answer 1 has changed');
});

test('a file of some other kind is not overwritten', async () => {
  const { file, resume } = journalled();
  writeFileSync(file, '{ "model": "marks" }');
  await expect(resume()).rejects.toThrow('no file that --resume has written');
});
