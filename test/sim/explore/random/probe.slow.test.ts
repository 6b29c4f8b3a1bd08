import { expect, onTestFinished, test, vi } from 'vitest';
import { createMachine } from 'xstate';
import marks from '../../../../models/marks/marks.model.ts';
import { probe } from '../../../../sim/explore/random/probe.ts';
import { actor, always, defineModel, each } from '../../../../sim/index.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { replay } from '../../../../sim/trace/replay.ts';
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

test('stops in the middle of a run when its time is up', async () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const takesASecond = (state) => {
    now = countOf(state, 'tick') * 1000;
    return true;
  };
  await probe(configure(counting({ tick: {} }, { properties: [always('slow', takesASecond)] })), { maxSeconds: 5 });
  expect(now).toBe(5000);
});

test('finds a bug among 500 actors, and takes fewer steps there than among a few', async () => {
  const machine = createMachine({
    initial: 'off',
    states: { off: { on: { flip: 'on' } }, on: { on: { flip: 'off' } } },
  });
  const actors = Object.fromEntries(
    Array.from({ length: 500 }, (_, at) => [`n${at}`, actor(machine, { choices: { flip: {} } })]),
  );
  let steps = 0;
  const weight = ({ actor: id, kind }) => {
    if (id === 'n0' && kind === 'flip') steps++;
    return 1;
  };
  const probeFor = (test) =>
    probe(
      configure(
        defineModel({
          name: 'wide',
          system: () => ({ actors }),
          workload: () => ({ weight }),
          properties: [always('p', each(machine, test))],
        }),
      ),
    );
  expect(await probeFor(() => true)).toBeUndefined();
  expect(steps).toBeLessThan(30_000);
  expect((await probeFor(({ id, value }) => id !== 'n321' || value === 'off')).expect.violates).toBe('p');
});

test('stops at an interrupt', async () => {
  expect(await probe(treeWith({ tooDeep: 1 }), { signal: AbortSignal.abort() })).toBeUndefined();
});
