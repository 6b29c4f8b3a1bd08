// The engine's oracle: xstate's public transition(), JSON keys, and a network of its own. It shares no code with
// sim/system or sim/search, and leaves out timers and invokes, which are held against real actors instead.
import { initialTransition, transition } from 'xstate';

const sortKeys = (_, value) =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
const json = (value) => JSON.stringify(value, sortKeys);

function viewOf(id, snapshot) {
  const { value, context, status } = snapshot;
  return { id, value, context, status, matches: (v) => snapshot.matches(v), hasTag: (tag) => snapshot.hasTag(tag) };
}

export class NaiveSystem {
  constructor({ model, params }) {
    const { actors, network = { order: 'fifo' }, budgets = {} } = model.system(params);
    this.specs = Object.fromEntries(Object.entries(actors).map(([id, a]) => [id, a.machine ? a : { machine: a }]));
    this.ids = Object.keys(actors);
    this.network = network;
    this.lasting = network.order === 'unordered' && network.duplicate === true;
    const faults = ['drop', 'duplicate', 'partition'].filter((name) => typeof network[name] === 'number');
    const left = { ...budgets, ...Object.fromEntries(faults.map((name) => [`network.${name}`, network[name]])) };
    const world = { actors: {}, mail: [], down: [], seen: {}, left, signals: [] };
    const starts = this.ids.map((id) => initialTransition(this.specs[id].machine, this.specs[id].input));
    for (const [at, id] of this.ids.entries()) world.actors[id] = starts[at][0];
    for (const [at, id] of this.ids.entries()) this.carryOut(world, id, starts[at][1], []);
    this.initial = world;
  }

  key({ actors, mail, down, seen, left }) {
    const locals = Object.values(actors).map(({ value, context, status }) => [value, context, status]);
    const link = ({ from, to }) => `${from} ${to}`;
    const letters =
      this.network.order === 'unordered'
        ? mail.map(json).sort()
        : mail.toSorted((a, b) => link(a).localeCompare(link(b))).map(json);
    return json([locals, this.lasting ? [...new Set(letters)] : letters, down.toSorted(), seen, left]);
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
    const effects = actions.filter(({ type }) => type === 'xstate.emit').map(({ params }) => params.event);
    return effects.every((effect) => {
      if (effect.type === 'weft.call')
        return this.handle(world, effect.to, effect.event, [id, ...callers], true) === 'done';
      if (effect.type === 'weft.reply')
        return this.handle(world, callers[0], effect.event, callers.slice(1)) !== 'blocked';
      if (effect.type === 'weft.send') this.post(world, id, effect);
      else if (effect.type === 'weft.loseInbox') this.lose(world, ({ to }) => to === id);
      else world.signals.push(effect.name ?? effect.type);
      return true;
    });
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
    const lost = (letter) => (this.network.resend ? [{ ...letter, lost: true }] : []);
    world.mail = world.mail.flatMap((letter) => (chosen(letter) ? lost(letter) : [letter]));
  }

  arrive(world, letter, keep) {
    const { from, to, message, past } = letter;
    const early = world.mail.some(
      (other) => other !== letter && other.to === to && other.from !== from && past?.includes(other.name),
    );
    if (early || world.down.includes(`${from}>${to}`)) return false;
    if (!keep) world.mail = world.mail.filter((other) => other !== letter);
    if (past) world.seen[to] = [...new Set([...(world.seen[to] ?? []), ...past])].sort();
    return this.handle(world, to, message, [], true) !== 'blocked';
  }

  *candidates(world) {
    const { network, lasting } = this;
    for (const [id, { choices = {} }] of Object.entries(this.specs)) {
      for (const [type, choice] of Object.entries(choices).filter(([, given]) => given)) {
        const { role = 'progress', budget, options = () => [{}] } = choice;
        const charted = world.actors[id]._nodes.some((node) => node.transitions.has(type) || node.transitions.has('*'));
        if (world.left[budget] === 0 || !charted) continue;
        for (const data of options(viewOf(id, world.actors[id]))) {
          yield [role, `${id} ${type}`, budget, (next) => this.handle(next, id, { ...data, type }, []) === 'done'];
        }
      }
    }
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
      const chosen = (other) => other === letter || (lasting && json(other) === json(letter));
      if (letter.lost) {
        const restore = (next) =>
          Object.assign(next, { mail: next.mail.map((l) => (chosen(l) ? { ...l, lost: false } : l)) });
        yield ['progress', `resend ${json(letter)}`, undefined, restore];
        continue;
      }
      yield ['progress', `deliver ${json(letter)}`, undefined, (next) => this.arrive(next, letter, lasting)];
      if (!lasting) yield fault('duplicate', (next) => this.arrive(next, letter, true));
      yield fault('drop', (next) => this.lose(next, chosen) ?? true);
    }
    for (const link of world.down) {
      yield ['progress', `heal ${link}`, undefined, (next) => next.down.splice(next.down.indexOf(link), 1)];
    }
  }

  *successors(world) {
    for (const [role, duty, budget, act] of this.candidates(world)) {
      if (role === 'off' || world.left[budget] === 0) continue;
      const { actors, mail, down, seen, left } = world;
      const next = {
        actors: { ...actors },
        mail: [...mail],
        down: [...down],
        seen: { ...seen },
        left: { ...left },
        signals: [],
      };
      if (budget) next.left[budget]--;
      if (act(next)) yield { role, duty, next };
    }
  }
}

/** Every state, with its edges, in breadth-first order. `complete` is false if there are more than `limit`. */
export function naiveSearch(configuration, limit = Number.POSITIVE_INFINITY) {
  const system = new NaiveSystem(configuration);
  const nodes = new Map([[system.key(system.initial), { world: system.initial, edges: [] }]]);
  const signals = new Set(system.initial.signals);
  for (const node of nodes.values()) {
    if (nodes.size > limit) return { system, nodes: [...nodes.values()], signals, complete: false };
    for (const { role, duty, next } of system.successors(node.world)) {
      const key = system.key(next);
      if (!nodes.has(key)) nodes.set(key, { world: next, edges: [] });
      for (const name of next.signals) signals.add(name);
      if (nodes.get(key) !== node) node.edges.push({ role, duty, to: nodes.get(key) });
    }
  }
  return { system, nodes: [...nodes.values()], signals, complete: true };
}
