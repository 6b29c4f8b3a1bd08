// JavaScript can tell equal values apart: by the order of their keys, and by which of their objects are the same object
// (aliasing). That is a value's representation. A value and its representation are all that a model's code can find out.
import { ModelError } from '../model/errors.ts';
import { type Fields, hasParts, isKeyed, partsOf, rebuild, speciesOf } from './codec.ts';
import type { KeyOrder } from './key-orders.ts';
import { NoteStamp } from './stamps.ts';
import { MAX_DEPTH, type Name, type Values } from './values.ts';

/** A model's own cache hands out equal objects without end. Beyond this many, they count as fresh ones. */
const MAX_EQUAL_CONSTANTS = 32;

/** Node cuts small Buffers from a pool of this size, at places that differ from one run to the next. */
const POOL_BYTES = 8192;

/** From so many children on, it pays to compare an object's with those of the one before it. */
const MANY_CHILDREN = 32;

/** Something that sets one object of a value apart from a fresh object with sorted keys. */
export interface Trait {
  /** It is this constant: an object that the model's code holds, and hands out each time. */
  readonly constant?: number;
  /** It is the same object as the one at this earlier position of the value. */
  readonly again?: number;
  /** It is the object at this position of the actor's own state. */
  readonly held?: number;
  /** It is sent, and is not new: whether the receiver already has that very object depends on the transport. */
  readonly old?: true;
  /** A record's keys, if they are not sorted. */
  readonly keys?: readonly string[];
  /** A record without a prototype. */
  readonly bare?: true;
  /** Bytes that are a view of a larger buffer: where they lie in it, and what else it holds. */
  readonly within?: string;
}

/**
 * Positions and traits in turn. A position counts the objects of a value in the order of `partsOf`, depth first.
 * It is interned, so equal representations are identical.
 */
export type Representation = readonly (number | Trait)[];

/** What is worked out once for each of a model's objects, which is frozen from then on. */
export interface Known {
  /** Tells whose note it is. A constant of the model is met by every System. */
  readonly owner: symbol;
  readonly object: object;
  /** The interned value that it equals. */
  readonly value: object;
  /** Its parts that are objects, in the order of `partsOf`. */
  readonly children: readonly Known[];
  readonly height: number;
  /** Its order of keys and its prototype, if they are not the usual ones. */
  readonly layout: Trait | undefined;
  /** Objects that are met later have higher numbers. */
  readonly serial: number;
  constant: Trait | undefined;
  /** The latest walk that met it, and its position there. */
  walk: number;
  position: number;
  /** How it is shown to code that compares actors. See views.ts. */
  views: (Known | undefined)[] | undefined;
}

export function freeze(value: object): void {
  if (!ArrayBuffer.isView(value) && !isKeyed(value)) Object.freeze(value);
}

export const traitsOf = (representation: Representation): Trait[] =>
  representation.filter((entry) => typeof entry === 'object');

export class Representations {
  /** The number of objects met so far. Those with a lower `serial` than it had at some moment are older than that. */
  met = 0;
  /** The model's constants, by the number that a trait gives. */
  readonly constantList: object[] = [];
  private readonly values: Values;
  private readonly owner: symbol = Symbol('system');
  private readonly constants: Map<object, Known> = new Map();
  private readonly equalConstants: Map<object, number> = new Map();
  private readonly layouts: WeakMap<KeyOrder, Trait> = new WeakMap();
  private readonly agains: Trait[] = [];
  private readonly old: Trait;
  private walks = 0;
  /** The children of the last long list or record. Its next version mostly has the same ones, in the same places. */
  private recent: readonly Known[] = [];

  constructor(values: Values, constants: readonly object[] = []) {
    this.values = values;
    this.old = this.trait({ old: true });
    for (const constant of constants) this.numberConstant(this.know(constant, 'A constant'));
  }

  /** Freezes and interns an object. Only its parts that have not been met before take time. */
  know(object: object, what: Name): Known {
    try {
      return this.known(object) ?? this.meet(object, 0);
    } catch (error) {
      // The plain way of interning words the refusal, with the path to the part that is at fault.
      this.values.intern(object, what);
      throw error;
    }
  }

