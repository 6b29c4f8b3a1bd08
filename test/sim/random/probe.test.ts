import { expect, test } from 'vitest';
import marks from '../../../models/marks/marks.model.ts';
import { always } from '../../../sim/index.ts';
import { configure } from '../../../sim/model/configure.ts';
import { probe } from '../../../sim/random/probe.ts';
import { replay } from '../../../sim/scenario/replay.ts';
import { counting, countOf, treeWith } from './helpers.ts';
import tree from './models/tree.model.ts';

test('finds the same counterexample every time', async () => {
  const found = await probe(treeWith({ tooDeep: 5 }));
  expect(await replay(tree, found)).toMatchObject({ ok: true, violated: ['shallow'] });
  expect(await probe(treeWith({ tooDeep: 5 }))).toEqual(found);
});

test("judges only what the search will, and not the workload's demands", async () => {
  const params = { faults: 'lossy', adds: 1 };
  expect(await probe(treeWith(params))).toBeUndefined();
  expect((await probe(treeWith(params, ['converges']))).expect.violates).toBe('converges');
});

test('leaves a script aside, as it may take steps that the search would not', async () => {
  const model = counting(
    { secret: { options: () => [], allows: () => true } },
    {
      properties: [always('untouched', (state) => countOf(state, 'secret') === 0)],
      workload: () => ({ script: (run) => run.take({ actor: 'T', do: 'secret', with: { n: 1 } }) }),
    },
  );
  expect(await probe(configure(model))).toBeUndefined();
});

test("finds the marks model's re-anchoring bug at its default scope", async () => {
  const found = await probe(configure(marks, { params: { policy: 'reanchor' } }));
  expect(found.expect.violates).toBe('reads-identical');
});

test('stops at an interrupt', async () => {
  expect(await probe(treeWith({ tooDeep: 1 }), { signal: AbortSignal.abort() })).toBeUndefined();
});
