// A model's values are JavaScript's. Each case is held against a running actor, or against the same code run by hand.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { assign, createActor, createMachine, emit } from 'xstate';
import { actor, always, each, eachPair, send } from '../../../sim/index.ts';
import { checked } from '../helpers.ts';

const exhaustive = { reduction: 'none' };
const holding = (machine, test) =>
  always(
    'p',
    each(machine, ({ context }) => test(context)),
  );

function setOf(size, test, options) {
  const machine = createMachine({
    context: { set: {} },
    on: { add: { actions: assign({ set: ({ context, event }) => ({ ...context.set, [event.key]: true }) }) } },
  });
  const keys = [...'abcdefghijkl'.slice(0, size)].map((key) => ({ key }));
  const spec = { actors: { A: actor(machine, { choices: { add: { options: () => keys } } }) }, ...options };
  return checked(spec, [holding(machine, ({ set }) => test(set))], { ...exhaustive, maxStates: 5000 });
}

describe('key order', () => {
  test.each([4, 9])('a record used as a set of up to %i gives one state for each set', async (size) => {
    const blind = (set) =>
      Object.keys(set).length <= size && Object.keys(set).sort().join('') !== 'ba' && Object.values(set).every(Boolean);
    expect(await setOf(size, blind)).toMatchObject({ verdict: 'holds', states: 2 ** size });
  });

  test('one order among 120 is found', async () => {
    const { counterexample } = await setOf(5, (set) => Object.keys(set).join('') !== 'dbeac');
    expect(counterexample.steps.map((step) => step.with.key).join('')).toBe('dbeac');
  });

  test.each([
    ['Object.keys', (set) => Object.keys(set).join('') !== 'hcafbiedg'],
    ['JSON.stringify', (set) => JSON.stringify(set).replace(/true|\W/g, '') !== 'hcafbiedg'],
    [
      'for...in',
      (set) => {
        let text = '';
        for (const key in { ...set }) text += key;
        return text !== 'hcafbiedg';
      },
    ],
  ])('one order among too many to try, seen by %s, never holds', async (_, test) => {
    const report = await setOf(9, test);
    expect(report).toMatchObject({ verdict: 'inconclusive', bound: 'max-states' });
    expect(report.notes[0]).toContain('too many of them');
  });

  test('is sorted by value', async () => {
    expect((await setOf(3, (set) => Object.keys(set).join('') !== 'ba', { byValue: true })).verdict).toBe('holds');
  });

  test('travels with a message', async () => {
    const A = createMachine({
      on: { go: { actions: emit(({ event }) => send('B', { type: 'put', map: event.map })) } },
    });
    const B = createMachine({
      context: { first: '' },
      on: { put: { actions: assign({ first: ({ event }) => Object.keys(event.map)[0] }) } },
    });
    const go = { budget: 'goes', options: () => [{ map: { x: 1, y: 1 } }, { map: { y: 1, x: 1 } }] };
    const spec = { actors: { A: actor(A, { choices: { go } }), B }, budgets: { goes: 1 } };
    const { counterexample } = await checked(spec, [holding(B, ({ first }) => first !== 'y')]);
    expect(counterexample.steps[0].with.$nth).toBe(2);
  });

  test('does not keep equal objects of two actors from being ===', async () => {
    const machine = createMachine({
      context: ({ input }) => ({ map: Object.fromEntries(input.map((key) => [key, 1])) }),
    });
    const actors = { A: actor(machine, { input: ['x', 'y'] }), B: actor(machine, { input: ['y', 'x'] }) };
    const spec = { actors, intended: ['no steps'] };
    const verdictOf = async (read) =>
      (
        await checked(spec, [
          always(
            'p',
            eachPair(machine, (a, b) => read(a.context.map) === read(b.context.map)),
          ),
        ])
      ).verdict;
    expect([await verdictOf((map) => map), await verdictOf(JSON.stringify)]).toEqual(['holds', 'violated']);
  });
});

