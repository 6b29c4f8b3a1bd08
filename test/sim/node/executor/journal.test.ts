import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../../../sim/check/check.ts';
import { thisThread } from '../../../../sim/check/executor.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { withJournal } from '../../../../sim/node/executor/journal.ts';
import { Fingerprint } from '../../../../sim/node/fingerprint/fingerprint.ts';
import { currentDigest } from '../../../../sim/node/fingerprint/inputs.ts';
import picks from '../../check/parts/picks.model.ts';
import { folderWith } from '../../cli/harness.ts';
import { timeless } from '../../explore/random/helpers.ts';

function journalled() {
  const folder = folderWith({ 'model.js': "import './rules.js';", 'rules.js': '' });
  const file = join(folder, 'search.json');
  /** Is interrupted as it begins the task after so many, or once a task has searched more than so many states. */
  async function resume({ tasks = Number.POSITIVE_INFINITY, states, parts = 4, ...selection } = {}) {
    const configuration = configure(picks, selection);
    const options = { probe: false, parts };
    const executor = thisThread(configuration);
    let searched = 0;
    const run = async (task, control) => {
      if (searched >= tasks) return undefined;
      searched++;
      return states
        ? executor.run({ ...task, bounds: { maxStates: states } }, { signal: control.signal })
        : executor.run(task, control);
    };
    const fingerprint = new Fingerprint(join(folder, 'model.js'));
    fingerprint.merge({ 'file model ../rules.js': currentDigest('file', join(folder, 'rules.js')) });
    const journal = withJournal({ run }, file, fingerprint, configuration, options);
    return { report: timeless(await check(configuration, options, journal)), searched };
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

test('a file is read however it is laid out, and one whose content is altered is refused', async () => {
  const { file, resume } = journalled();
  const params = { bad: [4, 1] };
  const { report } = await resume({ params });
  const journal = JSON.parse(readFileSync(file, 'utf8'));
  writeFileSync(file, `\ufeff${JSON.stringify(journal, null, 2).replaceAll('\n', '\r\n')}`);
  expect(await resume({ params })).toEqual({ report, searched: 0 });
  Object.values(journal.answers)[0].result.failure = undefined;
  writeFileSync(file, JSON.stringify(journal));
  await expect(resume({ params })).rejects.toThrow('has changed since it was written');
});

test.each(['auto', 2])('a part that outlasts a sitting is split for the next, under --parts %s', async (parts) => {
  const { resume } = journalled();
  const reports = [];
  while (reports.length < 20 && reports.at(-1)?.verdict !== 'holds') {
    reports.push((await resume({ parts, states: 100 })).report);
  }
  expect(reports[0]).toMatchObject({ verdict: 'inconclusive', parts: 1 });
  expect(reports.at(-1).verdict).toBe('holds');
  expect(reports.at(-1).states).toBeGreaterThan(43 * 9);
});

test('a file of some other kind is not overwritten', async () => {
  const { file, resume } = journalled();
  writeFileSync(file, '{ "model": "marks" }');
  await expect(resume()).rejects.toThrow('no file that --resume has written');
});
