import { expect, test } from 'vitest';
import { defineMarksModel, guardedPair, markAnchors, reanchor } from '../../../models/marks/index.ts';
import builtIn from '../../../models/marks/marks.model.ts';
import { check } from '../../../sim/api.ts';
import { configure } from '../../../sim/model/configure.ts';
import { recordTrace } from '../../../sim/trace/record.ts';
import panel from '../../../viz/panels/marks/marks.source.ts';
import { blocksOf, modelFrom } from '../kit/manual.ts';
import { certify, compact, del, deliver, mark, sentences } from './schedule.ts';

const own = (rules) => defineMarksModel({ name: 'own', ...rules });
const search = (model, params) => check(model, { params: { inserts: 0, ...params }, probe: false, shrink: false });
const PAIR = { text: 'a', replicas: 1, marks: 2, unmarks: 1, deletes: 0 };

test.each([
  [{ keep: markAnchors }, { text: 'a' }, {}],
  [{ keep: () => [], rewrite: reanchor }, { text: 'a', replicas: 1, inserts: 1 }, { policy: 'reanchor' }],
  [{ pair: guardedPair }, PAIR, { pairDrop: true }],
  [{ pair: () => true }, PAIR, { pairDrop: { settled: false, window: false, shadow: false } }],
])('the rules %o search as the built-in ones do', async (rules, params, same) => {
  const [mine, theirs] = [await search(own(rules), params), await search(builtIn, { ...params, ...same })];
  expect([mine.verdict, mine.states]).toEqual([theirs.verdict, theirs.states]);
});

const CUT = [
  mark('A', 'a', 'b'),
  del('A', 'b'),
  deliver('B', 'A', 'A1 bold'),
  deliver('B', 'A', 'A2 delete'),
  ...certify(1),
  compact('A', 1),
];
const turned = (it) => ({ ...it, start: { ...it.start, side: 'after' } });

test.each([
  [{}, 'keeps the dead b', 'kept “b” for a mark'],
  [{ keep: () => [] }, 'drops b', 'dropped “b”'],
  [{ rewrite: () => [] }, 'drops a bold mark; drops b', 'dropped “b”'],
  [
    { rewrite: ({ marks }) => marks.map(turned) },
    'moves the start of bold from before a to after a; keeps the dead b',
    'kept “b”',
  ],
])('with %o, a cut says that it %s', (rules, sentence, note) => {
  const trace = recordTrace(configure(own(rules)), CUT);
  expect(sentences(trace).at(-1)).toBe(`A compacts at cut 1: ${sentence}`);
  expect(panel.compute(trace, CUT.length).figures[0].notes[0].text).toContain(note);
});

test("the manual's rule is refuted", async () => {
  const model = await modelFrom(blocksOf('docs/models/marks.md'), 'ends-only.model.ts');
  expect((await search(model, {})).counterexample.expect.violates).toBe('reads-identical');
});

test.each([
  [{ kep: () => [] }, 'unknown field "kep"'],
  [{ keep: ({ levels }) => levels }, 'keep must return a list of ids'],
  [{ rewrite: () => {} }, 'rewrite must return a list of marks'],
])('the rules %o are refused', async (rules, message) => {
  await expect((async () => search(own(rules), { text: 'a' }))()).rejects.toThrow(message);
});
