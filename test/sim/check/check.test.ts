import { describe, expect, test } from 'vitest';
import { assign, createMachine, emit } from 'xstate';
import { check } from '../../../sim/check/check.ts';
import { actor, always, call, defineModel, each, eventually, some, sometimes } from '../../../sim/index.ts';
import { configure } from '../../../sim/model/configure.ts';
import { checked } from '../helpers.ts';

const counter = createMachine({
  context: { n: 0 },
  on: { up: { actions: assign({ n: ({ context }) => context.n + 1 }) }, unused: {} },
});
const endless = { actors: { A: actor(counter, { choices: { up: {} } }) } };
const upTo = (ups) => ({ actors: { A: actor(counter, { choices: { up: { budget: 'ups' } } }) }, budgets: { ups } });
const below = (limit) =>
  always(
    'small',
    each(counter, ({ context }) => context.n < limit || `n is ${context.n}`),
  );

describe('a bound is named, and nothing holds under it', () => {
  test.each([
    ['max-states', { maxStates: 10 }],
    ['max-depth', { maxDepth: 10 }],
    ['max-time', { maxSeconds: 0.05 }],
    ['max-memory', { maxMemoryMB: 1 }],
    ['interrupt', { signal: AbortSignal.abort() }],
  ])('%s', async (bound, options) => {
    const live = eventually(
      'starts',
      some(counter, ({ context }) => context.n > 0),
    );
    const report = await checked(endless, [below(1e9), live], options);
    expect(report).toMatchObject({ verdict: 'inconclusive', bound });
    expect(report.properties.map(({ verdict }) => verdict)).toEqual(Array(3).fill('inconclusive'));
  });

  test('but a bound that is just met cuts nothing short', async () => {
    expect(await checked(upTo(4), [], { maxStates: 5, maxDepth: 4 })).toMatchObject({ verdict: 'holds', states: 5 });
    expect(await checked(upTo(4), [], { maxDepth: 3 })).toMatchObject({ verdict: 'inconclusive', states: 4 });
  });
});

test.each(['none', 'partial-order'])('a violation far along private steps is found under %s', async (reduction) => {
  const report = await checked(endless, [below(1200)], { reduction });
  expect(report.counterexample.steps).toHaveLength(1200);
  expect(report.properties[0]).toMatchObject({ verdict: 'violated', explanation: 'n is 1200' });
});

test('a witness that is never seen is no pass', async () => {
  const report = await checked(upTo(2), [
    sometimes(
      'three',
      some(counter, ({ context }) => context.n === 3),
    ),
  ]);
  expect(report).toMatchObject({ verdict: 'inconclusive', reason: expect.stringContaining('three') });
  expect(report.bound).toBeUndefined();
});

test('deadlock is told apart from a proper end', async () => {
  const ending = (last) => {
    const machine = createMachine({
      initial: 'a',
      states: { a: { on: { go: 'b' } }, b: last, end: { type: 'final' } },
    });
    return checked({ actors: { A: actor(machine, { choices: { go: {} } }) } });
  };
  expect((await ending({})).counterexample.expect.violates).toBe('no-deadlock');
  expect((await ending({ type: 'final' })).verdict).toBe('holds');
  expect((await ending({ tags: 'idle' })).verdict).toBe('holds');
});

test.each(['none', 'partial-order'])('an exception comes with the steps that reach it under %s', async (reduction) => {
  const fail = (n) => {
    if (n === 2) throw new Error('boom');
    return true;
  };
  const machine = createMachine({
    context: { n: 0 },
    on: { up: { guard: ({ context }) => fail(context.n), actions: assign({ n: ({ context }) => context.n + 1 }) } },
  });
  const ups = (count) => Array(count).fill({ actor: 'A', do: 'up' });
  await expect(
    checked({ actors: { A: actor(machine, { choices: { up: {} } }) } }, [], { reduction }),
  ).rejects.toMatchObject({
    message: expect.stringMatching(/^A, on "up": .*boom/s),
    steps: ups(3),
  });
  const property = always(
    'p',
    each(counter, ({ context }) => fail(context.n)),
  );
  await expect(checked(endless, [property], { reduction })).rejects.toMatchObject({ steps: ups(2) });
});

