import { describe, expect, test } from 'vitest';
import { assign, createMachine, emit } from 'xstate';
import { z } from 'zod';
import { check, replay, simulate } from '../../../../sim/api.ts';
import { conform } from '../../../../sim/check/conform.ts';
import { actor, always, call, defineModel, each, never, send, signal } from '../../../../sim/index.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { assertHolds } from '../../../../sim/vitest.ts';
import { replayStory } from '../../../../viz/worker/story.ts';
import { checked } from '../../helpers.ts';

const counted = ({ context }) => (context.n === 20 ? { late: true } : { n: context.n + 1 });
const counterThat = (action = []) =>
  createMachine({ context: { n: 0 }, on: { go: { actions: [assign((given) => counted(given)), ...action] } } });
const going = (machine) => actor(machine, { choices: { go: { budget: 'goes' } } });
const modelOf = (actors, condition, goes = 30) =>
  defineModel({ name: 'm', system: () => ({ actors, budgets: { goes } }), properties: [always('p', condition)] });
const [counter, twin] = [counterThat(), counterThat()];
const steps = [{ actor: 'A', do: 'go' }];

/** Each gives the reason why it does not pass, or undefined. */
const COMMANDS = {
  check: async (model) => (await check(model)).reason,
  'check in parts': async (model) => (await check(model, { parts: 2 })).reason,
  simulate: async (model) => (await simulate(model, { runs: 3 })).reason,
  replay: async (model) => (await replay(model, { model: 'm', steps })).problem,
  'a kept scenario': async (model) => (await replay(model, { model: 'm', steps, expect: { fixed: ['p'] } })).problem,
  conform: async (model) => (await conform(configure(model), [JSON.stringify(steps[0])], 'log')).reason,
  assertHolds: (model) => assertHolds(model).then(() => undefined, String),
  'the viewer': async (model) => (await replayStory(model, { model: 'm', steps })).story.warnings[0],
};

describe.each(Object.entries(COMMANDS))('%s', (_, reasonOf) => {
  test.each([
    ['field balance', { A: going(counter) }, each(counter, ({ context }) => !context.balance)],
    ['state done', { A: going(counter) }, each(counter, ({ value }) => value !== 'done')],
    ['signal data-lost', { A: going(counterThat([emit(signal('dataLost'))])) }, never('data-lost')],
    ['message GO', { A: going(counterThat([emit(send('B', { type: 'GO' }))])), B: counter }, () => true],
    ['actor B', { A: going(counter), B: twin }, each(counter, () => true)],
  ])('does not pass with the mistake %s', async (words, actors, condition) => {
    expect(await reasonOf(modelOf(actors, condition, 2))).toContain(`intended: ["${words}"]`);
  });

  test('passes with an optional field that is set late, and by a helper', async () => {
    const condition = each(counter, ({ context }) => !context.late || context.n === 20);
    expect(await reasonOf(modelOf({ A: going(counter) }, condition))).toBeUndefined();
  });
});

test('a model in which nothing happens is inconclusive, however that comes about', async () => {
  const idle = createMachine({ on: { go: {} } });
  for (const model of [
    modelOf({ A: counter }, () => true),
    modelOf({ A: going(counter) }, () => true, 0),
    modelOf({ A: going(idle) }, () => true),
  ]) {
    expect((await check(model)).reason).toMatch(/^Nothing happens/);
    expect((await simulate(model, { runs: 2 })).reason).toMatch(/^Nothing happens/);
    expect((await replay(model, { model: 'm' })).problem).toMatch(/^Nothing happens/);
  }
  const bounded = { actors: { A: going(counter) }, budgets: { goes: 1 }, constraints: { small: () => false } };
  expect((await checked(bounded)).reason).toContain('its initial state fails the constraint "small"');
  expect(
    (
      await replay(
        modelOf({ A: going(counter) }, () => true),
        { model: 'm', steps: [] },
      )
    ).ok,
  ).toBe(true);
});

test('a call that nothing handles, and a message that only a child of its receiver does, are strays', async () => {
  const parent = createMachine({ invoke: { src: counter } });
  for (const effect of [call('B', { type: 'go' }), send('B', { type: 'go' })]) {
    const { reason } = await check(modelOf({ A: going(counterThat([emit(effect)])), B: parent }, () => true, 1));
    expect(reason).toContain('B is sent "go"');
  }
});

test('a signal that the code can emit is no slip for another', async () => {
  const machine = createMachine({
    on: { go: { actions: emit(signal('acked')) }, fail: { actions: emit(() => signal('nacked')) } },
  });
  expect((await check(modelOf({ A: going(machine) }, never('nacked'), 1))).verdict).toBe('holds');
});

test('"Never fired" leaves out what the parameters switch off, and keeps what is forgotten or blocked', async () => {
  const machine = createMachine({
    initial: 'a',
    states: { a: { on: { go: 'b', undo: 'b', crash: 'b', forgotten: 'b', blocked: { guard: () => false } } }, b: {} },
  });
  const model = defineModel({
    name: 'm',
    params: z.object({ undos: z.int().default(0), crashes: z.boolean().default(false) }),
    system: ({ undos, crashes }) => ({
      actors: {
        A: actor(machine, {
          choices: { go: {}, blocked: {}, undo: { budget: 'undos' }, ...(crashes && { crash: {} }) },
        }),
      },
      budgets: { undos },
    }),
    properties: [],
  });
  expect((await check(model)).neverFired).toEqual(['blocked', 'forgotten']);
});
