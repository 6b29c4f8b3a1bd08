import { ModelError } from '../model/errors.ts';
import { hasParts, isKeyed, partsOf, rebuild, speciesOf, walk } from './codec.ts';
import type { Values } from './values.ts';

/** A model's own cache hands out equal objects without end. Beyond this many, they count as fresh ones. */
const MAX_EQUAL_CONSTANTS = 32;

/** What one object of a value is, beyond being equal to others. */
export interface Trait {
  /** It is this constant: an object that the model's code holds, and hands out each time. */
  readonly constant?: number;
  /** It is the same object as this earlier one of the value. */
  readonly again?: number;
  /** It is the part of the actor's own state at this path. */
  readonly held?: readonly number[];
  /** It is sent, and is not new: whether the receiver already has that very object depends on the transport. */
  readonly old?: true;
  /** A record's keys, if they are not sorted. */
  readonly keys?: readonly string[];
  /** A record without a prototype. */
  readonly bare?: true;
}

/** A trait for each object of a value, in the order of `partsOf`. Interned, so equal forms are identical. */
export type Form = readonly Trait[];

const NO_TRAIT: Trait = {};

/** The objects of a value, each with its path: an index into `partsOf` for each level. */
export function pathsIn(value: unknown, path: number[] = [], paths = new Map<object, number[]>()): typeof paths {
  if (!hasParts(value) || paths.has(value)) return paths;
  paths.set(value, path);
  for (const [index, part] of partsOf(value).entries()) if (hasParts(part)) pathsIn(part, [...path, index], paths);
  return paths;
}

function ownTrait(value: object): Trait {
  if (Array.isArray(value) || speciesOf(value)) return NO_TRAIT;
  const keys = Object.keys(value);
  const unseen = Object.getOwnPropertyNames(value).find(
    (_, index, all) => all.length > keys.length && all[index] !== keys[index],
  );
  if (unseen) throw new ModelError(`A context or an event cannot be keyed: its field "${unseen}" is not enumerable.`);
  const order = keys.every((key, index) => index === 0 || keys[index - 1] < key) ? NO_TRAIT : { keys };
  return Object.getPrototypeOf(value) === null ? { ...order, bare: true } : order;
}

export function freeze(value: object): void {
  if (!ArrayBuffer.isView(value) && !isKeyed(value)) Object.freeze(value);
}

/**
 * JavaScript can tell equal values apart: by the order of their keys, and by which of their objects are the same
 * object. That is a value's form. A value and its form say all that a model's code can find out about it.
 */
export class Forms {
  private readonly values: Values;
  private readonly constants: object[] = [];
  private readonly numbers: Map<object, number> = new Map();
  private readonly equalConstants: Map<unknown, number> = new Map();

  constructor(values: Values) {
    this.values = values;
  }

  /** An object that two runs of the same code both return, and that neither was given, is a constant. */
  learn(first: unknown, second: unknown, given: ReadonlySet<object> | ReadonlyMap<object, unknown>): void {
    const isNew = (found: object): boolean => hasParts(found) && !given.has(found) && !this.numbers.has(found);
    const made = walk(first, isNew);
    walk(second, (found) => {
      if (!isNew(found)) return false;
      if (made.has(found)) this.addConstant(found);
      return true;
    });
  }

  /**
   * Freezes `roots`, and gives their form. Each root counts as new: xstate copies a context, and Weft an event.
   * `outside` may know an object from elsewhere.
   */
  of(roots: readonly unknown[], outside?: (found: object) => Trait | undefined): Form {
    const traits: Trait[] = [];
    const seen = new Map<object, number>();
    const visit = (value: unknown, isRoot: boolean): void => {
      if (!hasParts(value)) return;
      const [constant, again] = isRoot ? [] : [this.numbers.get(value), seen.get(value)];
      const known = isRoot ? undefined : outside?.(value);
      if (constant !== undefined) traits.push({ constant });
      else if (again !== undefined) traits.push({ again });
      else if (known?.held) traits.push(known);
      else {
        seen.set(value, traits.push({ ...ownTrait(value), ...known }) - 1);
        freeze(value);
        for (const part of partsOf(value)) visit(part, false);
      }
    };
    for (const root of roots) visit(root, true);
    return this.values.intern(traits, 'A form');
  }

  /** A frozen value of this form that equals `interned`. `outside` may give the object that a trait stands for. */
  build<TValue>(interned: TValue, form: Form, outside?: (trait: Trait, part: object) => unknown): TValue {
    const built: unknown[] = [];
    const build = (value: unknown): unknown => {
      if (!hasParts(value)) return value;
      const at = built.push(undefined) - 1;
      const trait = form[at] ?? NO_TRAIT;
      if (trait.again !== undefined) return this.ifEqual(built[trait.again], value);
      if (trait.constant !== undefined) return this.ifEqual(this.constants[trait.constant], value);
      if (trait.held) return this.ifEqual(outside?.(trait, value), value);
      // Under symmetry, a form may be that of the value before a renaming.
      const keys = trait.keys?.every((key) => Object.hasOwn(value, key)) ? trait.keys : undefined;
      const copy = rebuild(value, partsOf(value).map(build), keys);
      if (trait.bare) Object.setPrototypeOf(copy, null);
      freeze(copy);
      built[at] = (trait.old && outside?.(trait, value)) || copy;
      return built[at];
    };
    return build(interned) as TValue;
  }

  /** The form without its key orders. */
  blind(form: Form): Form {
    return this.values.intern(
      form.map(({ keys: _, ...rest }) => rest),
      'A form',
    );
  }

  /** Whether it is one of the model's constants. */
  isConstant(value: object): boolean {
    return this.numbers.has(value);
  }

  private ifEqual(candidate: unknown, interned: object): unknown {
    return this.values.intern(candidate, 'An event') === interned ? candidate : interned;
  }

  private addConstant(constant: object): void {
    const value = this.values.intern(constant, 'A context or an event');
    const count = this.equalConstants.get(value) ?? 0;
    if (count === MAX_EQUAL_CONSTANTS) return;
    this.equalConstants.set(value, count + 1);
    this.numbers.set(constant, this.constants.push(constant) - 1);
    freeze(constant);
  }
}
