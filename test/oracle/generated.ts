// Small random systems: a hub and two or three peers that share a chart, on any network, with every kind of property.
import fc from 'fast-check';
import { enqueueActions, fromPromise, setup } from 'xstate';
import * as weft from '../../sim/index.ts';

const STATES = ['s0', 's1', 's2'];
const state = fc.constantFrom(...STATES);
const small = fc.integer({ min: 0, max: 2 });
const rarely = fc.constantFrom(false, false, false, true);

const rule = fc.record({
  from: fc.constantFrom('s0', 's0', 's1', 's2', 'any'),
  on: fc.constantFrom('go', 'go', 'spend', 'fail', 'ping', 'ping', 'pong', 'ask', 'answer'),
  to: fc.constantFrom(...STATES, ...STATES, 'past'),
  unless: fc.option(small, { freq: 2 }),
  counts: fc.boolean(),
  effect: fc.constantFrom('none', 'none', 'none', 'ping', 'ping', 'pong', 'pong', 'call', 'signal', 'lose', 'sendTo'),
  reenter: rarely,
});

const chart = fc.record({
  rules: fc.array(rule, { minLength: 3, maxLength: 7 }),
  opening: fc.constantFrom('none', 'ping', 'ping', 'pong'),
  /** In s1, a timer or an invoke; and s1 may have two states of its own, with their history. */
  pending: fc.constantFrom('none', 'none', 'timer', 'timers', 'invoke'),
  ends: fc.tuple(state, state),
  nested: rarely,
  waiting: fc.option(state),
  defersIn: fc.option(state, { freq: 2 }),
  goRole: fc.constantFrom('progress', 'progress', 'optional'),
  sends: fc.integer({ min: 1, max: 2 }),
});

const allowance = fc.constantFrom(false, false, false, false, 1, true);

export const designs = fc.record({
  hub: chart,
  peer: chart,
  byValue: fc.boolean(),
  peers: fc.constantFrom(2, 2, 2, 3),
  /** Breaks the symmetry that the model declares. */
  favourite: fc.constantFrom('none', 'none', 'none', 'transition', 'property'),
  network: fc.record({
    order: fc.constantFrom('fifo', 'unordered', 'causal'),
    drop: allowance,
    duplicate: allowance,
    partition: fc.constantFrom(false, false, false, false, false, 1),
    resend: rarely,
  }),
  probe: fc.record({ a: state, b: state, count: small }),
});

function machineOf(id, { rules, opening, waiting, pending, ends, nested }, favourite) {
  const act = ({ effect, counts, on }) =>
    enqueueActions(({ context, event, enqueue, system }) => {
      const { self, others, sends, count } = context;
      const last = id === 'hub' ? (event.from ?? context.last) : 'hub';
      const sending =
        ['ping', 'pong', 'sendTo'].includes(effect) && sends > 0 && (effect !== 'sendTo' || last !== null);
      const step = favourite && event.from === 'p1' ? 2 : 1;
      enqueue.assign({ last, count: counts ? (count + step) % 3 : count, sends: sends - Number(sending) });
      const to = effect === 'pong' && last ? last : Object.keys(others);
      // The oracle's transition() has no system in which to find an actor.
      if (sending && effect === 'sendTo')
        enqueue.sendTo(system.get(last) ?? { id: last }, { type: 'ping', from: self });
      else if (sending) enqueue.emit(weft.send(to, { type: effect, from: self }));
      if (effect === 'call' && last && on !== 'ask' && on !== 'answer')
        enqueue.emit(weft.call(last, { type: 'ask', from: self }));
      if (effect === 'signal') enqueue.emit(weft.signal(`at-${count}`));
      if (effect === 'lose') enqueue.emit(weft.loseInbox());
      if (on === 'ask') enqueue.emit(weft.reply({ type: 'answer' }));
    });
  const handlers = (from, prefix) => {
    const on = {};
    for (const rule of rules.filter((candidate) => candidate.from === from)) {
      const guard = ({ context }) => context.count !== rule.unless;
      const target = prefix + (rule.to !== 'past' ? rule.to : nested ? 's1.past' : 's1');
      on[rule.on] = [
        ...(on[rule.on] ?? []),
        { target, guard, reenter: rule.reenter && from !== 'any', actions: act(rule) },
      ];
    }
    return on;
  };
  const [first, second] = ends.map((target) => ({ target, reenter: true }));
  const inS1 = {
    ...(nested && { initial: 'x', states: { x: { on: { go: 'y' } }, y: {}, past: { type: 'history' } } }),
    ...(pending === 'timer' && { after: { 10: first } }),
    ...(pending === 'timers' && { after: { 20: first, 10: { actions: act({ counts: true }) } } }),
    ...(pending === 'invoke' && { invoke: { id: 'job', src: 'job', onDone: first, onError: second } }),
  };
  return setup({ actors: { job: fromPromise(() => new Promise(() => {})) } }).createMachine({
    id,
    context: ({ input }) => ({ ...input, count: 0, last: null }),
    entry: id === 'peer' ? act({ effect: opening }) : [],
    initial: 's0',
    states: Object.fromEntries(
      STATES.map((name) => [
        name,
        { tags: name === waiting ? 'waiting' : [], on: handlers(name, ''), ...(name === 's1' && inS1) },
      ]),
    ),
    on: handlers('any', '.'),
  });
}

