import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import {
  assign,
  createActor,
  createMachine,
  enqueueActions,
  fromCallback,
  fromObservable,
  fromPromise,
  fromTransition,
  sendParent,
  sendTo,
  setup,
  stopChild,
} from 'xstate';
import { systemOf } from '../../../../sim/actors/xstate/assemble.ts';
import { actor, always, each, eachPair, some, sometimes } from '../../../../sim/index.ts';
import { checked, configured, endings } from '../../helpers.ts';

const STATES = ['s0', 's1', 's2'];
const target = fc.constantFrom(...STATES, ...STATES, 'end', undefined);
const move = fc.record({
  target,
  reenter: fc.boolean(),
  does: fc.constantFrom(...'nothing up up down down forward spawn stop answer later system throw'.split(' ')),
});
const state = fc.record({
  invokes: fc.constantFrom('nothing', 'child', 'child', 'watched', 'promise'),
  after: fc.option(fc.tuple(fc.constantFrom(10, 20), move), { freq: 2 }),
  entry: fc.constantFrom('nothing', 'nothing', 'up', 'down', 'spawn'),
  on: fc.record({ a: move, b: move, up: move, down: move, answer: move }, { requiredKeys: ['a', 'down'] }),
  onDone: move,
  onError: move,
});
const chart = fc.record({ s0: state, s1: state, s2: state, remembers: fc.boolean() });

/** A chart whose children run `child`. `pending` collects what a running actor's promises wait for. */
function machineOf(design, depth, child, pending) {
  const named = child && STATES.some((name) => ['child', 'watched'].includes(design[name].invokes));
  const act = (does, word) =>
    enqueueActions(({ context, event, self, system, enqueue }) => {
      enqueue.assign({ log: (context.log + word).slice(-4) });
      const kid = context.kid ?? (named ? system.get(`kid${depth}`) : undefined);
      // Each message has one hop less left than its cause, so that a step ends.
      const hops = (event.hops ?? 3) - 1;
      if (hops < 0) return;
      if (does === 'up' && depth > 0) enqueue.sendParent({ type: 'up', sender: self, hops });
      if (does === 'down' && kid) enqueue.sendTo(kid, { type: 'down', sender: self, hops });
      if (does === 'forward' && kid && event.type === 'a') enqueue.sendTo(kid, { type: 'b', hops });
      if (does === 'later' && kid && context.log.length < 3) enqueue.sendTo(kid, { type: 'a', hops }, { delay: 15 });
      if (does === 'answer' && event.sender) enqueue.sendTo(event.sender, { type: 'answer', hops });
      if (does === 'system' && depth > 0)
        enqueue.assign({ log: system.get(`kid${depth - 1}`) === self ? 'me' : 'not' });
      if (does === 'spawn' && child && !context.kid)
        enqueue.assign({ kid: ({ spawn }) => spawn('child', { id: 'spawned' }) });
      if (does === 'stop' && context.kid) enqueue(stopChild(context.kid));
      if (does === 'stop' && word !== 'a') enqueue.assign({ kid: undefined });
      if (does === 'throw' && depth > 0) throw new Error('thrown');
    });
  const transition = ({ target, reenter, does }, word, quiet) => ({
    target: quiet ? undefined : target && `#m${depth}.${target === 'end' ? 'end' : `in.${target}`}`,
    reenter: reenter && !quiet,
    actions: act(quiet ? 'nothing' : does, word),
  });
  // What a child sets off must not start that child again at once.
  const once = (config) => ({ ...config, guard: ({ context }) => !/[DEu].?$/.test(context.log) });
  const stateOf = ({ invokes, after, entry, on, onDone, onError }) => {
    const ends = { onDone: once(transition(onDone, 'D')), onError: once(transition(onError, 'E')) };
    const kid = { id: 'kid', src: 'child', systemId: `kid${depth}`, ...ends };
    const watched = { ...kid, onSnapshot: transition(onDone, 'S', true) };
    const promise = { id: 'job', src: 'job', ...ends };
    const handlers = Object.entries(on).map(([type, how]) => [
      type,
      (type === 'up' ? once : Object)(transition(how, type[0])),
    ]);
    return {
      entry: entry === 'nothing' ? [] : act(entry, ''),
      invoke: { promise, ...(child && { child: kid, watched }) }[invokes],
      after: after ? { [after[0]]: transition(after[1], 't') } : undefined,
      on: Object.fromEntries(handlers),
    };
  };
  const job = fromPromise(({ self }) => new Promise((resolve, reject) => pending.set(self, { resolve, reject })));
  return setup({ actors: { job, ...(child && { child }) } }).createMachine({
    id: `m${depth}`,
    context: { log: '', kid: undefined },
    initial: 'in',
    on: { '*': { guard: ({ event }) => event.type.startsWith('xstate.error'), actions: assign({ log: 'lost' }) } },
    states: {
      in: {
        initial: 's0',
        states: {
          ...Object.fromEntries(STATES.map((name) => [name, stateOf(design[name])])),
          past: { type: 'history' },
        },
        on: design.remembers ? { c: 'away' } : {},
      },
      away: { on: { c: 'in.past' } },
      end: depth > 0 ? { type: 'final' } : { on: { a: 'in' } },
    },
  });
}

