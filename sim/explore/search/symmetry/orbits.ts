// Picks one state to stand for all that differ by a renaming of interchangeable actors. Each actor of a group gets a
// signature that no renaming changes. The representative sorts the group by signature, and takes the least vector among
// all orders of a tie.
import { partsOf, speciesOf, Token } from '../../../kernel/codec.ts';
import { actorAt, likeSlot, type State, sameState } from '../../../kernel/slots.ts';
import type { System } from '../../../kernel/system.ts';
import { Ints } from '../../../kernel/tables.ts';
import type { Limits } from '../space/limits.ts';
import { Swap } from './renaming.ts';

function scramble(word: number): number {
  const hash = Math.imul(word ^ (word >>> 16), 0x85ebca6b) + 0x9e3779b9;
  return Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
}

function hashText(text: string): number {
  let hash = 7;
  for (let index = 0; index < text.length; index++) hash = scramble(hash + text.charCodeAt(index));
  return hash;
}

function precedes(a: State, b: State): boolean {
  const slot = a.findIndex((value, index) => value !== b[index]);
  return slot >= 0 && a[slot] < b[slot];
}

/** Picks one state out of each set of states that differ only by which interchangeable actor is which. */
export class Orbits {
  /** Each group's actors, by number. */
  readonly groups: readonly (readonly number[])[];
  /** The exchanges of neighbours in a group. Every permutation is a product of these. */
  readonly generators: readonly Swap[];
  private readonly system: System;
  private readonly limits: Limits;
  private readonly groupOf: number[];
  private readonly swaps: Swap[] = [];
  /** For each slot, by local state and actor. */
  private readonly impressions: Ints[];

  constructor(system: System, groups: readonly (readonly string[])[], limits: Limits) {
    this.system = system;
    this.limits = limits;
    this.groups = groups.map((ids) => ids.map((id) => system.ids.indexOf(id)));
    this.groupOf = system.ids.map((id) => groups.findIndex((ids) => ids.includes(id)));
    this.generators = this.groups.flatMap((group) => group.slice(1).map((actor, at) => this.swap(group[at], actor)));
    this.impressions = system.components.map(() => new Ints());
  }

  swap(first: number, second: number): Swap {
    const key = Math.min(first, second) * this.groupOf.length + Math.max(first, second);
    this.swaps[key] ??= new Swap(this.system, first, second);
    return this.swaps[key];
  }

  /** Sorts each group by signature. Where signatures tie, it takes the least state among all orders of the tie. */
  representative(original: State): State {
    if (!this.system.hasStarted(original)) return original;
    let state = original;
    const ties: Swap[] = [];
    for (const group of this.groups) {
      const signatures = group.map((actor) => this.signature(state, actor));
      for (let at = 0; at < group.length; at++) {
        let least = at;
        for (let other = at + 1; other < group.length; other++)
          if (signatures[other] < signatures[least]) least = other;
        if (least !== at) {
          state = this.swap(group[at], group[least]).state(state);
          [signatures[at], signatures[least]] = [signatures[least], signatures[at]];
        }
        if (at > 0 && signatures[at - 1] === signatures[at]) ties.push(this.swap(group[at - 1], group[at]));
      }
    }
    if (ties.every((tie) => sameState(tie.state(state), state))) return state;
    return this.orbit(state, ties).reduce((least, other) => (precedes(other, least) ? other : least));
  }

  /** The states that `swaps` reach. */
  orbit(state: State, swaps: readonly Swap[]): State[] {
    const found = new Map([[state.join(), state]]);
    for (const known of found.values()) {
      for (const swap of swaps) {
        const image = swap.state(known);
        found.set(image.join(), image);
        this.limits.tick();
      }
    }
    return [...found.values()];
  }

  /** What the state says about one actor, hashed so that no renaming changes it. */
  private signature(state: State, actor: number): number {
    let signature = 0;
    this.limits.tick();
    for (let slot = 0; slot < this.impressions.length; slot++) {
      const group = this.groupOf[actorAt(slot)];
      let viewpoint = group < 0 ? slot : ~likeSlot(slot, group);
      if (actorAt(slot) === actor) viewpoint = likeSlot(slot, this.groupOf.length);
      signature = (signature + scramble(this.impression(slot, state[slot], actor) + scramble(viewpoint))) | 0;
    }
    return signature;
  }

  private impression(slot: number, local: number, actor: number): number {
    const key = local * this.groupOf.length + actor;
    const known = this.impressions[slot];
    if (known.get(key) === 0) {
      const { value, context } = this.system.components[slot].stateOf(local);
      known.set(key, (hashText(JSON.stringify(value)) + this.blur(context, actor)) | 1);
    }
    return known.get(key);
  }

  /** Blind to order, and to the difference between any two members of a group but `actor`. */
  private blur(value: unknown, actor: number): number {
    if (typeof value !== 'object' || value === null) {
      const named = typeof value === 'string' ? this.system.ids.indexOf(value) : -1;
      if (named < 0 || this.groupOf[named] < 0) return hashText(String(value));
      return named === actor ? 1 : 2 + this.groupOf[named];
    }
    if (value instanceof Token) return 0;
    const parts = Array.isArray(value) || speciesOf(value) ? partsOf(value) : Object.entries(value);
    return scramble(parts.reduce<number>((sum, part) => (sum + scramble(this.blur(part, actor))) | 0, 0));
  }
}