const NONE = { kind: 'none' };
const EDITS = {
  fresh: () => ({ x: { kind: 'none' } }),
  constant: () => ({ x: NONE }),
  save: ({ x }) => ({ y: x }),
  copy: ({ x }) => ({ y: { ...x } }),
  ab: () => ({ x: { a: 1, b: 1 } }),
  ba: () => ({ x: { b: 1, a: 1 } }),
  holes: () => ({ x: new Array(2) }),
  blanks: () => ({ x: [undefined, undefined] }),
  field: () => ({ x: Object.assign([undefined, undefined], { extra: 1 }) }),
  bare: () => ({ x: Object.create(null) }),
  empty: () => ({ x: {} }),
  map: ({ y }) => ({ x: new Map([['a', y.kind]]) }),
  error: () => ({ x: new RangeError('e') }),
  otherError: () => ({ x: new TypeError('e') }),
};
const LOOKS = {
  same: ({ x, y }) => x === y,
  constant: ({ y }) => y === NONE,
  keys: ({ x }) => Object.keys(x).join(),
  inherits: ({ x }) => 'toString' in x,
  range: ({ x }) => x instanceof RangeError,
};

test('on generated edits and looks, the search sees all that a running actor can, and no more', async () => {
  const met = new Set();
  const edits = fc.subarray(Object.keys(EDITS), { minLength: 2, maxLength: 4 });
  const agrees = fc.asyncProperty(edits, fc.constantFrom(...Object.keys(LOOKS)), async (names, look) => {
    const machine = createMachine({
      context: () => ({ x: { kind: 'none' }, y: { kind: 'none' }, seen: null }),
      on: {
        ...Object.fromEntries(names.map((name) => [name, { actions: assign(({ context }) => EDITS[name](context)) }])),
        look: { actions: assign({ seen: ({ context }) => LOOKS[look](context) }) },
      },
    });
    const sequences = [[]];
    for (const sequence of sequences)
      if (sequence.length < 3) sequences.push(...names.map((name) => [...sequence, name]));
    const real = new Set(
      sequences.map((sequence) => {
        const running = createActor(machine).start();
        for (const type of [...sequence, 'look']) running.send({ type });
        return running.getSnapshot().context.seen;
      }),
    );
    const choices = { ...Object.fromEntries(names.map((name) => [name, { budget: 'edits' }])), look: {} };
    const spec = { actors: { A: actor(machine, { choices }) }, budgets: { edits: 3 } };
    const only = await checked(spec, [holding(machine, ({ seen }) => seen === null || real.has(seen))]);
    expect(only.verdict).toBe('holds');
    met.add(only.notes.some((note) => note.startsWith('Equal values count')) ? 'exact' : 'merged');
    for (const value of real)
      expect((await checked(spec, [holding(machine, ({ seen }) => seen !== value)])).verdict).toBe('violated');
  });
  await fc.assert(agrees, { seed: 1, numRuns: 60, endOnFailure: true });
  expect([...met].sort()).toEqual(['exact', 'merged']);
});

describe('identity', () => {
  test('an option taken from the context is that very object', async () => {
    const machine = createMachine({
      context: () => ({ items: [{ n: 1 }, { n: 1 }] }),
      on: {
        remove: {
          actions: assign({ items: ({ context, event }) => context.items.filter((item) => item !== event.item) }),
        },
      },
    });
    const remove = { options: ({ context }) => context.items.map((item) => ({ item })) };
    const spec = { actors: { A: actor(machine, { choices: { remove } }) } };
    expect(await checked(spec, [], exhaustive)).toMatchObject({ verdict: 'holds', states: 3 });
  });

  test('is refused where it depends on the transport', async () => {
    const A = createMachine({
      context: () => ({ pending: [{ id: 1 }] }),
      entry: emit(({ context }) => send('B', { type: 'op', op: context.pending[0] })),
      on: {
        ack: { actions: assign({ pending: ({ context, event }) => context.pending.filter((op) => op !== event.op) }) },
      },
    });
    const B = createMachine({ on: { op: { actions: emit(({ event }) => send('A', { type: 'ack', op: event.op })) } } });
    await expect(checked({ actors: { A, B } })).rejects.toThrow('Compare ids, not objects');
  });
});

test('the order in which parallel regions were entered is kept where it shows', async () => {
  const region = (name) => ({
    on: {
      [name]: { target: `#chart.${name}`, reenter: true },
      go: { actions: assign({ log: ({ context }) => (context.log + name).slice(-2) }) },
    },
  });
  const machine = createMachine({
    id: 'chart',
    type: 'parallel',
    context: { log: '' },
    states: { a: region('a'), b: region('b') },
  });
  const real = createActor(machine).start();
  for (const type of ['a', 'go']) real.send({ type });
  const spec = { actors: { A: actor(machine, { choices: { a: {}, go: {} } }) } };
  const { log: reached } = real.getSnapshot().context;
  expect((await checked(spec, [holding(machine, ({ log }) => log !== reached)])).verdict).toBe('violated');
});