  /**
   * Whether two runs of the same code have given equal results. An object that both have returned, and that has not been
   * met before, was not given to the code: so it is one of the code's constants.
   */
  agree(first: unknown, second: unknown, depth = 0): boolean {
    if (first === second) {
      const since = this.met;
      if (hasParts(first) && !this.known(first)) this.addConstant(this.know(first, 'A constant'), since);
      return true;
    }
    if (!hasParts(first) || !hasParts(second) || depth > MAX_DEPTH) return this.isEqual(first, second);
    if (!isPlain(first) || !isPlain(second)) {
      const others = partsOf(second);
      for (const [at, part] of partsOf(first).entries()) this.agree(part, others[at], depth + 1);
      return this.isEqual(first, second);
    }
    if (Array.isArray(first) && Array.isArray(second)) {
      const agreesAt = (item: unknown, at: number): boolean =>
        (item === second[at] && item === this.recent[at]?.object) || this.agree(item, second[at], depth + 1);
      return first.length === second.length && first.every(agreesAt);
    }
    const keys = Object.keys(first);
    if (keys.length !== Object.keys(second).length) return false;
    for (let at = 0; at < keys.length; at++) {
      if (!this.agree((first as Fields)[keys[at]], (second as Fields)[keys[at]], depth + 1)) return false;
    }
    return true;
  }

  /** Each root counts as a new object, as xstate copies a context and Weft an event. `outside` may know others. */
  of(roots: readonly Known[], outside?: (part: Known) => Trait | undefined): Representation {
    const entries: (number | Trait)[] = [];
    this.walk(roots, (part, position, isRoot) => {
      const earlier = part.walk === this.walks ? this.again(part.position) : undefined;
      const identity = isRoot ? undefined : (part.constant ?? earlier ?? outside?.(part));
      if (identity) entries.push(position, identity);
      if (identity && !identity.old) return false;
      if (part.layout) entries.push(position, part.layout);
      return true;
    });
    return this.values.compose(undefined, entries) as Representation;
  }

  /** For an event that an actor sends. Its objects that were met before `since` are not new. */
  ofSent(event: Known, since: number): Representation {
    return this.of([event], ({ serial }) => (serial < since ? this.old : undefined));
  }

  /** For an event that an actor gives itself, and that may hold parts of its state. */
  ofOwn(event: Known, state: readonly Known[]): Representation {
    if (event.children.length === 0) return this.of([event]);
    const parts = this.partsIn(state);
    return this.of([event], (part) => (parts.includes(part) ? this.trait({ held: parts.indexOf(part) }) : undefined));
  }

  /** The different objects of some values, each once. */
  partsIn(roots: readonly Known[]): Known[] {
    const parts: Known[] = [];
    this.walk(roots, (part) => part.walk !== this.walks && parts.push(part) > 0);
    return parts;
  }

  /** A frozen value of this representation that equals `interned`. `outside` may give the object that a trait stands for. */
  build<TValue>(
    interned: TValue,
    representation: Representation,
    outside?: (trait: Trait, value: object) => object | undefined,
  ): TValue {
    const built: unknown[] = [];
    let next = 0;
    const build = (value: unknown): unknown => {
      if (!hasParts(value)) return value;
      const position = built.push(undefined) - 1;
      let trait: Trait = {};
      for (; representation[next] === position; next += 2) trait = { ...trait, ...(representation[next + 1] as Trait) };
      if (trait.again !== undefined) return this.ifEqual(built[trait.again], value);
      if (trait.constant !== undefined) return this.ifEqual(this.constantList[trait.constant], value);
      if (trait.held !== undefined) return this.ifEqual(outside?.(trait, value), value);
      // Under symmetry, a representation may be that of the value before a renaming.
      const keys = trait.keys?.every((key) => Object.hasOwn(value, key)) ? trait.keys : undefined;
      const copy = rebuild(value, partsOf(value).map(build), keys);
      if (trait.bare) Object.setPrototypeOf(copy, null);
      built[position] = (trait.old && outside?.(trait, value)) || copy;
      return built[position];
    };
    return this.know(build(interned) as object, 'An event').object as TValue;
  }

  /** The representation with each order of keys replaced, or left out. */
  reordered(representation: Representation, order: (keys: readonly string[]) => Trait['keys']): Representation {
    const entries: (number | Trait)[] = [];
    for (let at = 0; at < representation.length; at += 2) {
      const { keys, ...rest } = representation[at + 1] as Trait;
      const trait = keys && order(keys) ? { ...rest, keys: order(keys) } : rest;
      if (Object.keys(trait).length > 0) entries.push(representation[at], trait);
    }
    return this.values.intern(entries, 'A representation');
  }

