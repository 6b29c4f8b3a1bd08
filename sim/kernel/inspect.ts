import { unknownName } from '../model/errors.ts';
import type { ActorState, AnyEvent, InFlight, Link, Machine, StateOf, SystemState } from '../model/state.ts';
import type { Chart } from './behaviour.ts';
import type { Component, Shared } from './component.ts';
import type { Letter, Mail } from './outputs.ts';
import { inboxOf, slotOfActor } from './slots.ts';
import type { Views } from './views.ts';

/** What it takes to read a state. */
export interface Readable extends Shared {
  readonly ids: readonly string[];
  readonly components: readonly Component[];
  readonly actors: readonly Component[];
  readonly budgetSlots: ReadonlyMap<string, number>;
  readonly limits: Int32Array;
  readonly views: Views;
}

export type Member = ActorState & { readonly machine?: Machine };

/** A member whose machine is out of sight of whoever spreads or prints it. Hiding a field of a plain object is slow. */
export class Seen implements ActorState {
  readonly id: string;
  readonly value: ActorState['value'];
  readonly context: ActorState['context'];
  readonly status: ActorState['status'];
  matches: ActorState['matches'];
  hasTag: ActorState['hasTag'];
  readonly children: ActorState['children'];
  readonly #machine: Machine | undefined;

  constructor(state: ActorState, context: object, children: ActorState['children'], machine: Machine | undefined) {
    this.id = state.id;
    this.value = state.value;
    this.context = context;
    this.status = state.status;
    this.matches = state.matches;
    this.hasTag = state.hasTag;
    this.children = children;
    this.#machine = machine;
  }

  get machine(): Machine | undefined {
    return this.#machine;
  }
}

/** All that an inspection sees goes through this, so that a caller can learn what a property reads. */
export interface Lens {
  read(slot: number): number;
  /** The actor, and then its children. */
  family(slot: number): readonly Member[];
  message(letter: Letter): AnyEvent;
  /** Told that the ids of all actors have been read. */
  listed?(): void;
  /** Told what `all` or `one` has found. */
  found?(machine: Machine, count: number, wantsOne: boolean): void;
}

/** A machine also stands for its `provide`d variants, and for machines with its `id`. */
export function runs(actual: Machine | undefined, wanted: Machine): boolean {
  return actual?.config === wanted.config || (wanted.config.id !== undefined && actual?.config.id === wanted.config.id);
}

/** The slots of the actors that run `machine` or name it as a child; failing that, of all that might spawn it. */
export function hostsOf({ actors }: Readable, machine: Machine): number[] {
  const slotsWhere = (test: (charts: readonly Chart[]) => boolean): number[] =>
    actors.flatMap(({ behaviour: { outline } }, actor) =>
      outline && test([outline.chart, ...outline.declared]) ? [slotOfActor(actor)] : [],
    );
  const named = slotsWhere((charts) => charts.some((chart) => runs(chart.machine, machine)));
  return named.length > 0 ? named : slotsWhere(() => true);
}

/** `shown` gives a context as it is to be seen. */
export function familyOf(component: Component, local: number, shown: (context: object) => object): Member[] {
  const state = component.stateOf(local);
  const see = <TState extends { context: object }>(one: TState): TState =>
    component.behaviour.byValue ? one : { ...one, context: shown(one.context) };
  const all = state.children.map(see);
  const children = all.map((child) => ({ ...child, children: all.filter(({ id }) => id.startsWith(`${child.id}/`)) }));
  const machine = component.behaviour.outline?.chart.machine;
  return [new Seen(state, see(state).context, all, machine), ...children];
}

export function plainLens({ components, views }: Readable, read: Lens['read']): Lens {
  return {
    read,
    family: (slot) => {
      const [actor, ...children] = familyOf(components[slot], read(slot), (context) => views.of(context, 'real'));
      // A plain object, as a model's view may hand it on.
      return [Object.defineProperty({ ...actor }, 'machine', { value: actor.machine }), ...children];
    },
    message: ({ message }) => message,
  };
}

const hosts = new WeakMap<Readable, WeakMap<Machine, number[]>>();

/** A state vector as a model sees it. */
export class Inspection implements SystemState {
  readonly #system: Readable;
  readonly #lens: Lens;

  constructor(system: Readable, lens: Lens) {
    this.#system = system;
    this.#lens = lens;
  }

  get ids(): readonly string[] {
    this.#lens.listed?.();
    return this.#system.ids;
  }

  actor(id: string): ActorState {
    const { ids } = this.#system;
    const owner = ids.includes(id) ? id : ids.find((other) => String(id).startsWith(`${other}/`));
    const family = owner === undefined ? [] : this.#lens.family(slotOfActor(ids.indexOf(owner)));
    const actor = family.find((member) => member.id === id);
    if (!actor) throw new Error(unknownName('actor', id, [...ids, ...family.slice(1).map((child) => child.id)]));
    return actor;
  }

  all<TMachine extends Machine>(machine: TMachine): StateOf<TMachine>[] {
    return this.#running(machine, false);
  }

  one<TMachine extends Machine>(machine: TMachine): StateOf<TMachine> {
    const all = this.#running(machine, true);
    if (all.length !== 1) throw new Error(`one() needs one actor to run "${machine.id}", but ${all.length} do.`);
    return all[0];
  }

  inFlight(): InFlight[] {
    return this.#inboxes().flatMap(({ self, queue }) =>
      queue.map(({ envelope, lost }) => ({
        from: envelope.from,
        to: self,
        message: this.#lens.message(envelope),
        lost,
      })),
    );
  }

  partitions(): Link[] {
    return this.#inboxes().flatMap(({ self, down }) => down.map((from) => ({ from, to: self })));
  }

  budgetLeft(name: string): number {
    const slot = this.#system.budgetSlots.get(name);
    if (slot === undefined) throw new Error(unknownName('budget', name, [...this.#system.budgetSlots.keys()]));
    return this.#system.limits[slot] - this.#lens.read(slot);
  }

  #running<TMachine extends Machine>(machine: TMachine, wantsOne: boolean): StateOf<TMachine>[] {
    const known = hosts.get(this.#system) ?? new WeakMap<Machine, number[]>();
    const slots = known.get(machine) ?? hostsOf(this.#system, machine);
    hosts.set(this.#system, known.set(machine, slots));
    const all = slots.flatMap((slot) => this.#lens.family(slot).filter((member) => runs(member.machine, machine)));
    this.#lens.found?.(machine, all.length, wantsOne);
    return all as unknown as StateOf<TMachine>[];
  }

  #inboxes(): Mail[] {
    return this.#system.ids.map((_, actor) => {
      const slot = inboxOf(slotOfActor(actor));
      return this.#system.components[slot].locals[this.#lens.read(slot)].context as Mail;
    });
  }
}