export function modelOf(design) {
  const { a, b, count } = design.probe;
  const peerIds = ['p1', 'p2', 'p3'].slice(0, design.peers);
  const hub = machineOf('hub', design.hub, design.favourite === 'transition');
  const peer = machineOf('peer', design.peer, false);
  const actorOf = (machine, { goRole, defersIn, sends }, self, others) =>
    weft.actor(machine, {
      input: { self, sends, others: Object.fromEntries(others.map((id) => [id, true])) },
      choices: { go: { role: goRole }, spend: { budget: 'coins' }, fail: { role: 'fault' } },
      invokes: { job: { outputs: [1], errors: ['down'] } },
      accepts: (actor, event) => !(defersIn && actor.matches(defersIn) && event.type !== 'ping'),
    });
  const marked = (one) =>
    one.matches(a) && one.context.count === count && (design.favourite !== 'property' || one.id === 'p2');
  const together = (system) => system.one(hub).matches(b) && marked(system.actor('p2')) && system.inFlight().length < 2;
  return weft.defineModel({
    name: 'generated',
    system: () => ({
      actors: {
        hub: actorOf(hub, design.hub, 'hub', peerIds),
        ...Object.fromEntries(peerIds.map((id) => [id, actorOf(peer, design.peer, id, ['hub'])])),
      },
      network: design.network,
      budgets: { coins: 1 },
      symmetric: [peerIds],
      byValue: design.byValue,
    }),
    properties: [
      weft.always(
        'each',
        weft.each(peer, (one) => !marked(one)),
      ),
      weft.always(
        'some',
        weft.some(peer, (one) => !one.matches(b)),
      ),
      weft.always(
        'pair',
        weft.eachPair(peer, (one, other) => !(marked(one) && other.matches(b))),
      ),
      weft.always('system', (system) => !together(system)),
      weft.always('never', weft.never(`at-${count}`)),
      weft.sometimes(
        'all',
        weft.each(peer, (one) => one.matches(b)),
      ),
      weft.sometimes(
        'one',
        weft.some(hub, (one) => one.matches(b) && one.context.count === count),
      ),
      weft.sometimes(
        'differ',
        weft.eachPair(peer, (one, other) => STATES.some((name) => one.matches(name) !== other.matches(name))),
      ),
      weft.sometimes('happens', weft.happens('at-1')),
      weft.eventually(
        'eventually',
        weft.some(peer, (one) => !one.matches('s0')),
        { optIn: true },
      ),
      weft.leadsTo(
        'leads-to',
        weft.some(peer, marked),
        (system) => system.one(hub).matches(b) || system.inFlight().length === 0,
        { optIn: true },
      ),
    ],
  });
}
