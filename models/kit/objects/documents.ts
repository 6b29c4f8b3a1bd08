import QuickLRU from 'quick-lru';
import { trusted, WeftError } from '../../../sim/index.ts';
import type { Identity, ReplicatedType } from './adapter.ts';
import { decode, type Encoded, encode, type Json } from './codec.ts';
import { documentAfter } from './compacted.ts';
import { catchingPanics, type Failure } from './failure.ts';
import { fieldsOf } from './fields.ts';

/** One call on a document. `reload` is a save and a load, and `load` takes what a peer saved. */
export type DocumentCall = readonly [call: keyof typeof TASKS, data?: Encoded];

interface Shown {
  readonly read: Encoded;
  readonly size: number;
  readonly operations: readonly Encoded[];
  /** From the last entry. Such a copy takes no more. */
  readonly failure: Failure | null;
}

/** A document as plain data: how to rebuild it, and what it then shows. */
export interface Copy extends Shown, Identity<Encoded> {
  readonly history: readonly DocumentCall[];
  /** What each entry returned. */
  readonly results: readonly (Encoded | null)[];
}

interface CallResult extends Shown {
  readonly result: Encoded | null;
  readonly rejected: boolean;
}

export interface Applied {
  readonly copy: Copy;
  /** The update that its peers need, a summary, a delta, or what was saved. */
  readonly result: Encoded | null;
  /** `receive` threw, as it may. */
  readonly rejected: boolean;
}

export interface DocumentOptions {
  readonly cached?: { readonly documents: number; readonly outcomes: number };
  /** Lets a rebuild give other bytes for the same read, as a library that stamps its updates does. */
  readonly updatesVary?: boolean;
}

interface Held {
  document: unknown;
}

const TASKS = {
  edit: 'make its edit',
  receive: 'import an update',
  summary: 'say what it has',
  delta: 'make a delta',
  compact: 'compact',
  save: 'save',
  load: "load a peer's snapshot",
  reload: 'restart from what it saved',
};

/** A promise that was passed over would let every comparison pass. */
function settledValue<TValue>(method: string, value: TValue): TValue {
  const { then } = Object(value) as Partial<PromiseLike<unknown>>;
  if (typeof then !== 'function') return value;
  then.call(value, undefined, () => {});
  throw new WeftError(
    `${method} returns a promise. Export the type's methods from a file of their own, and spread them into the definition: ` +
      "...(await program(new URL('./FILE', import.meta.url)).functions()), with program from weft-testbed/programs.",
  );
}

const keyOf = ({ peer, compacts, params, history }: Copy): string => JSON.stringify([peer, compacts, params, history]);

const identityOf = ({ peer, compacts, params }: Copy): Identity => ({ peer, compacts, params: decode(params) });

/**
 * Runs a type on copies. A live document moves on with the history that it stands for, and a history that branches
 * is rebuilt from its start. Documents are never cloned: a clone is a save and a load, which is what is being tested.
 * A library may read the clock or draw an id of its own accord. A rebuilt document shows whether that changes anything.
 */
export class Documents {
  readonly type: ReplicatedType;
  readonly #updatesVary: boolean;
  readonly #live: QuickLRU<string, Held>;
  readonly #outcomes: QuickLRU<string, CallResult>;

  constructor(
    type: ReplicatedType,
    { cached = { documents: 64, outcomes: 10_000 }, updatesVary = false }: DocumentOptions = {},
  ) {
    this.type = type;
    this.#updatesVary = updatesVary;
    this.#live = new QuickLRU({ maxSize: cached.documents, onEviction: (_, { document }) => type.free?.(document) });
    this.#outcomes = new QuickLRU({ maxSize: cached.outcomes });
  }

