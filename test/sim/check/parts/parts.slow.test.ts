import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { assign, createMachine, spawnChild } from 'xstate';
import { check } from '../../../../sim/check/check.ts';
import { thisThread } from '../../../../sim/check/executor.ts';
import { bucketOf } from '../../../../sim/explore/search/space/part.ts';
import { actor, always, each, eventually, some } from '../../../../sim/index.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { errorFrom } from '../../../../sim/model/errors.ts';
import { printReport } from '../../../../sim/report/print-report.ts';
import { modelOf } from '../../actors/process/harness.ts';
import { timeless } from '../../explore/random/helpers.ts';
import { configured } from '../../helpers.ts';
import { apart, inParts, TINY, verdictsOf, whole } from './helpers.ts';
import picks from './picks.model.ts';

const picking = (params = {}) => configure(picks, { params });
const options = () => [0, 1, 2].map((n) => ({ n }));
const chooser = (machine, properties = [], choices = {}, rest = {}) =>
  configured(
    {
      actors: { a: actor(machine, { choices: { pick: { budget: 'picks', options }, ...choices } }) },
      budgets: { picks: 1 },
      ...rest,
    },
    properties,
  );
const by = (...targets) => targets.map((target, n) => ({ guard: ({ event }) => event.n === n, target }));

describe('dividing', () => {
  test('a number of parts is kept to, and the states are their sum', async () => {
    const [one, four] = [await whole(picking()), await whole(picking(), { parts: 4 })];
    expect(one).toMatchObject({ verdict: 'holds', parts: 1, states: 43 * 9 });
    // Each part has the 9 states in which nothing has been picked.
    expect(four).toMatchObject({ verdict: 'holds', parts: 4, states: 43 * 9 + 3 * 9 });
    expect(printReport(four, picks)).toContain('split into 4 parts. They overlap, and these counts are their sums.');
  });

  test('auto leaves a small search whole, and divides a large part again', async () => {
    expect(timeless(await whole(picking(), { parts: 'auto' }))).toEqual(timeless(await whole(picking())));
    const executor = thisThread(picking({ picks: 3 }));
    const salts = new Set();
    const run = (task, order) => salts.add(task.part.at(-1)?.salt) && executor.run(task, order);
    const report = await check(picking({ picks: 3 }), { probe: false, parts: 'auto', sizes: TINY }, { run });
    expect(report.verdict).toBe('holds');
    expect(report.states).toBeGreaterThan(259 * 9);
    expect([...salts]).toContain(2);
  });

  test('auto leaves a search whole for longer if its states share their local transitions', async () => {
    const dial = createMachine({
      context: { n: 0 },
      on: {
        pick: { actions: assign({ picked: ({ event }) => event.n }) },
        turn: { actions: assign({ n: ({ context }) => (context.n + 1) % 8 }) },
      },
    });
    const one = actor(dial, { choices: { pick: { budget: 'picks', options }, turn: {} } });
    const dials = configured({ actors: { a: one, b: one, c: one, d: one }, budgets: { picks: 1 }, byValue: true });
    const partsWith = async (most) => {
      const sizes = { first: 60_000, aim: 1e6, most };
      return (await whole(dials, { parts: 'auto', reduction: 'none', sizes })).parts;
    };
    expect(await partsWith(1e7)).toBe(1);
    expect(await partsWith(61_000)).toBeGreaterThan(1);
  });

  test('auto leaves a search whole whose cases lead to the same states', async () => {
    const counter = createMachine({
      context: { n: 0 },
      on: { pick: {}, step: { actions: assign({ n: ({ context }) => (context.n + 1) % 200 }) } },
    });
    const report = await whole(chooser(counter, [], { step: {} }), { parts: 'auto', sizes: TINY, reduction: 'none' });
    expect(report).toMatchObject({ parts: 1, states: 400, notes: [expect.stringContaining('much the same states')] });
  });

  test.each([
    ['max-states counts distinct states', picking(), { maxStates: 1000 }],
    ['max-depth counts', picking(), { maxDepth: 50 }],
    ['no budget is spent in more than one way', picking({ numbers: 1 }), {}],
  ])('it says why it runs whole: %s', async (reason, configuration, bounds) => {
    const report = await whole(configuration, { parts: 4, ...bounds });
    expect(report).toMatchObject({ verdict: 'holds', parts: 1, notes: [expect.stringContaining(reason)] });
  });

  test('a symmetric search runs whole', async () => {
    const one = actor(createMachine({ initial: 'a', states: { a: { on: { go: 'b' } }, b: {} } }), {
      choices: { go: { budget: 'goes' } },
    });
    const twins = configured({ actors: { p: one, q: one }, budgets: { goes: 1 }, symmetric: [['p', 'q']] });
    expect(await whole(twins, { parts: 2 })).toMatchObject({
      parts: 1,
      states: 2,
      notes: [expect.stringContaining('symmetry')],
    });
    expect(await whole(twins, { parts: 2, reduction: 'none' })).toMatchObject({ parts: 2, states: 4 });
  });

  test('a part may meet a machine that no setup() names', async () => {
    const child = createMachine({});
    const parent = createMachine({
      initial: 'idle',
      states: { idle: { on: { pick: by('idle', 'busy', 'idle') } }, busy: { entry: spawnChild(child) } },
    });
    const report = await inParts(chooser(parent), apart('picks'));
    expect(report).toMatchObject({ verdict: 'holds', parts: 32 });
  });

  test('it starts again whole if a case that one part has left is taken by none', async () => {
    let loads = 0;
    const machine = createMachine({ id: 'm', initial: 'a', states: { a: { on: { pick: 'b' } }, b: {} } });
    const fresh = (id) => ({
      actors: { a: actor(machine, { choices: { pick: { budget: 'picks', options: () => [{ id }] } } }) },
      budgets: { picks: 1 },
    });
    // Each of the two parts spells the one option so that it falls to the other.
    const ids = Array.from({ length: 9 }, (_, id) => ({
      id,
      low: (bucketOf(`a pick {"id":${id}}`, 1) & 0xffff) !== 0,
    }));
    const [low, high] = [true, false].map((wanted) => ids.find((one) => one.low === wanted).id);
    const stays = each(machine, (one) => one.matches('a'));
    const configuration = configured(fresh(low), [always('stays', stays)]);
    configuration.model.system = () => fresh(loads === 0 ? high : low);
    const halves = [{ index: 0, budget: 'picks', spent: 0, buckets: 0xffff }];
    const states = [];
    const report = await inParts(configuration, halves, {}, (answer) => {
      loads++;
      states.push(answer.result.states);
      return answer;
    });
    expect(states.slice(0, 2)).toEqual([1, 1]);
    expect(report).toMatchObject({ verdict: 'violated', parts: 1 });
  });

  test('a program is divided by where a kill strikes', async () => {
    const source = `import { writeFile, readdir } from 'node:fs/promises';
      export async function main() { for (const name of 'abc') await writeFile('/' + name, ''); }
      export async function verify() { if ((await readdir('/')).filter((name) => name.length === 1).length === LEFT) throw new Error('torn'); }`;
    const killed = (left) =>
      configure(modelOf(source.replace('LEFT', left), { verify: 'verify' }), { params: { kills: 1 } });
    expect(await whole(killed(4), { parts: 3 })).toMatchObject({ verdict: 'holds', parts: 3 });
    expect(verdictsOf(await inParts(killed(2), apart('kills'))).verified).toBe('violated');
  });
});

