import { unknownName } from '../model/errors.ts';
import type { ActorState, InFlight, Link, Machine, StateOf, SystemState } from '../model/state.ts';
import type { Component } from './component.ts';
import type { Mail } from './outputs.ts';
import { inboxOf, slotOfActor } from './slots.ts';

/** What it takes to read a state. */
export interface Readable {
  readonly ids: readonly string[];
  readonly components: readonly Component[];
  readonly budgetSlots: ReadonlyMap<string, number>;
  readonly limits: Int32Array;
  slotsOf(machine: object): number[];
}

/** A state vector as a model sees it. Every slot goes through `read`, so a caller can learn what a property reads. */
export class Inspection implements SystemState {
  readonly ids: readonly string[];
  readonly #system: Readable;
  readonly #read: (slot: number) => number;
  readonly #present: ((state: ActorState) => ActorState) | undefined;

  constructor(system: Readable, read: (slot: number) => number, present?: (state: ActorState) => ActorState) {
    this.#present = present;
    this.ids = system.ids;
    this.#system = system;
    this.#read = read;
  }

  actor(id: string): ActorState {
    if (!this.ids.includes(id)) throw new Error(unknownName('actor', id, this.ids));
    return this.#at(slotOfActor(this.ids.indexOf(id)));
  }

  all<TMachine extends Machine>(machine: TMachine): StateOf<TMachine>[] {
    return this.#system.slotsOf(machine).map((slot) => this.#at(slot) as StateOf<TMachine>);
  }

  one<TMachine extends Machine>(machine: TMachine): StateOf<TMachine> {
    const all = this.all(machine);
    if (all.length !== 1) throw new Error(`one() needs one actor to run "${machine.id}", but ${all.length} do.`);
    return all[0];
  }

  inFlight(): InFlight[] {
    return this.#inboxes().flatMap(({ self, queue }) =>
      queue.map(({ envelope, lost }) => ({ from: envelope.from, to: self, message: envelope.message, lost })),
    );
  }

  partitions(): Link[] {
    return this.#inboxes().flatMap(({ self, down }) => down.map((from) => ({ from, to: self })));
  }

  budgetLeft(name: string): number {
    const slot = this.#system.budgetSlots.get(name);
    if (slot === undefined) throw new Error(unknownName('budget', name, [...this.#system.budgetSlots.keys()]));
    return this.#system.limits[slot] - this.#read(slot);
  }

  #at(slot: number): ActorState {
    const state = this.#system.components[slot].stateOf(this.#read(slot));
    return this.#present?.(state) ?? state;
  }

  #inboxes(): Mail[] {
    return this.ids.map((_, actor) => this.#at(inboxOf(slotOfActor(actor))).context as Mail);
  }
}