  open(identity: Identity<Encoded>): Copy {
    const blank: Copy = { ...identity, history: [], results: [], read: '', size: 0, operations: [], failure: null };
    return trusted(() => {
      const held = this.#take(blank);
      const copy = { ...blank, ...this.#look(held, blank) };
      this.#keep(keyOf(copy), held);
      return copy;
    }, 'packages');
  }

  apply(copy: Copy, entry: DocumentCall): Applied {
    if (copy.failure !== null) return { copy, result: null, rejected: false };
    const next = { ...copy, history: [...copy.history, entry] };
    const key = keyOf(next);
    const outcome = this.#outcomes.get(key) ?? trusted(() => this.#run(copy, entry, key), 'packages');
    this.#outcomes.set(key, outcome);
    const { result, rejected, ...shown } = outcome;
    return { copy: { ...next, ...shown, results: [...copy.results, result] }, result, rejected };
  }

  /** What the document holds: its fields or, if none can be seen, what it saves. One that has failed is shown as it was. */
  inspect(failed: Copy): Json {
    const copy = failed.failure ? { ...failed, history: failed.history.slice(0, -1) } : failed;
    return trusted(() => {
      const { document } = this.#take(copy);
      const own = fieldsOf(document);
      const fields = JSON.stringify(own) === '{}' && this.type.save ? fieldsOf(this.type.save(document)) : own;
      // Saving may have changed it, so it is not kept.
      this.type.free?.(document);
      return fields;
    }, 'packages');
  }

  #run(copy: Copy, entry: DocumentCall, nextKey: string): CallResult {
    const held = this.#take(copy);
    let task = TASKS[entry[0]];
    const attempt = catchingPanics(() => {
      const returned = this.#call(held, copy, entry);
      task = 'be read';
      return { ...returned, ...this.#look(held, copy) };
    });
    if ('result' in attempt) {
      this.#keep(nextKey, held);
      return attempt.result;
    }
    // After a panic in WebAssembly the document stays borrowed. The first error is the one to report.
    catchingPanics(() => this.type.free?.(held.document));
    if (attempt.error instanceof WeftError) throw attempt.error;
    const failure = { task, message: attempt.message };
    return { read: copy.read, size: copy.size, operations: [], failure, result: null, rejected: false };
  }

  #take(copy: Copy): Held {
    const key = keyOf(copy);
    const cached = this.#live.peek(key);
    this.#live.delete(key);
    if (cached) return cached;
    const held = { document: settledValue('create', this.type.create(identityOf(copy))) };
    if (typeof held.document !== 'object' || held.document === null)
      throw new WeftError('create must return an object.');
    const results = copy.history.map((entry) => this.#call(held, copy, entry).result);
    const { read, size } = this.#look(held, copy);
    const sendsSame = this.#updatesVary || results.every((result, index) => result === copy.results[index]);
    if (copy.read !== '' && !(read === copy.read && size === copy.size && sendsSame)) {
      throw new WeftError(
        'The adapter is not repeatable: the same calls gave another document or update. ' +
          'Derive ids and times from the peer number, and share nothing between documents.',
      );
    }
    return held;
  }

  #keep(key: string, held: Held): void {
    if (this.#live.has(key)) this.type.free?.(held.document);
    else this.#live.set(key, held);
  }

  #call(held: Held, copy: Copy, [call, data]: DocumentCall): Pick<CallResult, 'result' | 'rejected'> {
    const { type } = this;
    const { document } = held;
    const given = data === undefined ? undefined : decode(data);
    const returning = (value: unknown) => ({
      result: settledValue(call, value) === undefined ? null : encode(value, `What ${call} returns`),
      rejected: false,
    });
    if (call === 'edit') return returning(type.edit(document, given));
    if (call === 'save') return returning(type.save?.(document));
    if (call === 'summary') return returning(type.summary?.(document));
    if (call === 'delta') return returning(type.delta?.(document, given) ?? undefined);
    if (call === 'receive') {
      try {
        return returning(type.receive(document, given) ?? undefined);
      } catch (error) {
        if (!(error instanceof WeftError) && settledValue('mayReject', type.mayReject?.(error, given)) === true)
          return { result: null, rejected: true };
        throw error;
      }
    }
    if (call === 'compact') {
      const sent: ReturnType<typeof returning>[] = [];
      const returned = type.compact?.(document, given as unknown[], (update) => void sent.push(returning(update)));
      if (sent.length > 1) throw new WeftError('compact may call send only once. Send its updates as one.');
      this.#replace(
        held,
        documentAfter(document as object, settledValue(call, returned), (one) => type.read(one)),
      );
      return sent[0] ?? returning(undefined);
    }
    const saved =
      call === 'reload' ? decode(encode(settledValue('save', type.save?.(document)), 'What save returns')) : given;
    const loaded = settledValue('load', type.load?.(saved, identityOf(copy)));
    if (typeof loaded !== 'object' || loaded === null) throw new WeftError('load must return the document.');
    this.#replace(held, loaded);
    return returning(undefined);
  }

  #replace(held: Held, next: unknown): void {
    const { document } = held;
    held.document = next;
    if (next !== document) this.type.free?.(document);
  }

  #look({ document }: Held, copy: Copy): Shown {
    const read = settledValue('read', this.type.read(document));
    const size = this.type.size ? settledValue('size', this.type.size(document)) : 0;
    const operations = settledValue('operations', this.type.operations(document, identityOf(copy)));
    // Each of these would make every comparison pass.
    if (read === undefined) throw new WeftError('read must return what a user sees, but returned nothing.');
    if (!Number.isFinite(size)) throw new WeftError('size must return a number.');
    if (!Array.isArray(operations)) throw new WeftError('operations must return a list.');
    return {
      read: encode(read, 'What read returns'),
      size,
      operations: [...new Set(operations.map((operation) => encode(operation, 'An operation')))],
      failure: null,
    };
  }
}