const pathOf = (ref) => (ref._parent ? `${pathOf(ref._parent)}/${ref.id}` : 'A');
const withoutGenerations = (address) => address.replace(/#\d+/g, '');

/** xstate's own interpreter, on a clock whose timers the test fires. */
function running(machine, pending) {
  const refs = new Set();
  const timeouts = new Map();
  let count = 0;
  const clock = {
    setTimeout: (fire) => timeouts.set(++count, fire) && count,
    clearTimeout: (id) => timeouts.delete(id),
  };
  const root = createActor(machine, { clock, inspect: ({ actorRef }) => refs.add(actorRef) });
  root.subscribe({ error: () => {} });
  root.start();
  const live = () => [...refs].filter((ref) => ref._processingStatus === 1);
  const timers = () => Object.values(root.system.getSnapshot()._scheduledEvents);
  return {
    summary: () => ({
      machines: live()
        .filter((ref) => ref.getSnapshot().machine)
        .map((ref) => JSON.stringify([pathOf(ref), ref.getSnapshot().value, ref.getSnapshot().context.log]))
        .sort(),
      timers: timers()
        .map(({ source, event }) => `${pathOf(source)} ${event.type}`)
        .sort(),
      jobs: live()
        .filter((ref) => pending.has(ref))
        .map(pathOf)
        .sort(),
    }),
    async take({ do: kind, with: data }) {
      if (kind === 'after') {
        const owner = withoutGenerations(['A', data.child ?? []].flat().join('/'));
        const at = timers().findIndex(
          ({ source, event }) => pathOf(source) === owner && event.type.replace('xstate.after.', '') === data.timer,
        );
        const [id, fire] = [...timeouts][at];
        timeouts.delete(id);
        fire();
      } else if (kind === 'resolve' || kind === 'reject') {
        pending.get(live().find((ref) => pathOf(ref) === `A/${withoutGenerations(data.invoke)}`))[kind]('x');
        await new Promise(setImmediate);
      } else root.send({ type: kind });
    },
  };
}

function summaryOf(system, vector) {
  const root = system.inspect(vector).actor('A');
  const { timers = [], children = [] } = system.actors[0].locals[vector[0]].hidden ?? {};
  return {
    machines: [root, ...root.children]
      .filter(({ status }) => status === 'active')
      .map(({ id, value, context }) => JSON.stringify([withoutGenerations(id), value, context.log]))
      .sort(),
    timers: timers.map(({ owner, event }) => `${withoutGenerations(owner.sessionId)} ${event.type}`).sort(),
    jobs: children
      .filter(({ kind }) => kind === 'promise')
      .map(({ ref }) => withoutGenerations(ref.sessionId))
      .sort(),
  };
}

test('generated charts with children reach exactly the states that running actors do', async () => {
  // xstate warns of each message to a stopped child.
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  const seen = new Set();
  const agrees = fc.asyncProperty(chart, chart, chart, async (...designs) => {
    const pending = new Map();
    const machine = designs.reduceRight((child, design, depth) => machineOf(design, depth, child, pending), undefined);
    const invokes = { job: { outputs: ['x'], errors: ['x'] } };
    const A = actor(machine, { choices: { a: {}, b: {}, c: {} }, invokes });
    const replayed = async (steps) => {
      const real = running(machine, pending);
      for (const step of steps) await real.take(step);
      return real.summary();
    };
    const system = systemOf(configured({ actors: { A } }));
    const states = new Map([[system.initial.join(), { vector: system.initial, steps: [] }]]);
    // Equal states with equal timers and promises have the same steps, so comparing each step's result is enough.
    for (const { vector, steps } of states.values()) {
      if (states.size > 40) break;
      const here = summaryOf(system, vector);
      // A step names a child by its path, which an orphan shares with its parent's successor.
      if (new Set(here.timers).size < here.timers.length || new Set(here.jobs).size < here.jobs.length) continue;
      if (new Set(here.machines.map((text) => JSON.parse(text)[0])).size < here.machines.length) continue;
      expect(await replayed(steps)).toEqual(here);
      seen.add(`${here.machines.length} machines`);
      const moves = system.enabled(vector);
      for (const kind of ['a', 'b', 'c'].filter((name) => !moves.some(({ step }) => step.do === name))) {
        expect(await replayed([...steps, { do: kind }])).toEqual(here);
      }
      for (const move of moves) {
        const next = system.take(vector, move).state;
        const longer = [...steps, move.step];
        expect(await replayed(longer), JSON.stringify(longer)).toEqual(summaryOf(system, next));
        if (!states.has(next.join())) states.set(next.join(), { vector: next, steps: longer });
        seen.add(move.step.with?.child ? 'timer of a child' : move.step.do);
      }
      for (const word of ['D', 'E', 'S', 'u', 'lost'])
        if (here.machines.some((text) => JSON.parse(text)[2].includes(word))) seen.add(word);
    }
  });
  const numRuns = Number(process.env.WEFT_SYSTEMS ?? 30);
  await fc.assert(agrees, { seed: Number(process.env.WEFT_SEED ?? 1), numRuns, endOnFailure: true });
  const wanted = ['3 machines', '4 machines', 'timer of a child', 'resolve', 'reject', 'c', 'D', 'E', 'S', 'u'];
  expect(wanted.filter((word) => !seen.has(word))).toEqual([]);
});

const noting = (read) => assign(({ context, event }) => ({ log: `${context.log}${read(event)}`.slice(0, 2) }));
const logOf = (state) => state.actor('A').context.log;

test('a stopped child is silent, and its reference never reaches a later child of the same id', () => {
  const child = createMachine({ on: { ping: { actions: sendParent({ type: 'pong' }) } } });
  const spawning = assign(({ context, spawn }) => ({ old: context.now, now: spawn(child, { id: 'kid' }) }));
  const ending = (which) => {
    const ping = sendTo(({ context }) => context[which], { type: 'ping' });
    const machine = createMachine({
      context: { log: '' },
      entry: spawning,
      initial: 'first',
      on: { pong: { actions: noting(() => 'p') } },
      states: {
        first: { after: { 1: { target: 'second', actions: [stopChild('kid'), spawning] } } },
        second: { after: { 1: { target: 'third', actions: ping } } },
        third: {},
      },
    });
    return endings({ actors: { A: machine } }, logOf);
  };
  expect([ending('old'), ending('now')]).toEqual([[''], ['p']]);
});

test('another actor answers a child through the reference that it was sent', () => {
  const child = createMachine({
    entry: sendTo(
      ({ system }) => system.get('B'),
      ({ self }) => ({ type: 'ask', sender: self }),
    ),
    on: { told: { actions: sendParent({ type: 'heard' }) } },
  });
  const A = createMachine({
    context: { log: '' },
    invoke: { src: child },
    on: { heard: { actions: noting(() => 'h') } },
  });
  const B = createMachine({ on: { ask: { actions: sendTo(({ event }) => event.sender, { type: 'told' }) } } });
  expect(endings({ actors: { A, B } }, logOf)).toEqual(['h']);
});

test('a callback and an observable send what the model lists, and a reducer runs', async () => {
  const actors = {
    ticks: fromCallback(() => {}),
    stream: fromObservable(() => {}),
    sum: fromTransition((sum, event) => Math.min(sum + event.by, 2), 0),
  };
  const machine = setup({ actors }).createMachine({
    context: { log: '' },
    invoke: [
      { src: 'ticks' },
      { src: 'stream', onSnapshot: { actions: noting(({ snapshot }) => snapshot.context ?? '') } },
      { id: 'sum', src: 'sum', onSnapshot: { actions: noting(({ snapshot }) => snapshot.context || '') } },
    ],
    on: { tick: { actions: sendTo('sum', { type: 'add', by: 1 }) } },
  });
  const invokes = { ticks: { sends: [{ type: 'tick' }], budget: 'ticks' }, stream: { sends: ['x'] } };
  const spec = { actors: { A: actor(machine, { invokes }) }, budgets: { ticks: 2 } };
  expect(endings(spec, logOf)).toEqual(['', '1', '12', '1x', 'x', 'x1', 'xx']);
});

test('properties see children, which may have choices of their own', async () => {
  const lamp = createMachine({ id: 'lamp', initial: 'off', states: { off: { on: { press: 'on' } }, on: {} } });
  const hall = createMachine({ invoke: ['left', 'right'].map((id) => ({ id, src: lamp })) });
  const spec = { actors: { A: actor(hall, { invokes: { lamp: { choices: { press: {} } } } }) } };
  const lit = (one) => one.matches('on');
  const report = await checked(spec, [sometimes('all', each(lamp, lit)), sometimes('one', some(lamp, lit))], {
    reduction: 'none',
  });
  expect(report).toMatchObject({ verdict: 'holds', states: 4 });
  const { counterexample } = await checked(spec, [
    always(
      'same',
      eachPair(lamp, (one, other) => lit(one) === lit(other)),
    ),
  ]);
  expect(counterexample.steps).toEqual([{ actor: 'A', do: 'press', with: { $child: 'left' } }]);
});

test("what Weft refuses in a child is not taken for the child's own failure", async () => {
  const child = createMachine({ entry: function save() {} });
  const A = createMachine({ invoke: { src: child, onError: {} } });
  await expect(checked({ actors: { A } })).rejects.toThrow('"save" is a side effect');
});
