import { Token } from '../../kernel/codec.ts';
import { ModelError } from '../../model/errors.ts';

/** The step under way. References hold no state, and ask this. */
export interface Directory {
  readonly system: unknown;
  memberOf(ref: Ref): { readonly phase: number; readonly snapshot: unknown; start(): void; init(): void } | undefined;
}

/** xstate's ProcessingStatus. */
export const NOT_STARTED = 0;
export const RUNNING = 1;
export const STOPPED = 2;

export const current: { directory: Directory | undefined } = { directory: undefined };

const roots = new Map<string, Ref>();

/** Stands for an actor wherever xstate wants a reference. There is one object for each actor, so `===` works. */
export class Ref extends Token {
  readonly id: string;
  readonly _parent: Ref | undefined;
  /** Tells it from earlier children of the same id, to which somebody still has a reference. */
  readonly generation: number;
  private readonly children: Map<string, Ref> = new Map();

  private constructor(id: string, parent: Ref | undefined, generation: number) {
    super();
    this.id = id;
    this._parent = parent;
    this.generation = generation;
  }

  static of(id: string, parent?: Ref, generation = 0): Ref {
    const [siblings, key] = [parent?.children ?? roots, `${generation} ${id}`];
    const ref = siblings.get(key) ?? new Ref(id, parent, generation);
    siblings.set(key, ref);
    return ref;
  }

  /** The actor of the system in which it runs. */
  get root(): Ref {
    return this._parent?.root ?? this;
  }

  /** The ids that lead to it from its root. */
  get address(): string {
    const own = this.generation > 0 ? `${this.id}#${this.generation}` : this.id;
    return this._parent?._parent ? `${this._parent.address}/${own}` : own;
  }

  get sessionId(): string {
    return this._parent ? `${this.root.id}/${this.address}` : this.id;
  }

  /** Whether it is `other`, or descends from it. */
  isWithin(other: Ref): boolean {
    return this === other || this._parent?.isWithin(other) === true;
  }

  get system(): unknown {
    return current.directory?.system;
  }

  get _processingStatus(): number {
    return current.directory?.memberOf(this)?.phase ?? STOPPED;
  }

  get _snapshot(): unknown {
    return this.getSnapshot();
  }

  _initState(): void {
    current.directory?.memberOf(this)?.init();
  }

  start(): void {
    current.directory?.memberOf(this)?.start();
  }

  send(): never {
    throw new ModelError(`send() on the reference to "${this.id}" is not supported. Use the sendTo action.`);
  }

  getSnapshot(): unknown {
    const member = current.directory?.memberOf(this);
    if (member) return member.snapshot;
    throw new ModelError(
      `getSnapshot() on "${this.id}" is not supported: only a machine can call it, on itself or on a live relative. ` +
        'A property finds a child in "children".',
    );
  }

  override renamed(rename: (id: string) => string): Ref {
    return Ref.of(rename(this.id), this._parent?.renamed(rename), this.generation);
  }

  toJSON(): unknown {
    return { $ref: this.sessionId };
  }
}
