// The engine's oracle: xstate's public transition(), JSON keys, and a network, timers and invokes of its own.
// It shares no code with the engine. Child machines are held against running actors instead.
import { initialTransition, transition } from 'xstate';

const sortKeys = (_, value) =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
const json = (value) => JSON.stringify(value, sortKeys);

const isSame = (one, other) => json({ ...one, arrived: undefined }) === json({ ...other, arrived: undefined });

function viewOf(id, snapshot) {
  const { value, context, status } = snapshot;
  return { id, value, context, status, matches: (v) => snapshot.matches(v), hasTag: (tag) => snapshot.hasTag(tag) };
}

export class NaiveSystem {
  constructor({ model, parsed }, { marksArrivals = false } = {}) {
    this.marksArrivals = marksArrivals;
    const { actors, network = { order: 'fifo' }, budgets = {} } = model.system(parsed);
    this.specs = Object.fromEntries(Object.entries(actors).map(([id, a]) => [id, a.machine ? a : { machine: a }]));
    this.ids = Object.keys(actors);
    this.network = network;
    this.duplicating = network.order === 'unordered' && network.duplicate === true;
    const faults = ['drop', 'duplicate', 'partition'].filter((name) => typeof network[name] === 'number');
    const left = { ...budgets, ...Object.fromEntries(faults.map((name) => [`network.${name}`, network[name]])) };
    const world = {
      actors: {},
      mail: [],
      heard: [],
      down: [],
      seen: {},
      left,
      signals: [],
      ended: [],
      timers: [],
      invokes: [],
    };
    const starts = this.ids.map((id) => initialTransition(this.specs[id].machine, this.specs[id].input));
    for (const [at, id] of this.ids.entries()) world.actors[id] = starts[at][0];
    for (const [at, id] of this.ids.entries()) this.carryOut(world, id, starts[at][1], []);
    this.initial = world;
  }

  key({ actors, mail: marked, heard, down, seen, left, timers, invokes }, marks = true) {
    // On a duplicating network, one that is sent again counts as not having arrived.
    const fresh = (letter) =>
      marked.some((other) => !other.arrived && json(other) === json({ ...letter, arrived: undefined }));
    const mail = marked.map((letter) =>
      !letter.arrived || (marks && !fresh(letter)) ? letter : { ...letter, arrived: undefined },
    );
    const pasts = Object.values(actors).map(({ historyValue }) =>
      Object.values(historyValue)
        .flat()
        .map(({ id }) => id),
    );
    const byActor = (list) => this.ids.map((id) => list.filter(({ actor }) => actor === id));
    const locals = Object.values(actors).map(({ value, context, status }) => [value, context, status]);
    const link = ({ from, to }) => `${from} ${to}`;
    const letters =
      this.network.order === 'unordered'
        ? mail.map(json).sort()
        : mail.toSorted((a, b) => link(a).localeCompare(link(b))).map(json);
    return json([
      locals,
      this.duplicating ? [...new Set(letters)] : letters,
      [...new Set(heard.map(json))].sort(),
      down.toSorted(),
      seen,
      left,
      pasts,
      byActor(timers),
      byActor(invokes),
    ]);
  }

  inspect(world) {
    const actor = (id) => viewOf(id, world.actors[id]);
    const runs = (actual, wanted) => actual.config === wanted.config || (wanted.config.id && actual.id === wanted.id);
    const all = (machine) => this.ids.filter((id) => runs(this.specs[id].machine, machine)).map(actor);
    const budgetLeft = (name) => world.left[name];
    return { ids: this.ids, actor, all, one: (machine) => all(machine)[0], inFlight: () => world.mail, budgetLeft };
  }

  /** 'blocked', 'unhandled' or 'done'. Changes `world`. */
  handle(world, id, event, callers, gated) {
    const { machine, accepts } = this.specs[id];
    const snapshot = world.actors[id];
    if (snapshot.status !== 'active') return 'unhandled';
    if (gated && accepts && !accepts(viewOf(id, snapshot), event)) return 'blocked';
    if (machine.getTransitionData(snapshot, event).length === 0) return 'unhandled';
    const [next, actions] = transition(machine, snapshot, event);
    world.actors[id] = next;
    return this.carryOut(world, id, actions, callers) ? 'done' : 'blocked';
  }

