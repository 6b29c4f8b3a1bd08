import { expect, test } from 'vitest';
import { createMachine, emit, fromPromise, setup } from 'xstate';
import { check, replay } from '../../../../sim/api.ts';
import { actor, always, defineModel, each, eventually, send, unordered, z } from '../../../../sim/index.ts';
import { checked } from '../../helpers.ts';

const ends = (machine) => ({
  ...eventually(
    'ends',
    each(machine, (one) => one.matches('done')),
  ),
  optIn: false,
});
const chart = (busy) =>
  setup({ actors: { job: fromPromise(async () => 1) } }).createMachine({ initial: 'busy', states: { busy, done: {} } });

test.each([
  ['timer', { after: { 5: 'done' } }],
  ['invoke', { invoke: { src: 'job', onDone: 'done' } }],
])('a %s is owed its end only while it is not started again', async (_, pending) => {
  const verdictOf = async (reenter) => {
    const machine = chart({ ...pending, on: { poke: { target: 'busy', reenter } } });
    const A = actor(machine, { choices: { poke: { role: 'optional' } }, invokes: { job: { outputs: [1] } } });
    return (await checked({ actors: { A } }, [ends(machine)])).verdict;
  };
  expect([await verdictOf(false), await verdictOf(true)]).toEqual(['holds', 'violated']);
});

test('a choice may take for ever the option that changes nothing', async () => {
  const machine = chart({ on: { toss: [{ guard: ({ event }) => event.heads, target: 'done' }, {}] } });
  const A = actor(machine, { choices: { toss: { options: () => [{ heads: true }, { heads: false }] } } });
  const { counterexample } = await checked({ actors: { A } }, [ends(machine)]);
  expect(counterexample).toMatchObject({ loop: 0, steps: [{ with: { heads: false } }] });
});

const receiver = createMachine({
  initial: 'closed',
  states: { closed: { on: { open: 'opened' } }, opened: { on: { data: 'done' } }, done: { type: 'final' } },
});
const sending = (again) =>
  createMachine({
    entry: ['open', 'data'].map((type) => emit(send('B', { type }))),
    on: again ? { again: { actions: emit(send('B', { type: 'data' })) } } : {},
  });

test.each(['none', 'partial-order'])('a network that may duplicate hides no deadlock under %s', async (reduction) => {
  const spec = (again) => ({
    actors: { A: actor(sending(again), { choices: { again: {} } }), B: receiver },
    network: unordered({ duplicate: true }),
  });
  expect((await checked(spec(false), [], { reduction })).counterexample.expect.violates).toBe('no-deadlock');
  expect((await checked(spec(true), [], { reduction })).verdict).toBe('holds');
  expect((await checked(spec(true), [ends(receiver)])).verdict).toBe('holds');
});

test('a spent budget excuses only the actors that it holds up', async () => {
  const waiter = createMachine({
    initial: 'waiting',
    states: { waiting: { on: { news: 'done' } }, done: { type: 'final' } },
  });
  const verdictOf = async (actions) => {
    const A = actor(createMachine({ on: { edit: { actions } } }), { choices: { edit: { budget: 'edits' } } });
    return (await checked({ actors: { A, B: waiter }, budgets: { edits: 0 }, intended: ['no steps'] })).verdict;
  };
  expect([await verdictOf(emit(send('B', { type: 'news' }))), await verdictOf([])]).toEqual(['holds', 'violated']);
});

test('an actor is not stuck whose next step, beyond its budget, the model has not provided for', async () => {
  const machine = setup({ actors: { job: fromPromise(async () => 1) } }).createMachine({
    initial: 'waiting',
    states: {
      waiting: { on: { go: 'busy' } },
      busy: { invoke: { src: 'job', onDone: 'done' } },
      done: { type: 'final' },
    },
  });
  const A = actor(machine, { choices: { go: { budget: 'goes' } } });
  expect((await checked({ actors: { A }, budgets: { goes: 0 }, intended: ['no steps'] })).verdict).toBe('holds');
});

test('a kept counterexample goes on judging its opt-in property when no violation is expected', async () => {
  const machine = chart({ on: { go: 'done' } });
  const model = defineModel({
    name: 'kept',
    params: z.object({
      broken: z
        .string()
        .default('yes')
        .transform((text) => text === 'yes'),
    }),
    system: () => ({ actors: { A: actor(machine, { choices: { go: {} } }) } }),
    properties: ({ broken }) => [
      always(
        'claim',
        each(machine, (one) => !broken || one.matches('busy')),
        { optIn: true },
      ),
    ],
  });
  const { counterexample } = await check(model, { only: ['claim'] });
  const kept = { ...counterexample, expect: { violates: null } };
  expect(kept.params).toEqual({ broken: 'yes' });
  expect(await replay(model, kept)).toMatchObject({ ok: false, violated: ['claim'] });
  expect((await replay(model, { ...kept, params: { broken: 'no' } })).ok).toBe(true);
});

test('a scenario without steps that never ends is not ok', async () => {
  const machine = createMachine({ initial: 'a', states: { a: { on: { go: 'b' } }, b: { on: { go: 'a' } } } });
  const model = defineModel({
    name: 'm',
    system: () => ({ actors: { A: actor(machine, { choices: { go: {} } }) } }),
    properties: [],
  });
  expect(await replay(model, { model: 'm' })).toMatchObject({
    ok: false,
    problem: expect.stringMatching(/cut off after 10,000 steps/),
  });
});