  /** Depth first. `visit` says whether to go on into a part. */
  private walk(roots: readonly Known[], visit: (part: Known, position: number, isRoot: boolean) => boolean): void {
    const walk = ++this.walks;
    let count = 0;
    const enter = (part: Known, isRoot: boolean): void => {
      const position = count++;
      if (!visit(part, position, isRoot)) return;
      part.walk = walk;
      part.position = position;
      const { children } = part;
      for (let at = 0; at < children.length; at++) enter(children[at], false);
    };
    for (let at = 0; at < roots.length; at++) enter(roots[at], true);
  }

  private known(object: object): Known | undefined {
    const note = NoteStamp.read(object) as Known | undefined;
    return note === undefined || note.owner === this.owner ? note : this.constants.get(object);
  }

  private meet(object: object, depth: number): Known {
    const { values } = this;
    if (depth > MAX_DEPTH) throw new ModelError(`A value is nested over ${MAX_DEPTH} levels deep.`);
    values.askForKey(object);
    const species = speciesOf(object);
    const order = species || Array.isArray(object) ? undefined : values.keyOrders.of(object);
    const parts = order ? order.keySet.keys.map((key) => (object as Fields)[key]) : partsOf(object).slice();
    const children: Known[] = [];
    let height = 0;
    for (let at = 0; at < parts.length; at++) {
      const part = parts[at];
      if (hasParts(part)) {
        const same = this.recent[children.length];
        const child = same?.object === part ? same : (this.known(part) ?? this.meet(part, depth + 1));
        height = Math.max(height, child.height + 1);
        children.push(child);
        parts[at] = child.value;
      } else if (typeof part === 'function' || typeof part === 'symbol') parts[at] = values.intern(part, 'A value');
    }
    if (height > MAX_DEPTH) throw new ModelError(`A value is nested over ${MAX_DEPTH} levels deep.`);
    if (children.length >= MANY_CHILDREN) this.recent = children;
    const known: Known = {
      owner: this.owner,
      object,
      value: species ? values.intern(object, 'A value') : values.compose(order?.keySet, parts),
      children,
      height,
      layout: order ? this.layoutOf(object, order) : this.windowOf(object),
      serial: this.met++,
      constant: undefined,
      walk: 0,
      position: 0,
      views: undefined,
    };
    NoteStamp.write(object, known);
    freeze(object);
    return known;
  }

  private layoutOf(record: object, order: KeyOrder): Trait | undefined {
    const { keys, isSorted } = order;
    const all = Reflect.ownKeys(record);
    if (all.length > keys.length) {
      const unseen = String(all.find((key, at) => key !== keys[at]));
      throw new ModelError(`A context or an event cannot be keyed: its field "${unseen}" is not enumerable.`);
    }
    if (Object.getPrototypeOf(record) === null) return this.trait(isSorted ? { bare: true } : { keys, bare: true });
    if (!isSorted && !this.layouts.has(order)) this.layouts.set(order, this.trait({ keys }));
    return this.layouts.get(order);
  }

  private windowOf(bytes: object): Trait | undefined {
    if (!ArrayBuffer.isView(bytes) || bytes.byteLength === bytes.buffer.byteLength) return undefined;
    const { buffer, byteOffset } = bytes;
    const isPooled = buffer.byteLength >= POOL_BYTES;
    return this.trait({ within: isPooled ? 'pool' : `${byteOffset} ${new Uint8Array(buffer)}` });
  }

  private trait(trait: Trait): Trait {
    return this.values.intern(trait, 'A representation');
  }

  private again(position: number): Trait {
    this.agains[position] ??= this.trait({ again: position });
    return this.agains[position];
  }

  private isEqual(first: unknown, second: unknown): boolean {
    return Object.is(this.values.intern(first, 'A value'), this.values.intern(second, 'A value'));
  }

  private ifEqual(candidate: unknown, interned: object): unknown {
    return hasParts(candidate) && this.know(candidate, 'An event').value === interned ? candidate : interned;
  }

  /** Its parts are constants too, but for those that were met before `since`, and so came from a state. */
  private addConstant(known: Known, since: number): void {
    if (known.serial < since || known.constant || this.equalConstants.get(known.value) === MAX_EQUAL_CONSTANTS) return;
    this.numberConstant(known);
    for (const child of known.children) this.addConstant(child, since);
  }

  private numberConstant(known: Known): void {
    this.equalConstants.set(known.value, (this.equalConstants.get(known.value) ?? 0) + 1);
    this.constants.set(known.object, known);
    known.constant = this.trait({ constant: this.constantList.push(known.object) - 1 });
  }
}

const isPlain = (value: object): boolean =>
  !isKeyed(value) && (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype);
