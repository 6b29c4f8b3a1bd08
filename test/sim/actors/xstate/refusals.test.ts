import { randomInt } from 'node:crypto';
import { randomBytes } from '@noble/hashes/utils';
import { expect, test } from 'vitest';
import { assign, createMachine, emit, fromCallback, fromPromise, raise, sendParent, sendTo } from 'xstate';
import { actor, always, call, defineModel, each, fifo, happens, reply, send, trusted } from '../../../../sim/index.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { checked } from '../../helpers.ts';

const doing = (actions, rest = {}) => createMachine({ context: { list: [] }, on: { go: { actions } }, ...rest });
const run = (machine, options = {}, properties = []) =>
  checked({ actors: { A: actor(machine, { choices: { go: {} }, ...options }) } }, properties, {
    maxStates: 50,
    reduction: 'none',
  });
const keeping = (make) => doing(assign({ list: make }));
const promise = fromPromise(async () => 1);
let counter = 0;

test.each([
  ['an instance', keeping(() => [new URL('a:b')]), /context of A cannot be keyed.*URL at list\.0.*keyOf/],
  ['a function', keeping(() => () => 1), /a function at list/],
  ['Math.random', keeping(() => Math.random() < 2), /impure.*Math\.random/],
  ['Date.now', keeping(() => Date.now() > 0), /impure.*Date\.now/],
  ['new Date', keeping(() => new Date().getFullYear() > 0), /impure.*new Date/],
  ['an imported randomInt', keeping(() => randomInt(1e9) === 7), /impure.*crypto\.randomInt/],
  ['the global crypto', keeping(() => crypto.randomUUID() === ''), /impure.*crypto\.randomUUID/],
  ['process.hrtime', keeping(() => process.hrtime.bigint() < 0n), /impure.*process\.hrtime/],
  ['hidden state', keeping(() => counter++), /impure.*two different results/],
  ['mutation', keeping(({ context }) => context.list.push(1)), /frozen context/],
  ['an async assign', doing(assign(async () => ({}))), /async/],
  ['a side effect', doing(function save() {}), /"save" is a side effect/],
  ['a missing action', doing('save'), /"save" has no implementation/],
  ['a bare effect', doing(send('A', { type: 'x' })), /wrapped in/],
  [
    'spawn',
    doing(assign(({ spawn }) => spawn(promise, { id: 'child' }) && {})),
    /invokes "child", which Weft does not run/,
  ],
  ['sendParent', doing(sendParent({ type: 'x' })), /parent/],
  ['an unknown actor', doing(emit(send('AA', { type: 'x' }))), /Did you mean "A"/],
  ['an unknown system id', doing(sendTo(({ system }) => system.get('AA'), { type: 'x' })), /Did you mean "A"/],
  ['a reply to nobody', doing(emit(reply({ type: 'x' }))), /no call is waiting/],
  ['endless calls', doing(emit(call('A', { type: 'go' }))), /rounds in one step/],
  ['endless raising', doing(raise({ type: 'go' })), /Infinite loop/],
  [
    'an unlisted invoke',
    doing([], { invoke: { id: 'load', src: promise } }),
    /invokes "load", which Weft does not run/,
  ],
  ['a callback', doing([], { invoke: { src: fromCallback(() => {}) } }), /does not run.*sends/],
])('%s is refused by name', async (_, machine, message) => {
  await expect(run(machine)).rejects.toThrow(message);
});

test.each([
  [{ choises: {} }, /Did you mean "choices"/],
  [{ choices: { go: () => [{}] } }, /must be \{\}/],
  [{ choices: { go: { budget: 'coins' } } }, /Unknown budget/],
  [{ choices: { go: { role: 'faulty' } } }, /Did you mean "fault"/],
  [{ choices: { go: { options: () => [1] } } }, /object of event fields/],
  [{ choices: { deliver: {} } }, /built-in step/],
])('the actor options %o are refused', async (options, message) => {
  await expect(run(doing([]), options)).rejects.toThrow(message);
});

const charted = doing([], { initial: 'good', states: { good: { tags: 'fine' }, bad: {} } });

test.each([
  [each(charted, (one) => !one.matches('bda')), /Did you mean "bad"/],
  [(state) => !state.actor('A').hasTag('fien'), /Did you mean "fine"/],
  [each(doing([]), () => true), /which no actor runs/],
  [() => undefined, /returned undefined/],
  [happens('x'), /never\(\) goes with always/],
])('a property that could only mislead is refused: %#', async (condition, message) => {
  await expect(run(charted, {}, [always('p', condition)])).rejects.toThrow(message);
});

test('a field in the wrong place is refused', () => {
  const model = defineModel({ name: 'm', system: () => ({ actors: {} }), properties: [], network: fifo() });
  expect(() => configure(model)).toThrow('"network" belongs in what system() returns');
});

test('what is vouched for or ignored is let through, and the clock is given back', async () => {
  const { random } = Math;
  const machine = doing([assign({ list: () => trusted(() => Date.now() > 0) }), 'save']);
  expect(await run(machine, { ignoreActions: ['save'] })).toMatchObject({ verdict: 'holds', states: 2 });
  expect(Math.random).toBe(random);
});

test('a library that draws a random number is refused, unless it is vouched for', async () => {
  const draw = () => randomBytes(4).length;
  await expect(run(doing(assign({ list: draw })))).rejects.toThrow(/impure.*getRandomValues.*trusted/);
  expect(await run(doing(assign({ list: () => trusted(draw) })))).toMatchObject({ verdict: 'holds' });
});