  carryOut(world, id, actions, callers) {
    this.schedule(world, id, actions);
    const effects = actions.flatMap(({ type, params }) => {
      if (type === 'xstate.sendTo') return { type: 'weft.send', to: [params.to.id], message: params.event };
      return type === 'xstate.emit' ? params.event : [];
    });
    const tell = (other) => {
      if (world.seen[id]) world.seen[other] = [...new Set([...(world.seen[other] ?? []), ...world.seen[id]])].sort();
    };
    return effects.every((effect) => {
      if (effect.type === 'weft.call') {
        tell(effect.to);
        return this.handle(world, effect.to, effect.event, [id, ...callers], true) === 'done';
      }
      if (effect.type === 'weft.reply') {
        tell(callers[0]);
        return this.handle(world, callers[0], effect.event, callers.slice(1)) !== 'blocked';
      }
      if (effect.type === 'weft.send') this.post(world, id, effect);
      else if (effect.type === 'weft.loseInbox') this.lose(world, ({ to }) => to === id);
      else world.signals.push(effect.name ?? effect.type);
      return true;
    });
  }

  schedule(world, actor, actions) {
    const end = (list, fairness) => {
      if (world[list].some((item) => item.fairness === fairness)) world.ended.push(fairness);
      world[list] = world[list].filter((item) => item.fairness !== fairness);
    };
    const older = world.timers;
    for (const { type, params } of actions) {
      if (type === 'xstate.cancel') end('timers', `${actor} ${params.sendId}`);
      if (type === 'xstate.stopChild' && params) end('invokes', `${actor} ${params.id}`);
      if (type === 'xstate.raise' && params.delay !== undefined) {
        world.timers = [
          ...world.timers,
          { actor, fairness: `${actor} ${params.id}`, event: params.event, delay: params.delay },
        ];
      }
      if (type === 'xstate.spawnChild') {
        world.invokes = [
          ...world.invokes,
          { actor, fairness: `${actor} ${params.id}`, id: params.id, src: params.src },
        ];
      }
    }
    const started = world.timers.filter((timer) => !older.includes(timer)).sort((a, b) => a.delay - b.delay);
    world.timers = [...world.timers.filter((timer) => older.includes(timer)), ...started];
  }

  *pending(world) {
    const finishing = (list, item, event) => [
      'progress',
      item.fairness,
      undefined,
      (next) => {
        next[list] = next[list].filter((other) => other !== item);
        return this.handle(next, item.actor, event, []) !== 'blocked';
      },
    ];
    for (const [at, timer] of world.timers.entries()) {
      const overtakes = world.timers
        .slice(0, at)
        .some(({ actor, delay }) => actor === timer.actor && delay <= timer.delay);
      if (!overtakes) yield finishing('timers', timer, timer.event);
    }
    for (const invoke of world.invokes) {
      const { outputs = [], errors = [] } = this.specs[invoke.actor].invokes[invoke.src];
      for (const output of outputs)
        yield finishing('invokes', invoke, { type: `xstate.done.actor.${invoke.id}`, output });
      for (const error of errors)
        yield finishing('invokes', invoke, { type: `xstate.error.actor.${invoke.id}`, error });
    }
  }

  // Causal order by brute force: each message carries the names of all messages in its past.
  post(world, from, { to: destinations, message }) {
    for (const to of destinations) {
      const past = world.seen[from] ?? [];
      const name = `${from}>${to}>${past.filter((other) => other.startsWith(`${from}>${to}>`)).length}`;
      const causal = this.network.order === 'causal';
      if (causal) world.seen[from] = [...past, name].sort();
      world.mail.push({ from, to, message, lost: false, ...(causal && { name }) });
    }
    for (const letter of world.mail.slice(world.mail.length - destinations.length)) letter.past = world.seen[from];
  }

  lose(world, chosen) {
    const lost = (letter) => (this.network.resend ? [{ ...letter, lost: true, arrived: undefined }] : []);
    world.ended.push(
      ...world.mail.filter(chosen).map((letter) => `deliver ${json({ ...letter, arrived: undefined })}`),
    );
    world.mail = world.mail.flatMap((letter) => (chosen(letter) ? lost(letter) : [letter]));
  }

