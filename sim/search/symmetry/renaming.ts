import { purely } from '../../kernel/purity.ts';
import type { State } from '../../kernel/slots.ts';
import { actorAt, likeSlot } from '../../kernel/slots.ts';
import type { System } from '../../kernel/system.ts';
import { Ints } from '../../kernel/tables.ts';

/** The exchange of two actors: of their slots, and of their ids wherever a string or a key spells one. */
export class Swap {
  readonly names: string;
  private readonly system: System;
  private readonly first: number;
  private readonly second: number;
  /** For each slot, each local state's image + 1. */
  private readonly images: Ints[];

  constructor(system: System, first: number, second: number) {
    this.system = system;
    this.first = first;
    this.second = second;
    this.names = `${system.ids[first]} and ${system.ids[second]}`;
    this.images = system.components.map(() => new Ints());
  }

  slot(slot: number): number {
    const actor = actorAt(slot);
    if (actor === this.first) return likeSlot(slot, this.second);
    return actor === this.second ? likeSlot(slot, this.first) : slot;
  }

  value<TValue>(value: TValue): TValue {
    if (typeof value === 'string') {
      const [first, second] = [this.system.ids[this.first], this.system.ids[this.second]];
      if (value === first) return second as TValue;
      return value === second ? (first as TValue) : value;
    }
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.value(item)) as TValue;
    return Object.fromEntries(Object.entries(value).map((entry) => this.value(entry))) as TValue;
  }

  event(eventId: number): number {
    const { values } = this.system;
    return values.idOf(values.intern(this.value(values.at<object>(eventId)), 'An event'));
  }

  /** The image of a local state, as one of the component in `this.slot(slot)`. */
  local(slot: number, local: number): number {
    const known = this.images[slot].get(local);
    if (known > 0) return known - 1;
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
    for (let slot = 0; slot < this.images.length; slot++) image[this.slot(slot)] = this.local(slot, state[slot]);
    return image;
  }
}