describe('across parts', () => {
  const waiter = createMachine({
    id: 'waiter',
    initial: 'waiting',
    states: { waiting: { tags: 'waiting', on: { pick: by('done', 'done', 'astray') } }, astray: {}, done: {} },
  });

  test.each(['none', 'partial-order'])('a step that is left to another part is no deadlock (%s)', async (reduction) => {
    expect(await inParts(chooser(waiter), apart('picks'), { reduction })).toMatchObject({
      verdict: 'holds',
      neverFired: [],
    });
  });

  test('fairness counts a step that is left to another part', async () => {
    const reaches = async (test) => {
      const configuration = chooser(waiter, [{ ...eventually('reaches', each(waiter, test)), optIn: false }]);
      return (await inParts(configuration, apart('picks'))).verdict;
    };
    expect(await reaches((one) => !one.matches('waiting'))).toBe('holds');
    expect(await reaches((one) => one.matches('done'))).toBe('violated');
  });

  test('a property has checked nothing only if that is so of all parts together', async () => {
    const verdictOn = async (target) => {
      const machine = createMachine({
        id: 'passer',
        initial: 'idle',
        context: {},
        states: {
          idle: { on: { pick: by('brief', 'asking', target) } },
          brief: { always: { guard: ({ event }) => event.n === 0, target: 'over' } },
          asking: {},
          over: {},
        },
      });
      // One part asks about the state, another passes through it, and the third may rest in it.
      const property = always(
        'p',
        each(machine, (one) => !(one.value.startsWith('ask') && one.matches('brief'))),
      );
      const configuration = chooser(machine, [property]);
      const [expected, actual] = [await whole(configuration), await inParts(configuration, apart('picks'))];
      expect(actual.properties).toEqual(expected.properties);
      return actual.verdict;
    };
    expect([await verdictOn('brief'), await verdictOn('over')]).toEqual(['holds', 'inconclusive']);
  });

  test('what one part leaves in a hidden variable does not hide it from the next', async () => {
    const hidden = { armed: false };
    const machine = createMachine({
      id: 'leaky',
      context: { n: -1, early: false },
      on: {
        pick: { actions: assign(({ event }) => Object.assign(hidden, { armed: true }) && { n: event.n }) },
        look: { guard: ({ context }) => context.n === 2, actions: assign(() => ({ early: !hidden.armed })) },
      },
    });
    const configuration = chooser(
      machine,
      [
        always(
          'p',
          some(machine, () => true),
        ),
      ],
      { look: {} },
    );
    await expect(inParts(configuration, apart('picks'))).rejects.toThrow('impure');
  });

  test('without the probe, the counterexample is a shortest one, in whichever part that lies', async () => {
    const machine = createMachine({
      id: 'racer',
      context: { left: -1 },
      on: {
        pick: { actions: assign({ left: ({ event }) => event.left }) },
        step: {
          guard: ({ context }) => context.left > 0,
          actions: assign({ left: ({ context }) => context.left - 1 }),
        },
      },
    });
    for (const least of [1, 2, 3]) {
      const pick = { budget: 'picks', options: () => [least + 2, least, least + 1].map((left) => ({ left })) };
      const configuration = chooser(
        machine,
        [
          always(
            'p',
            each(machine, ({ context }) => context.left !== 0),
          ),
        ],
        { pick, step: {} },
      );
      const { counterexample } = await inParts(configuration, apart('picks'), { reduction: 'none' });
      expect(counterexample.steps).toHaveLength(least + 1);
    }
  });

  test.each([[[]], [[4, 1]]])(
    'the report does not depend on the order in which parts finish (bad: %j)',
    async (bad) => {
      const configuration = picking({ bad });
      const reportWith = async (delayOf) => {
        const executor = thisThread(configuration);
        let count = 0;
        const run = async (task, order) => {
          const delay = delayOf(count++);
          const answer = await executor.run(task, order);
          return sleep(delay, answer);
        };
        return timeless(await check(configuration, { probe: false, parts: 'auto', sizes: TINY }, { run }));
      };
      const report = await reportWith(() => 0);
      expect(report.verdict).toBe(bad.length > 0 ? 'violated' : 'holds');
      expect(report.parts).toBeGreaterThan(1);
      expect(await reportWith((count) => (count % 3 === 1 ? 150 : 0))).toEqual(report);
    },
  );
});

