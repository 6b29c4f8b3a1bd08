import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import marks from '../../../../models/marks/marks.model.ts';
import { simulate } from '../../../../sim/check/simulate.ts';
import { schedules } from '../../../../sim/explore/random/schedules.ts';
import { actor, always, defineModel, eventually } from '../../../../sim/index.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { replay } from '../../../../sim/trace/replay.ts';
import { shrink } from '../../../../sim/trace/shrink/shrink.ts';
import { counting, countOf } from '../../explore/random/helpers.ts';
import tree from '../../explore/random/models/tree.model.ts';

const add = (actor, under) => ({ actor, do: 'add', with: { under } });
const deliver = (from, actor, message) => ({ actor, do: 'deliver', with: { from, message } });
const failing = async (model, params, seed = 1) =>
  (await simulate(configure(model, { params }), { seed, shrink: false })).counterexample;
const chain = {
  model: './tree.model.ts',
  title: 'A deep node',
  params: { tooDeep: 2, order: 'unordered' },
  steps: [add('A', 'root'), add('A', 'root'), add('A', 'A2'), deliver('A', 'C', 'A3'), add('B', 'root')],
};

test.each(['fifo', 'unordered', 'causal'])('on a %s network, no single step of the result can go', async (order) => {
  for (const seed of [1, 2]) {
    const small = await shrink(tree, await failing(tree, { order, adds: 20, tooDeep: 4, faults: 'mended' }, seed));
    expect(await replay(tree, small)).toMatchObject({ ok: true, violated: ['shallow'] });
    expect(small.params).toMatchObject({ adds: 4 });
    expect(small.steps.filter((step) => step.do === 'add')).toHaveLength(4);
    for (const index of small.steps.keys()) {
      expect((await replay(tree, { ...small, steps: small.steps.toSpliced(index, 1) })).ok).toBe(false);
    }
  }
});

test.each([1, 3])('a re-anchoring failure among 28 edits comes down to a few, with seed %d', async (seed) => {
  const configuration = configure(marks, { preset: 'wide', params: { policy: 'reanchor' } });
  const { counterexample, shrunkFrom } = await simulate(configuration, { seed });
  expect(shrunkFrom).toBeGreaterThan(20);
  expect(counterexample.steps.length).toBeLessThanOrEqual(20);
  expect(counterexample.steps.filter((step) => /insert|delete|mark|undo/.test(step.do)).length).toBeLessThanOrEqual(6);
});

test('later steps follow the renaming of nodes, messages and actors', async () => {
  expect(await shrink(tree, chain)).toMatchObject({
    model: './tree.model.ts',
    title: 'A deep node',
    params: { replicas: 2, adds: 2 },
    steps: [add('A', 'root'), add('A', 'A1'), deliver('A', 'B', 'A2')],
    expect: { violates: 'shallow' },
  });
});

test('a choice is lowered to the first option that still fails', async () => {
  const machine = createMachine({
    initial: 'fine',
    states: {
      fine: { on: { pick: { guard: ({ event }) => event.n >= 137, target: 'stuck' } } },
      stuck: { tags: 'waiting' },
    },
  });
  const options = () => Array.from({ length: 1000 }, (_, n) => ({ n }));
  const model = defineModel({
    name: 'pick',
    system: () => ({ actors: { P: actor(machine, { choices: { pick: { options } } }) } }),
    properties: [],
  });
  const small = await shrink(model, { model: 'pick', steps: [{ actor: 'P', do: 'pick', with: { n: 900 } }] });
  expect(small.steps).toEqual([{ actor: 'P', do: 'pick', with: { n: 137 } }]);
});

test('two steps that can only go together go, although others lie between them', async () => {
  const isBalanced = (state) => countOf(state, 'up') === countOf(state, 'down');
  const fails = (state) => countOf(state, 'first') > 0 && countOf(state, 'last') > 0 && isBalanced(state);
  const model = counting(
    { up: {}, first: {}, down: {}, last: {} },
    { properties: [always('p', (state) => !fails(state))] },
  );
  const steps = (...kinds) => kinds.map((kind) => ({ actor: 'T', do: kind }));
  const small = await shrink(model, { model: 'counting', steps: steps('up', 'first', 'down', 'last') });
  expect(small.steps).toEqual(steps('first', 'last'));
});

