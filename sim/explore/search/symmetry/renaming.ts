import { type Fields, mapLeaves, speciesOf, Token } from '../../../kernel/codec.ts';
import type { Renaming } from '../../../kernel/outputs.ts';
import { purely } from '../../../kernel/purity.ts';
import type { State } from '../../../kernel/slots.ts';
import { actorAt, likeSlot } from '../../../kernel/slots.ts';
import type { System } from '../../../kernel/system.ts';
import { Ints } from '../../../kernel/tables.ts';

/** The exchange of two actors: of their slots, and of their ids wherever a string or a key spells one. */
export class Swap implements Renaming {
  readonly names: string;
  private readonly system: System;
  private readonly first: number;
  private readonly second: number;
  /** For each slot, each local state's image + 1. */
  private readonly images: Ints[] = [];

  constructor(system: System, first: number, second: number) {
    this.system = system;
    this.first = first;
    this.second = second;
    this.names = `${system.ids[first]} and ${system.ids[second]}`;
  }

  slot(slot: number): number {
    const actor = actorAt(slot);
    if (actor === this.first) return likeSlot(slot, this.second);
    return actor === this.second ? likeSlot(slot, this.first) : slot;
  }

  /** A record whose keys are only exchanged among themselves keeps their order, so that no new representation is made up. */
  value<TValue>(value: TValue): TValue {
    return mapLeaves(
      value,
      (leaf) => (typeof leaf === 'string' ? this.id(leaf) : leaf instanceof Token ? leaf.renamed(this.id) : leaf),
      (mapped) => {
        const keys = Array.isArray(mapped) || speciesOf(mapped) ? [] : Object.keys(mapped);
        if (keys.every((key) => this.id(key) === key)) return mapped;
        return Object.fromEntries(this.order(keys).map((key) => [key, (mapped as Fields)[this.id(key)]]));
      },
    );
  }

  event(eventId: number): number {
    const { events, values, representations } = this.system;
    const [event, representation] = events.at(eventId);
    const image = values.intern(this.value(event), 'An event');
    const renamed = representation && representations.reordered(representation, (keys) => this.order(keys));
    if (!representation || !events.wasSent(eventId)) return events.idOf(image, renamed);
    events.noteSent(image, renamed);
    return events.representationsOf(image)[0];
  }

  private readonly id = (text: string): string => {
    const [first, second] = [this.system.ids[this.first], this.system.ids[this.second]];
    return text === first ? second : text === second ? first : text;
  };

  private order(keys: readonly string[]): readonly string[] {
    return keys.every((key) => keys.includes(this.id(key))) ? keys : keys.map(this.id);
  }

  /** The image of a local state, as one of the component in `this.slot(slot)`. */
  local(slot: number, local: number): number {
    this.images[slot] ??= new Ints();
    const known = this.images[slot].get(local);
    if (known > 0) return known - 1;
    if (local === this.system.components[slot].unstarted) return this.system.components[this.slot(slot)].unstarted;
    const [from, to] = [this.system.components[slot], this.system.components[this.slot(slot)]];
    const { control, hidden, context: original } = from.locals[local];
    const renamed = this.value(original);
    const context = purely(
      () => `The canonical() of ${to.id}`,
      () => to.behaviour.canonical?.(renamed) ?? renamed,
    );
    const image = to.numberOf({ control, context, hidden: this.value(hidden) });
    this.images[slot].set(local, image + 1);
    return image;
  }

  state(state: State): State {
    const image = state.slice();
    for (let slot = 0; slot < this.system.components.length; slot++)
      image[this.slot(slot)] = this.local(slot, state[slot]);
    return image;
  }
}
