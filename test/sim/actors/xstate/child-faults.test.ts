import { describe, expect, test } from 'vitest';
import { and, assign, createMachine, fromPromise, fromTransition, sendTo, setup } from 'xstate';
import { actor } from '../../../../sim/index.ts';
import { checked, endings } from '../../helpers.ts';

const holding = (src, more = {}) => createMachine({ invoke: { id: 'kid', src }, on: { poke: {} }, ...more });
const waiter = createMachine({
  initial: 'waits',
  states: { waits: { tags: 'waiting', on: { go: 'rests' } }, rests: {} },
});

describe.each(['none', 'partial-order'])('under the reduction %s, a child', (reduction) => {
  const deadlockOf = async (machine, options = {}, budgets = {}) => {
    const spec = { actors: { A: actor(machine, options) }, budgets, intended: ['no steps'] };
    const [{ verdict, explanation }] = (await checked(spec, [], { reduction })).properties;
    return explanation ?? verdict;
  };

  test('that waits for ever is a deadlock, at any depth', async () => {
    expect(await deadlockOf(holding(waiter))).toMatch(/but A\/kid is still waiting/);
    expect(await deadlockOf(holding(holding(waiter)))).toMatch(/but A\/kid\/kid is still waiting/);
  });

  test('waits short of its final state, unless it is idle', async () => {
    const short = (tags) => createMachine({ initial: 'a', states: { a: { tags }, end: { type: 'final' } } });
    expect(await deadlockOf(holding(short([])))).toMatch(/still waiting/);
    expect(await deadlockOf(holding(short(['idle'])))).toBe('holds');
  });

  test('is excused by a spent budget only if that would move the child itself', async () => {
    const on = {
      go: { actions: sendTo('kid', { type: 'go' }) },
      flip: { actions: assign({ up: ({ context }) => !context.up }) },
    };
    const machine = holding(waiter, { context: { up: false }, on });
    expect(await deadlockOf(machine, { choices: { go: { budget: 'b' } } }, { b: 0 })).toBe('holds');
    expect(await deadlockOf(machine, { choices: { flip: { budget: 'b' } } }, { b: 1 })).toMatch(/still waiting/);
  });
});

describe('what a child throws', () => {
  const outcomes = (src, options) => {
    const invoke = { id: 'kid', src, onError: 'failed' };
    const states = { runs: { invoke, entry: sendTo('kid', { type: 'go' }) }, failed: {} };
    return endings(
      { actors: { A: actor(createMachine({ initial: 'runs', states }), options) } },
      (state) => state.actor('A').value,
    );
  };
  const places = {
    context: (code) => createMachine({ context: code }),
    assign: (code) => createMachine({ on: { go: { actions: assign(code) } } }),
    guard: (code) => createMachine({ on: { go: { guard: code } } }),
    'named guard': (code) => setup({ guards: { code } }).createMachine({ on: { go: { guard: and(['code']) } } }),
    'eventless guard': (code) => createMachine({ always: { guard: code } }),
    reducer: (code) => fromTransition(code, {}),
    grandchild: (code) => holding(createMachine({ entry: assign(code) })),
  };
  const throwing = (Kind) => () => {
    throw new Kind('oops');
  };

  test.each(Object.keys(places))(
    'in its %s is a fault of the model if it is a slip, and else goes to onError',
    (place) => {
      for (const Kind of [ReferenceError, TypeError]) {
        expect(() => outcomes(places[place](throwing(Kind)))).toThrow(/The child A\/.*oops/);
      }
      expect(outcomes(places[place](throwing(Error)))).toEqual(['failed']);
    },
  );

  test('is not what a promise is listed to fail with', () => {
    const fetching = setup({ actors: { fetch: fromPromise(async () => {}) } }).createMachine({
      invoke: { src: 'fetch' },
    });
    expect(outcomes(fetching, { invokes: { fetch: { errors: [new TypeError('fetch failed')] } } })).toEqual(['failed']);
  });
});