test('a lasso keeps a fair loop while its stem and its loop shrink', async () => {
  const machine = createMachine({
    initial: 'ping',
    states: {
      ping: { on: { flip: 'pong', leave: 'away' } },
      pong: { on: { flip: 'ping' } },
      away: { on: { back: 'ping' } },
    },
  });
  const model = defineModel({
    name: 'spin',
    system: () => ({ actors: { S: actor(machine, { choices: { flip: {}, back: {}, leave: { role: 'optional' } } }) } }),
    properties: [eventually('never', () => false)],
  });
  const steps = (...kinds) => kinds.map((kind) => ({ actor: 'S', do: kind }));
  const long = steps('leave', 'back', 'flip', 'flip', 'flip', 'flip', 'flip', 'flip');
  const small = await shrink(model, { model: 'spin', steps: long, loop: 4, expect: { violates: 'never' } });
  expect(small).toMatchObject({ steps: steps('flip', 'flip'), loop: 0 });
  expect((await replay(model, small)).ok).toBe(true);
});

test('shrinking ends although each removed step comes back on the way to rest', async () => {
  const machine = createMachine({ initial: 'busy', states: { busy: { on: { finish: 'idle' } }, idle: {} } });
  const worker = actor(machine, { choices: { finish: {} } });
  const properties = [eventually('never', () => false)];
  const model = defineModel({ name: 'pair', system: () => ({ actors: { A: worker, B: worker } }), properties });
  const steps = ['B', 'A'].map((id) => ({ actor: id, do: 'finish' }));
  const small = await shrink(model, { model: 'pair', steps, loop: 2, expect: { violates: 'never' } });
  expect(small).toMatchObject({ steps, loop: 2 });
});

test('shrinking ends although `simpler` goes round in a circle', async () => {
  const model = { ...tree, simpler: (params) => [{ ...params, adds: params.adds === 8 ? 9 : 8 }] };
  expect((await shrink(model, chain)).steps).toHaveLength(3);
});

test('a run that stays long loses its noise, without trying every pass on every step', async () => {
  const model = counting(
    { left: {}, right: {}, noise: {} },
    { properties: [always('short', (state) => countOf(state, 'left') < 1000 || countOf(state, 'right') < 1000)] },
  );
  const kinds = Array.from({ length: 1000 }, (_, at) => ['left', 'noise', ...(at % 9 ? [] : ['left']), 'right']).flat();
  let attempts = 0;
  const { steps } = await shrink(
    model,
    { model: 'counting', steps: kinds.map((kind) => ({ actor: 'T', do: kind })) },
    { onProgress: ({ tries }) => (attempts = tries) },
  );
  expect(steps).toHaveLength(2000);
  expect(attempts).toBeGreaterThan(0);
  expect(attempts).toBeLessThan(4 * kinds.length);
});

test('an interrupt gives the smallest so far', async () => {
  const controller = new AbortController();
  const seen = [];
  const onProgress = ({ scenario }) => seen.push(scenario) === 2 && controller.abort();
  const small = await shrink(tree, await failing(tree, { adds: 20, tooDeep: 4 }), {
    signal: controller.signal,
    onProgress,
  });
  expect(seen).toHaveLength(2);
  expect(small).toEqual(seen[1]);
});

test.each([
  [{ params: { order: 'unordered' } }, 'violates no property'],
  [{ expect: { violates: 'no-deadlock' } }, 'does not violate no-deadlock, but shallow'],
  [{ steps: [add('A', 'B7')] }, 'does not replay'],
])('a scenario that does not fail is refused: %j', async (change, message) => {
  await expect(shrink(tree, { ...chain, ...change })).rejects.toThrow(message);
});

test("the arbitrary serves a user's own property", async () => {
  const arbitrary = await schedules(tree, { params: { faults: 'mended' } });
  await fc.assert(
    fc.asyncProperty(arbitrary, async (scenario) => (await replay(tree, scenario)).ok),
    { seed: 1, numRuns: 10 },
  );

  const neverResends = fc.property(arbitrary, ({ steps }) => steps.every((step) => step.do !== 'resend'));
  const [small] = fc.check(neverResends, { seed: 1 }).counterexample;
  expect(small.steps.map((step) => step.do)).toEqual(['add', 'drop', 'resend']);
  expect(JSON.parse(JSON.stringify(small))).toEqual(small);
});