describe('a part that does not end well never gives "holds"', () => {
  const halves = [{ index: 0, budget: 'picks', spent: 0, buckets: 0xffff }];
  const changed = (change) => (answer) => ({ result: { ...answer.result, ...change } });
  const spoiling = (which, spoil) => {
    let count = 0;
    return inParts(picking(), halves, {}, (answer) => (count++ === which ? spoil(answer) : answer));
  };

  test('while one that does, does', async () => expect((await spoiling(0, (answer) => answer)).verdict).toBe('holds'));

  test.each([
    ['dropped', () => undefined],
    ['out of memory', changed({ stopped: { bound: 'max-memory', message: 'Full.' } })],
    ['cut short by an actor', changed({ stopped: { bound: 'max-steps', message: 'Too long.' } })],
    ['without its proofs', changed({ proven: [] })],
    ['without its coverage', changed({ coverage: undefined })],
  ])('%s', async (_, spoil) => {
    for (const which of [0, 1]) {
      const report = await spoiling(which, spoil);
      expect([report.verdict, verdictsOf(report).good]).toEqual(['inconclusive', 'inconclusive']);
    }
  });

  test('failed', async () => {
    await expect(spoiling(1, () => Promise.reject(new Error('Gone.')))).rejects.toThrow('Gone.');
    const error = { name: 'ModelError', code: 'model-fault', message: 'It threw.', steps: [] };
    await expect(spoiling(1, () => Promise.reject(errorFrom(error)))).rejects.toMatchObject(error);
  });

  test("beyond max-memory, which counts the other processes' too", async () => {
    const run = (_, { signal }) => new Promise((resolve) => signal.addEventListener('abort', () => resolve(undefined)));
    const report = await check(
      picking(),
      { probe: false, maxMemoryMB: 20_000 },
      { run, memoryBytes: () => 20_000 * 2 ** 20 },
    );
    expect(report).toMatchObject({ verdict: 'inconclusive', bound: 'max-memory' });
  });
});
