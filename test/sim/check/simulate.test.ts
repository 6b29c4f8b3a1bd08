import { describe, expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { simulate } from '../../../sim/check/simulate.ts';
import { STRATEGIES } from '../../../sim/explore/random/strategies.ts';
import { actor, always, defineModel, eventually } from '../../../sim/index.ts';
import { configure } from '../../../sim/model/configure.ts';
import { replay } from '../../../sim/trace/replay.ts';
import { counting, countOf, timeless, treeWith } from '../explore/random/helpers.ts';
import tree from '../explore/random/models/tree.model.ts';

const entry = (report, name) => report.properties.find((property) => property.name === name);

describe.each(STRATEGIES)('%s', (strategy) => {
  test('heals and drains a sound model, and finds nothing', async () => {
    const report = await simulate(treeWith({ faults: 'mended' }), { runs: 30, strategy });
    expect(report).toMatchObject({ verdict: 'not-found', runs: 30, failedRuns: 0, seed: 1 });
    expect(entry(report, 'converges')).toEqual({ name: 'converges', kind: 'leads-to', verdict: 'not-found', runs: 0 });
  });

  test('finds a flaw, and gives a counterexample that replays', async () => {
    const report = await simulate(treeWith({ tooDeep: 4 }), { strategy, shrink: false });
    expect(report).toMatchObject({ verdict: 'violated', failedRuns: 1, failedRun: report.runs });
    expect(entry(report, 'shallow').explanation).toMatch('heard of a deep node');
    expect(report.shrunkFrom).toBeUndefined();
    expect(await replay(tree, report.counterexample)).toMatchObject({ ok: true, violated: ['shallow'] });
  });
});

test('the seed settles the report', async () => {
  const withSeed = async (seed) => timeless(await simulate(treeWith(), { runs: 20, seed }));
  expect(await withSeed(7)).toEqual(await withSeed(7));
  expect((await withSeed(7)).stats).not.toEqual((await withSeed(8)).stats);
});

test('shards make the same runs between them', async () => {
  const options = { runs: 50, keepGoing: true, shrink: false };
  const configuration = treeWith({ tooDeep: 4 });
  const whole = await simulate(configuration, options);
  const shards = await Promise.all(
    [1, 2, 3].map((index) => simulate(configuration, { ...options, shard: { index, count: 3 } })),
  );
  expect(whole.failedRuns).toBeGreaterThan(1);
  for (const read of [(r) => r.runs, (r) => r.failedRuns, (r) => r.steps, (r) => r.stats.added]) {
    expect(shards.reduce((sum, shard) => sum + read(shard), 0)).toBe(read(whole));
  }
  expect(shards.find((shard) => shard.counterexample).counterexample).toEqual(whole.counterexample);
});

test('keep-going counts a property that only ever breaks after another', async () => {
  const properties = [2, 4].map((limit) => always(`under-${limit}`, (state) => countOf(state, 'tick') < limit));
  const model = counting({ tick: { budget: 'ticks' } }, { properties }, { ticks: 5 });
  const report = await simulate(configure(model), { runs: 5, keepGoing: true });
  expect([report.failedRuns, entry(report, 'under-2').runs, entry(report, 'under-4').runs]).toEqual([5, 5, 5]);
  expect(report.counterexample.expect).toEqual({ violates: 'under-2' });
  expect(entry(await simulate(configure(model)), 'under-4').verdict).toBe('inconclusive');
});

test('witnesses are counted by run, and a missing one is inconclusive', async () => {
  const reached = entry(await simulate(treeWith({}, ['four-deep']), { runs: 60 }), 'four-deep');
  expect(reached.verdict).toBe('holds');
  expect(reached.runs).toBeLessThan(60);
  const report = await simulate(treeWith({ adds: 3 }, ['four-deep']), { runs: 20 });
  expect(report).toMatchObject({ verdict: 'inconclusive', reason: 'No run reached four-deep.' });
  expect(report.properties).toHaveLength(1);
});

test('a lost message breaks the demanded convergence, as a lasso at rest', async () => {
  const { counterexample } = await simulate(treeWith({ faults: 'lossy' }));
  expect(counterexample).toMatchObject({ expect: { violates: 'converges' }, loop: 2 });
  expect(counterexample.steps.map((step) => step.do)).toEqual(['add', 'drop']);
  expect((await replay(tree, counterexample)).ok).toBe(true);
  expect((await simulate(treeWith({ faults: 'lossy' }, ['shallow']), { runs: 20 })).verdict).toBe('not-found');
});

test('a run that does not come to rest is neither blamed nor credited', async () => {
  const model = counting({ tick: {} }, { properties: [eventually('far', (state) => countOf(state, 'tick') > 1e6)] });
  const report = await simulate(configure(model, { only: ['far'] }), { runs: 2 });
  expect(report).toMatchObject({
    verdict: 'inconclusive',
    failedRuns: 0,
    reason: expect.stringMatching('came to rest'),
  });
});

test('a deadlock is found although a fault leads out of it', async () => {
  const machine = createMachine({
    initial: 'ready',
    states: { ready: { on: { ask: 'asking' } }, asking: { tags: 'waiting', on: { crash: 'down' } }, down: {} },
  });
  const actors = { P: actor(machine, { choices: { ask: {}, crash: { role: 'fault' } } }) };
  const configuration = configure(defineModel({ name: 'stuck', system: () => ({ actors }), properties: [] }));
  const report = await simulate(configuration, { runs: 20, keepGoing: true, shrink: false });
  expect(report.failedRuns).toBe(20);
  expect(report.counterexample).toMatchObject({ steps: [{ do: 'ask' }], expect: { violates: 'no-deadlock' } });
});

test('an invariant is judged in the initial state', async () => {
  const report = await simulate(configure(counting({}, { properties: [always('never', () => false)] })));
  expect(report.counterexample.steps).toEqual([]);
});

test("a model's stats get the count, sum and maximum of each signal", async () => {
  const model = { ...tree, stats: ({ share }) => share };
  const { stats } = await simulate(configure(model, { params: { adds: 1 } }), { runs: 3, strategy: 'random' });
  expect(stats).toEqual({ count: 3, sum: 1, max: 1 / 3 });
});

test('an interrupt gives a partial report', async () => {
  const controller = new AbortController();
  const report = await simulate(treeWith(), {
    runs: 1e9,
    signal: controller.signal,
    onProgress: () => controller.abort(),
  });
  expect(report).toMatchObject({ verdict: 'inconclusive', bound: 'interrupt' });
  expect(report.runs).toBeGreaterThan(0);
  expect(entry(report, 'shallow').verdict).toBe('inconclusive');
});

test('an exception in the model comes with the steps that reach it', async () => {
  const error = await simulate(treeWith({ throwAt: 3 })).catch((thrown) => thrown);
  expect(error).toMatchObject({ name: 'ModelError', message: expect.stringMatching('too deep to add') });
  expect(error.steps.at(-1).do).toBe('add');
  const scenario = { model: 'tree', params: { throwAt: 3 } };
  expect((await replay(tree, { ...scenario, steps: error.steps.slice(0, -1) })).ok).toBe(true);
});

test('a failure that does not come again is blamed on the model, not reported', async () => {
  let calls = 0;
  const model = counting({}, { properties: [always('moody', () => calls++ > 0)] });
  await expect(simulate(configure(model))).rejects.toThrow('must be pure');
});

test.each([
  [{ runs: 0 }, 'number of runs'],
  [{ runs: 1e12 }, 'number of runs'],
  [{ seed: 0.5 }, 'seed'],
  [{ strategy: 'swam' }, 'Did you mean "swarm"'],
  [{ shard: { index: 0, count: 2 } }, 'from 1 to 2'],
  [{ runs: 2, shard: { index: 1, count: 3 } }, 'shards for 2 runs'],
])('refuses %j', async (options, message) => {
  await expect(simulate(treeWith(), options)).rejects.toThrow(message);
});