  arrive(world, letter, keep) {
    const { from, to, message, past } = letter;
    const early = world.mail.some(
      (other) => other !== letter && other.to === to && other.from !== from && past?.includes(other.name),
    );
    if (early || world.down.includes(`${from}>${to}`)) return false;
    if (!keep) world.mail = world.mail.filter((other) => other !== letter);
    else if (this.marksArrivals && this.duplicating)
      world.mail = world.mail.map((other) => (isSame(other, letter) ? { ...other, arrived: true } : other));
    if (!keep && this.network.order !== 'unordered' && this.network.duplicate)
      world.heard = [...world.heard, { from, to, message }];
    if (past) world.seen[to] = [...new Set([...(world.seen[to] ?? []), ...past])].sort();
    return this.handle(world, to, message, [], true) !== 'blocked';
  }

  *candidates(world, unlimited) {
    const { network, duplicating } = this;
    for (const [id, { choices = {} }] of Object.entries(this.specs)) {
      for (const [type, choice] of Object.entries(choices).filter(([, given]) => given)) {
        const { role = 'progress', budget, options = () => [{}] } = choice;
        const charted = world.actors[id]._nodes.some((node) => node.transitions.has(type) || node.transitions.has('*'));
        if ((world.left[budget] === 0 && !unlimited) || !charted) continue;
        for (const data of options(viewOf(id, world.actors[id]))) {
          yield [role, `${id} ${type}`, budget, (next) => this.handle(next, id, { ...data, type }, []) === 'done'];
        }
      }
    }
    yield* this.pending(world);
    const fault = (name, act) => [
      network[name] ? 'fault' : 'off',
      name,
      network[name] === true ? undefined : `network.${name}`,
      act,
    ];
    for (const letter of world.mail) {
      const link = `${letter.from}>${letter.to}`;
      if (!world.down.includes(link)) yield fault('partition', (next) => next.down.push(link));
      const first = world.mail.find(({ from, to }) => from === letter.from && to === letter.to);
      if (network.order !== 'unordered' && first !== letter) continue;
      const chosen = (other) => other === letter || (duplicating && isSame(other, letter));
      if (letter.lost) {
        const restore = (next) =>
          Object.assign(next, { mail: next.mail.map((l) => (chosen(l) ? { ...l, lost: false } : l)) });
        yield ['progress', `resend ${json(letter)}`, undefined, restore];
        continue;
      }
      yield [
        letter.arrived ? 'fault' : 'progress',
        `deliver ${json(letter)}`,
        undefined,
        (next) => this.arrive(next, letter, duplicating),
      ];
      if (!duplicating) yield fault('duplicate', (next) => this.arrive(next, letter, true));
      yield fault('drop', (next) => this.lose(next, chosen) ?? true);
    }
    for (const copy of world.heard) yield fault('duplicate', (next) => this.arrive(next, copy, true));
    for (const link of world.down) {
      yield ['progress', `heal ${link}`, undefined, (next) => next.down.splice(next.down.indexOf(link), 1)];
    }
  }

  *successors(world, unlimited = false) {
    for (const [role, fairness, budget, act] of this.candidates(world, unlimited)) {
      if (role === 'off' || (world.left[budget] === 0 && !unlimited)) continue;
      const { actors, mail, down, seen, left } = world;
      const next = {
        ...world,
        ended: [],
        actors: { ...actors },
        mail: [...mail],
        down: [...down],
        seen: { ...seen },
        left: { ...left },
        signals: [],
      };
      if (budget && !unlimited) next.left[budget]--;
      if (act(next)) yield { role, fairness, next };
    }
  }
}

/** Every state, with its edges, in breadth-first order. `complete` is false if there are more than `limit`. */
export function naiveSearch(configuration, limit = Number.POSITIVE_INFINITY, options = {}) {
  const system = new NaiveSystem(configuration, options);
  const nodes = new Map([[system.key(system.initial), { world: system.initial, edges: [] }]]);
  const signals = new Set(system.initial.signals);
  for (const node of nodes.values()) {
    if (nodes.size > limit) return { system, nodes: [...nodes.values()], signals, complete: false };
    for (const { role, fairness, next } of system.successors(node.world)) {
      const key = system.key(next);
      if (!nodes.has(key)) nodes.set(key, { world: next, edges: [] });
      for (const name of next.signals) signals.add(name);
      node.edges.push({ role, fairness, ends: next.ended, to: nodes.get(key) });
    }
  }
  return { system, nodes: [...nodes.values()], signals, complete: true };
}
