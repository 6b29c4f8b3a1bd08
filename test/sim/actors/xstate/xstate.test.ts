import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assign, cancel, createActor, createMachine, fromPromise, raise, SimulatedClock, sendTo, setup } from 'xstate';
import { systemOf } from '../../../../sim/actors/xstate/assemble.ts';
import { actor } from '../../../../sim/index.ts';
import { configured, endings } from '../../helpers.ts';

const log = (word) => assign(({ context }) => ({ log: `${context.log}${word}`.slice(-6) }));

test('nested, parallel and history states, always and raise behave as in a running actor', () => {
  const region = (name) => ({
    initial: 'low',
    states: {
      low: {
        always: { guard: ({ context }) => context.lit, target: 'high', actions: log(name) },
        on: { [name]: 'mid' },
      },
      mid: { entry: log('m'), on: { [name]: 'low' } },
      high: { on: { [name]: { target: 'mid', actions: raise({ type: 'dim' }) } } },
    },
  });
  const machine = createMachine({
    context: { log: '', lit: false },
    initial: 'on',
    on: { light: { actions: assign({ lit: true }) }, dim: { actions: assign({ lit: false }) } },
    states: {
      on: {
        type: 'parallel',
        states: { a: region('a'), b: region('b'), past: { type: 'history', history: 'deep' } },
        on: { pause: 'off' },
      },
      off: { on: { resume: 'on.past', reset: 'on' } },
    },
  });
  const events = ['a', 'b', 'light', 'dim', 'pause', 'resume', 'reset'];
  const choices = Object.fromEntries(events.map((type) => [type, {}]));
  const system = systemOf(configured({ actors: { A: actor(machine, { choices }) } }));
  const agrees = fc.property(fc.array(fc.constantFrom(...events), { maxLength: 30, size: 'max' }), (types) => {
    const real = createActor(machine).start();
    let state = system.initial;
    for (const type of types) {
      real.send({ type });
      const move = system.find(state, { actor: 'A', do: type });
      state = (move && system.take(state, move)?.state) ?? state;
      const { value, context } = real.getSnapshot();
      expect(system.inspect(state).actor('A')).toMatchObject({ value, context });
    }
  });
  fc.assert(agrees, { seed: 1, numRuns: 200 });
});

test('timers end as they can on a real clock', () => {
  const machine = createMachine({
    context: { log: '' },
    entry: [raise({ type: 'late' }, { delay: 300 }), raise({ type: 'never' }, { delay: 900, id: 'doomed' })],
    initial: 'first',
    on: { late: { actions: [log('L'), cancel('doomed')] }, never: { actions: log('N') } },
    states: {
      first: { after: { 200: { target: 'done', actions: log('slow') }, 100: { target: 'second', actions: log('1') } } },
      second: { after: { 250: { target: 'done', actions: log('2') } } },
      done: {},
    },
  });
  const clock = new SimulatedClock();
  const real = createActor(machine, { clock }).start();
  for (let time = 0; time < 1000; time += 50) clock.increment(50);
  const possible = endings({ actors: { A: machine } }, (state) => state.actor('A').context.log);
  expect(possible).toEqual(['12L', '1L2']);
  expect(possible).toContain(real.getSnapshot().context.log);
});

test('an invoke ends in each listed way, or is stopped by leaving its state', () => {
  const note = (read) => assign(({ event }) => ({ got: read(event) }));
  const machine = setup({ actors: { load: fromPromise(() => Promise.reject(new Error('never run'))) } }).createMachine({
    context: { got: 'nothing' },
    initial: 'loading',
    states: {
      loading: {
        on: { leave: 'over' },
        invoke: {
          src: 'load',
          input: { key: 'k' },
          onDone: { target: 'over', actions: note(({ output }) => output) },
          onError: { target: 'over', actions: note(({ error }) => error.message) },
        },
      },
      over: {},
    },
  });
  const invokes = { load: { outputs: ({ key }) => [`${key}1`, `${key}2`], errors: [new Error('refused')] } };
  const A = actor(machine, { invokes, choices: { leave: {} } });
  expect(endings({ actors: { A } }, (state) => state.actor('A').context.got)).toEqual([
    'k1',
    'k2',
    'nothing',
    'refused',
  ]);
});

test('sendTo reaches an actor by id or through the system, from the first entry action on', () => {
  const A = createMachine({
    entry: [sendTo('B', { type: 'x' }), sendTo(({ system }) => system.get('B'), { type: 'y' }, { delay: 5 })],
  });
  const B = createMachine({ context: { log: '' }, on: { x: { actions: log('x') }, y: { actions: log('y') } } });
  expect(endings({ actors: { A, B } }, (state) => state.actor('B').context.log)).toEqual(['xy']);
});

test('a finished machine handles nothing more', () => {
  const A = createMachine({ entry: sendTo('B', { type: 'x' }) });
  const B = createMachine({
    context: { log: '' },
    initial: 'end',
    states: { end: { type: 'final' } },
    on: { x: { actions: log('x') } },
  });
  expect(endings({ actors: { A, B } }, (state) => state.actor('B').context.log)).toEqual(['']);
});
