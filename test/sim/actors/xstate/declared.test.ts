// What a model declares in place of writing it by hand.
import { expect, test } from 'vitest';
import { assign, createMachine, emit, enqueueActions, StateMachine } from 'xstate';
import { check, replay, simulate } from '../../../../sim/api.ts';
import { actor, always, call, defineModel, each, eventually, send } from '../../../../sim/index.ts';
import { checked, endings } from '../../helpers.ts';

/** Dijkstra's termination detection, by the rules of EWD840 in the TLA+ examples, whose manifest has the 302. */
function ewd840(blackens = true) {
  const ids = ['n0', 'n1', 'n2'];
  const node = createMachine({
    context: ({ input }) => input,
    on: {
      pass: {
        guard: ({ context: { at, active, black, token } }) =>
          token && (black || token === 'black' || (at > 0 && !active)),
        actions: enqueueActions(({ context: { at, black, token }, enqueue }) => {
          enqueue.assign({ token: null, black: false });
          enqueue.emit(call(ids[(at + 2) % 3], { type: 'take', token: at === 0 ? 'white' : black ? 'black' : token }));
        }),
      },
      take: { actions: assign({ token: ({ event }) => event.token }) },
      work: {
        guard: ({ context }) => context.active,
        actions: [
          assign({ black: ({ context, event }) => context.black || (blackens && event.to > context.at) }),
          emit(({ event }) => call(ids[event.to], { type: 'wake' })),
        ],
      },
      wake: { actions: assign({ active: true }) },
      rest: { actions: assign({ active: false }) },
    },
  });
  const others = ({ context }) => [0, 1, 2].filter((to) => to !== context.at).map((to) => ({ to }));
  const starts = Array.from({ length: 192 }, (_, bits) => {
    const input = (at) => ({
      at,
      active: !!(bits & (1 << at)),
      black: !!(bits & (8 << at)),
      token: bits >> 6 === at ? 'black' : null,
    });
    return Object.fromEntries(ids.map((id, at) => [id, input(at)]));
  });
  const choices = { pass: {}, work: { options: others, role: 'optional' }, rest: { role: 'optional' } };
  const detected = ({ token, black, active }) => token === 'white' && !black && !active;
  return defineModel({
    name: 'ewd840',
    system: () => ({ actors: Object.fromEntries(ids.map((id) => [id, actor(node, { choices })])), starts }),
    properties: [
      always(
        'detects-rightly',
        (state) => !detected(state.actor('n0').context) || state.all(node).every(({ context }) => !context.active),
      ),
    ],
  });
}

test('EWD840 with 3 nodes has 302 states from its 192 initial ones', async () => {
  expect(await check(ewd840(), { probe: false })).toMatchObject({ verdict: 'holds', states: 302 });
});

test('a counterexample begins by naming its initial state, however it is found', async () => {
  const model = ewd840(false);
  for (const { counterexample } of [await check(model, { probe: false }), await simulate(model, { runs: 3000 })]) {
    expect(counterexample.steps[0]).toMatchObject({ do: 'start', with: { inputs: { n0: { at: 0 } } } });
    expect(await replay(model, counterexample)).toMatchObject({ ok: true, violated: ['detects-rightly'] });
  }
});

const counter = createMachine({
  context: ({ input }) => ({ n: input ?? 0 }),
  on: { up: { actions: assign({ n: ({ context }) => context.n + 1 }) } },
});
const counting = { A: actor(counter, { choices: { up: {} } }) };
const below = (limit) => each(counter, ({ context }) => context.n < limit);

test('symmetry needs the initial states to be alike as a set', async () => {
  const spec = (starts) => ({ actors: { A: counter, B: counter }, symmetric: [['A', 'B']], starts });
  const options = { reduction: 'symmetry' };
  expect(await checked(spec([{ A: 1 }, { B: 1 }]), [], options)).toMatchObject({ verdict: 'holds', states: 1 });
  await expect(checked(spec([{ A: 1 }]), [], options)).rejects.toThrow(
    "A's context.n is 1, where the exchange gives 0",
  );
});

test('a constraint bounds the scope, is named, and makes no deadlock of its edge and proves no goal beyond it', async () => {
  const spec = { actors: counting, constraints: { small: below(3) } };
  const reaches = (n) => ({
    ...eventually(
      'reaches',
      each(counter, ({ context }) => context.n === n),
    ),
    optIn: false,
  });
  expect(await checked(spec, [reaches(9)])).toMatchObject({ verdict: 'inconclusive', bound: 'constraint' });
  const report = await checked(spec, [always('tiny', below(4)), reaches(2)]);
  expect(report).toMatchObject({ verdict: 'holds', states: 4, constraints: [{ name: 'small', states: 1 }] });
  expect(report.notes[0]).toContain('The constraint "small" bounds the scope');
  expect((await checked(spec, [always('tiny', below(3))])).verdict).toBe('violated');
});

