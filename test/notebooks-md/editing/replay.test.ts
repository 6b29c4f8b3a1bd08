import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from 'vitest';
import { compactionRules } from '../../../models/marks/compaction/rules.ts';
import { generateTrace } from '../../../notebooks-md/editing/generate.ts';
import { replayTrace, summarise } from '../../../notebooks-md/editing/replay.ts';
import { readTrace } from '../../../notebooks-md/editing/trace.ts';

const trace = generateTrace(2000);

describe('replay', () => {
  test.each(['anywhere', 'cursor'])('accounts for every deleted character, with marks placed %s', (placement) => {
    const cuts = replayTrace(trace, { cuts: 7, density: 200, placement });
    const { last, mostRetainedAMark } = summarise(cuts);
    const deleted = trace.patches.reduce((total, [, count]) => total + count, 0);
    expect(cuts).toHaveLength(7);
    expect(last).toMatchObject({ patches: 2000, deleted, live: [...trace.endContent].length });
    expect(last.marks).toBe(Math.floor((last.live + deleted) / 5));
    expect(cuts.reduce((total, cut) => total + cut.dropped, last.retained)).toBe(deleted);
    expect(last.retained).toBeGreaterThan(0);
    expect(mostRetainedAMark).toBeLessThanOrEqual(2);
  });

  test('keeps the level of a dropped record only while something is below it', () => {
    const chain = {
      startContent: 'abcd',
      endContent: 'ac',
      patches: [
        [1, 1, ''],
        [2, 1, ''],
      ],
    };
    expect(summarise(replayTrace(chain, { cuts: 1, density: 0 }))).toMatchObject({
      droppedInAll: 1,
      levelsFreed: 0.5,
      last: { subject: { levels: 3, depth: 3, meanDepth: 2 }, twin: { levels: 4, depth: 4 } },
    });
  });

  test('counts a retained record at each cut, or once', () => {
    const patches = [
      [0, 0, 'a'],
      [0, 1, ''],
      [0, 0, 'b'],
      [0, 1, ''],
    ];
    // Only the second character typed gets a mark.
    const twice = { startContent: '', endContent: '', patches: [...patches, ...patches.map(() => [0, 0, ''])] };
    expect(summarise(replayTrace(twice, { cuts: 2, density: 500 }))).toMatchObject({
      droppedAtCuts: 1 / 3,
      droppedInAll: 1 / 2,
      meanRetainedAMark: 1,
    });
  });

  test('is a function of its seed', () => {
    const run = (seed) => replayTrace(trace, { cuts: 2, density: 200, seed });
    expect(run(1)).toEqual(run(1));
    expect(run(1)).not.toEqual(run(2));
  });

  test('does not recurse on depth', () => {
    const long = {
      startContent: '',
      patches: [
        [0, 0, 'x'.repeat(150_000)],
        [0, 149_999, ''],
      ],
      endContent: 'x',
    };
    expect(replayTrace(long, { cuts: 1, density: 0 })[0].subject.depth).toBe(150_000);
  });

  test('notices an unsound compactor', () => {
    const rules = compactionRules({ policy: 'no-retention' });
    expect(() => replayTrace(trace, { density: 200 }, rules)).toThrow("the read differs from the twin's");
  });

  test.each([
    [{ ...trace, endContent: 'other' }, {}, 'endContent'],
    [{ startContent: 'ab', patches: [[1, 2, '']] }, {}, 'deletes 2 at 1, in a text of 2'],
    [trace, { cuts: 1e6 }, 'cuts'],
  ])('refuses bad input %#', (bad, options, message) => {
    expect(() => replayTrace(bad, options)).toThrow(message);
  });
});

describe('trace files', () => {
  const folder = mkdtempSync(join(tmpdir(), 'weft-trace-test-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const saved = (name, content) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  const txns = trace.patches.map((patch) => ({ time: 'ignored', patches: [patch] }));
  const json = JSON.stringify({ startContent: '', endContent: trace.endContent, txns });

  test.each([
    ['plain.json', json],
    ['marked.json', `\uFEFF${json}\r\n`],
    ['packed.JSON.GZ', gzipSync(json)],
  ])('reads %s', (name, content) => {
    expect(readTrace(saved(name, content))).toEqual(trace);
  });

  test.each([{}, { startContent: '' }])('calls a concurrent trace by its name, with %j', (more) => {
    const txns = [{ parents: [], agent: 0, numChildren: 0, patches: [[0, 0, 'a']] }];
    const file = saved(
      'two.json',
      JSON.stringify({ kind: 'concurrent', endContent: 'a', numAgents: 1, txns, ...more }),
    );
    expect(() => readTrace(file)).toThrow(/two\.json is a concurrent editing trace.*_flat/);
  });

  test('names the file and the place of a fault', () => {
    const bad = JSON.stringify({ startContent: '', endContent: '', txns: [{ patches: [[-1, 0, 'a']] }] });
    expect(() => readTrace(saved('bad.json', bad))).toThrow(/bad\.json .* "txns\.0\.patches\.0\.0"/);
    expect(() => readTrace(saved('torn.json.gz', gzipSync(json).subarray(0, 99)))).toThrow(/torn\.json\.gz: /);
    expect(() => readTrace(join(folder, 'absent.json'))).toThrow(/absent\.json: ENOENT/);
  });
});
