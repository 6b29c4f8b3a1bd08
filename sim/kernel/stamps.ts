// Notes on objects that no other code can see. A WeakMap would do the same, at many times the cost in garbage collection.

class Passthrough {
  constructor(target: object) {
    // biome-ignore lint/correctness/noConstructorReturn: lets a subclass put a private field on any object
    return target;
  }
}

/** The number of an interned value. */
export class IdStamp extends Passthrough {
  readonly #id: number;

  constructor(target: object, id: number) {
    super(target);
    this.#id = id;
  }

  static read(target: object): number {
    return #id in target ? target.#id : -1;
  }
}

/** What an object that is given to be interned again and again has come to. */
export class ReuseStamp extends Passthrough {
  #interned: unknown;

  static has(target: object): target is ReuseStamp {
    return #interned in target;
  }

  static read(target: ReuseStamp): unknown {
    return target.#interned;
  }

  static write(target: ReuseStamp, interned: unknown): void {
    target.#interned = interned;
  }
}

/** Promises that nothing in a new object will ever change, so that it is walked only the first time that it is interned. */
export const reused = <TValue extends object>(value: TValue): TValue => new ReuseStamp(value) as TValue;

/** JavaScript may refuse a new private field to an object that is frozen already. */
const ofFrozen = new WeakMap<object, unknown>();

/** What is known of one of a model's own objects. */
export class NoteStamp extends Passthrough {
  #note: unknown;

  static read(target: object): unknown {
    if (#note in target) return target.#note;
    return Object.isExtensible(target) ? undefined : ofFrozen.get(target);
  }

  static write(target: object, note: unknown): void {
    if (#note in target) target.#note = note;
    else if (Object.isExtensible(target)) new NoteStamp(target).#note = note;
    else ofFrozen.set(target, note);
  }
}
