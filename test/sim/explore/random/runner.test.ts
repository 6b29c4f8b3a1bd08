import { describe, expect, test } from 'vitest';
import { Runner } from '../../../../sim/explore/random/runner.ts';
import { STRATEGIES } from '../../../../sim/explore/random/strategies.ts';
import { always } from '../../../../sim/index.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { counting, countOf, treeWith } from './helpers.ts';

const recipe = (strategy = 'random') => ({ seed: 1, strategy, keepGoing: false });
const kindsOf = (model, strategy?, number = 1) =>
  new Runner(configure(model))
    .run(recipe(strategy), number)
    .steps()
    .map((step) => step.do);
const share = (kinds, kind) => kinds.filter((other) => other === kind).length / kinds.length;
const optional = { role: 'optional' };

describe.each(STRATEGIES)('%s', (strategy) => {
  test.each(['fifo', 'unordered', 'causal'])('a run on a %s network does not depend on earlier runs', (order) => {
    const configuration = treeWith({ order, faults: 'mended' });
    const used = new Runner(configuration);
    for (let number = 20; number > 0; number--) {
      const fresh = new Runner(configuration).run(recipe(strategy), number);
      expect(used.run(recipe(strategy), number).steps()).toEqual(fresh.steps());
    }
  });

  test('a weight of 0 keeps an optional action out', () => {
    const model = counting(
      { a: optional, b: optional },
      { workload: () => ({ weight: ({ kind }) => Number(kind === 'a') }) },
    );
    expect(new Set([1, 2, 3].flatMap((number) => kindsOf(model, strategy, number)))).toEqual(new Set(['a']));
  });
});

test('an action with 200 variants does not starve one with a single variant', () => {
  const many = { ...optional, options: () => Array.from({ length: 200 }, (_, variant) => ({ variant })) };
  expect(share(kindsOf(counting({ many, single: optional })), 'single')).toBeGreaterThan(0.4);
});

test('a workload sets the length and the weights', () => {
  const workload = () => ({ steps: 1000, weight: ({ kind }) => (kind === 'a' ? 9 : 1) });
  const kinds = kindsOf(counting({ a: optional, b: optional }, { workload }));
  expect(kinds).toHaveLength(1000);
  expect(share(kinds, 'a')).toBeCloseTo(0.9, 1);
});

test('swarm switches a kind of action off for whole runs', () => {
  const model = counting({ a: optional, b: optional }, { workload: () => ({ steps: 60 }) });
  const lacksB = (strategy) =>
    Array.from({ length: 40 }, (_, run) => kindsOf(model, strategy, run)).filter(
      (kinds) => kinds.length === 60 && !kinds.includes('b'),
    );
  expect(lacksB('swarm').length).toBeGreaterThan(0);
  expect(lacksB('random')).toEqual([]);
});

test('pct lets one actor run far ahead, which uniform choice does not', () => {
  const runner = new Runner(treeWith({ adds: 12 }));
  const solos = (strategy) =>
    Array.from({ length: 60 }, (_, run) => runner.run(recipe(strategy), run).steps().slice(-12)).filter(
      (steps) => new Set(steps.map(({ actor }) => actor)).size === 1,
    );
  expect(solos('pct').length).toBeGreaterThan(solos('random').length + 3);
});

test('the memo is dropped before it grows without bound', () => {
  const runner = new Runner(treeWith({ adds: 60 }));
  const first = runner.run(recipe(), 1).system;
  let number = 2;
  while (number < 1000 && runner.run(recipe(), number).system === first) number++;
  expect(number).toBeGreaterThan(2);
  expect(number).toBeLessThan(1000);
});

describe('a script', () => {
  const scripted = (script, rest = {}) =>
    counting(
      { a: { ...optional, options: () => [{ n: 1 }, { n: 2 }] }, owed: { budget: 'owed' } },
      { workload: () => ({ script }), ...rest },
      { owed: 1 },
    );

  test('steers the run, and the drain follows', () => {
    const answers = [];
    const model = scripted((run) => {
      answers.push(
        run.take({ actor: 'T', do: 'a', with: { n: 1 } }),
        run.take({ actor: 'T', do: 'a', with: { n: 3 } }),
      );
      answers.push(
        run.takeAny(
          ({ kind }) => kind === 'a',
          (step) => step.with.n === 2,
        ),
      );
      answers.push(
        run.takeAny(({ kind }) => kind === 'none'),
        countOf(run.state, 'a'),
      );
    });
    const steps = new Runner(configure(model)).run(recipe(), 1).steps();
    expect(answers).toEqual([true, false, true, false, 2]);
    expect(steps.map((step) => step.with?.n ?? step.do)).toEqual([1, 2, 'owed']);
  });

  test('is ended by a violation', () => {
    const endless = (run) => {
      for (;;) run.takeAny(({ kind }) => kind === 'a');
    };
    const properties = [always('few', (state) => countOf(state, 'a') < 3)];
    expect(kindsOf(scripted(endless, { properties }))).toEqual(['a', 'a', 'a']);
  });

  test('that throws is blamed, with its steps', () => {
    const broken = (run) => run.takeAny(() => true) && run.random.pick([]);
    expect(() => kindsOf(scripted(broken))).toThrow(
      expect.objectContaining({
        message: expect.stringMatching("workload's script.*empty"),
        steps: [expect.anything()],
      }),
    );
  });
});

test.each([
  [{ steps: -1 }, 'steps must be'],
  [{ weight: () => Number.NaN }, "weight for T's a"],
  [{ demands: ['nothing'] }, 'Unknown property "nothing"'],
])('a bad workload is refused: %o', (workload, message) => {
  expect(() => kindsOf(counting({ a: optional }, { workload: () => workload }))).toThrow(message);
});