test('a crash keeps the declared fields and loses all else', () => {
  const store = createMachine({
    context: { disk: 0, cache: 0, boots: '' },
    entry: assign({ boots: ({ context }) => `${context.boots}${context.disk}` }),
    on: { write: { actions: assign({ disk: 1, cache: 1 }) } },
  });
  const B = createMachine({ entry: emit(send('A', { type: 'write' })) });
  const ends = (crash) =>
    endings(
      { actors: { A: actor(store, { crash: { budget: 'crashes', ...crash } }), B }, budgets: { crashes: 1 } },
      (state) => Object.values(state.actor('A').context).join(),
    );
  expect(ends({ keeps: ['disk'] })).toEqual(['0,0,0', '1,0,1', '1,1,0']);
  expect(ends({ keeps: ['disk'], inbox: 'kept' })).toEqual(['1,0,1', '1,1,0']);
  expect(() => ends({ keeps: ['dsik'] })).toThrow('Did you mean "disk"');
});

const toss = () => (Math.random() < 0.5 ? 'h' : 't');
const tosser = createMachine({
  context: () => ({ log: toss() }),
  on: { toss: { actions: assign({ log: ({ context }) => context.log + toss() + toss() }) } },
});
const tossing = {
  actors: { A: actor(tosser, { random: [0, 0.5] }), B: createMachine({ entry: emit(send('A', { type: 'toss' })) }) },
};

test.each(['none', 'partial-order'])('every outcome of Math.random is tried under %s', async (reduction) => {
  const logs = endings(tossing, (state) => state.actor('A').context.log);
  expect(logs).toEqual(['hhh', 'hht', 'hth', 'htt', 'thh', 'tht', 'tth', 'ttt']);
  const { counterexample } = await checked(
    tossing,
    [
      always(
        'p',
        each(tosser, ({ context }) => context.log !== 'tht'),
      ),
    ],
    { reduction },
  );
  expect(counterexample.steps.map((step) => step.with)).toMatchObject([{ draws: [0.5] }, { $random: [0, 0.5] }]);
});

test('a machine that changes its context in place runs on a copy, if the model says so', async () => {
  const machine = createMachine({
    context: { list: [1, 2] },
    on: { turn: { actions: assign({ list: ({ context }) => context.list.reverse() }) } },
  });
  const spec = (mutates) => ({ actors: { A: actor(machine, { choices: { turn: {} }, mutates }) } });
  expect(await checked(spec(true), [], { reduction: 'none' })).toMatchObject({ verdict: 'holds', states: 2 });
  await expect(checked(spec(false))).rejects.toThrow('changes a frozen context');
});

test('a copy of xstate that has renamed a private field is refused', async () => {
  class Renamed extends StateMachine {
    transition(snapshot, event, scope) {
      const { system } = scope;
      scope.system = {
        ...system,
        _sendInspectionEvent: ({ _transitions, ...rest }) => system._sendInspectionEvent(rest),
      };
      return super.transition(snapshot, event, scope);
    }
    provide() {
      return new Renamed(this.config, this.implementations);
    }
  }
  await expect(checked({ actors: { A: new Renamed({}) } })).rejects.toThrow(
    'cannot drive this copy of xstate: a transition goes unnoticed',
  );
});

test('inline actions that share a name are ignored together only if none can reach the model', async () => {
  const run = (wipe, ignoreActions) => {
    const machine = createMachine({
      on: { log: { actions: ({ event }) => console.debug(event) }, wipe: { actions: wipe } },
    });
    return checked({
      actors: { A: actor(machine, { choices: { log: {}, wipe: {} }, ignoreActions }) },
      intended: ['no steps'],
    });
  };
  const wipe = ({ self }) => self.send({ type: 'log' });
  Object.defineProperty(wipe, 'name', { value: 'actions' });
  await expect(run(wipe, ['actions'])).rejects.toThrow('list "actions@wipe" in ignoreActions');
  expect((await run(wipe, ['actions', 'actions@wipe'])).verdict).toBe('holds');
  const chatter = Object.defineProperty(() => console.debug('wiped'), 'name', { value: 'actions' });
  expect((await run(chatter, ['actions'])).verdict).toBe('holds');
});