test("partial order starts again when an actor's private step turns out to race a call", async () => {
  const door = createMachine({
    initial: 'shut',
    states: { shut: { on: { open: 'ajar' } }, ajar: { on: { enter: {} } } },
  });
  const guest = createMachine({
    initial: 'far',
    states: {
      far: { on: { walk: 'near' } },
      near: { on: { walk: { target: 'inside', actions: emit(call('door', { type: 'enter' })) } } },
      inside: {},
    },
  });
  const actors = { door: actor(door, { choices: { open: {} } }), guest: actor(guest, { choices: { walk: {} } }) };
  const outside = always(
    'outside',
    each(guest, (one) => !one.matches('inside')),
  );
  expect((await checked({ actors }, [outside], { reduction: 'partial-order' })).verdict).toBe('violated');
});

describe('a false symmetry', () => {
  const twins = (limits) => ({
    actors: Object.fromEntries(
      limits.map((limit, at) => [
        `T${at}`,
        actor(counter, { choices: { up: { options: ({ context }) => (context.n < limit ? [{}] : []) } } }),
      ]),
    ),
    symmetric: [['T0', 'T1']],
  });

  test('is refused when asked for, and set aside by auto', async () => {
    await expect(checked(twins([2, 3]), [], { reduction: 'symmetry' })).rejects.toThrow(/cannot be used/);
    const { reduction, verdict } = await checked(twins([2, 3]), [below(4)]);
    expect([verdict, reduction.applied]).toEqual(['holds', 'partial-order']);
    expect(reduction.notes[0]).toMatch(/No symmetry reduction: .*T0 and T1/);
    expect(await checked(twins([2, 2]), [])).toMatchObject({ states: 6, reduction: { applied: 'symmetry' } });
  });

  test.each(['T0', 'T1'])('cannot hide what a property says of %s alone', async (id) => {
    const other = id === 'T0' ? 'T1' : 'T0';
    const behind = always('behind', (state) => state.actor(id).context.n <= state.actor(other).context.n);
    expect((await checked(twins([2, 2]), [behind])).verdict).toBe('violated');
  });
});

describe('liveness', () => {
  const machine = createMachine({
    initial: 'a',
    states: { a: { on: { spin: 'b', finish: 'done' } }, b: { on: { spin: 'a', hop: 'done' } }, done: {} },
  });
  const done = eventually(
    'done',
    each(machine, (one) => one.matches('done')),
  );
  const judging = (choices, options) => checked({ actors: { A: actor(machine, { choices }) } }, [done], options);

  test('is weakly fair: a step that keeps being disabled may starve', async () => {
    expect((await judging({ spin: {}, finish: {} })).counterexample).toMatchObject({ loop: 0, steps: { length: 2 } });
    expect((await judging({ spin: {}, finish: {}, hop: {} })).verdict).toBe('violated');
  });

  test('is owed to progress steps only', async () => {
    expect((await judging({ finish: {} })).verdict).toBe('holds');
    expect((await judging({ finish: { role: 'optional' } })).counterexample).toMatchObject({ loop: 0, steps: [] });
  });

  test('takes a search of its own, so that safety keeps its reduction', async () => {
    const report = await judging({ finish: {} }, { reduction: 'partial-order' });
    expect(report).toMatchObject({ verdict: 'holds', reduction: { applied: 'partial-order' }, states: 1 });
    expect(report.properties.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual([
      'done holds',
      'no-deadlock holds',
    ]);
    expect(report.notes).toContain('Liveness took a second, unreduced search, of 2 states.');
    expect((await judging({}, { reduction: 'partial-order', probe: false })).verdict).toBe('violated');
  });

  test('refuses a reduction when nothing else is judged', async () => {
    const model = defineModel({ name: 'm', system: () => ({ actors: { machine } }), properties: [done] });
    await expect(check(configure(model, { only: ['done'] }), { reduction: 'partial-order' })).rejects.toThrow(
      /liveness/,
    );
  });
});
