import { fromUint8Array, toUint8Array } from 'js-base64';
import QuickLRU from 'quick-lru';
import { trusted } from '../../sim/index.ts';
import type { Adapter, Edit, Span } from './adapters/adapter.ts';
import { normalise } from './reads.ts';

/** A library's bytes, in base64. */
export type Update = string;

/** One call on a document. */
export type Entry = { readonly edit: Edit } | { readonly receive: Update } | { readonly compact: readonly Update[] };

/** A document as plain data: how to rebuild it, and what it then shows. */
export interface Copy {
  readonly peer: number;
  readonly compacts: boolean;
  readonly history: readonly Entry[];
  readonly read: readonly Span[];
  readonly size: number;
  /** What the library threw at the last entry. Such a copy takes no more. */
  readonly failure: string | null;
}

type Outcome = Pick<Copy, 'read' | 'size' | 'failure'> & { readonly update: Update | null };

export interface CacheSizes {
  readonly documents: number;
  readonly outcomes: number;
}

export const emptyCopy = (peer: number, compacts: boolean): Copy => ({
  peer,
  compacts,
  history: [],
  read: [],
  size: 0,
  failure: null,
});

// The engine reorders an object's keys, so the key of an edit sorts them.
const keyOf = ({ peer, compacts, history }: Copy): string =>
  JSON.stringify([
    peer,
    compacts,
    history.map((entry) => ('edit' in entry ? Object.entries(entry.edit).sort() : entry)),
  ]);

/**
 * Runs a library on copies. A live document moves on with the history that it stands for, and a history that branches
 * is rebuilt from its start. Documents are never cloned: a clone is a save and a load, which is what is being tested.
 */
export class Documents<TDocument = unknown> {
  readonly #adapter: Adapter<TDocument>;
  readonly #live: QuickLRU<string, TDocument>;
  readonly #outcomes: QuickLRU<string, Outcome>;

  constructor(adapter: Adapter<TDocument>, sizes: CacheSizes = { documents: 64, outcomes: 10_000 }) {
    this.#adapter = adapter;
    this.#live = new QuickLRU({ maxSize: sizes.documents, onEviction: (_, document) => adapter.free?.(document) });
    this.#outcomes = new QuickLRU({ maxSize: sizes.outcomes });
  }

  /** The copy after one more entry, and the update that its peers need, if any. */
  apply(copy: Copy, entry: Entry): { copy: Copy; update: Update | null } {
    if (copy.failure !== null) return { copy, update: null };
    const next = { ...copy, history: [...copy.history, entry] };
    const key = keyOf(next);
    const outcome = this.#outcomes.get(key) ?? trusted(() => this.#run(copy, entry, key));
    this.#outcomes.set(key, outcome);
    const { update, ...shown } = outcome;
    return { copy: { ...next, ...shown }, update };
  }

  #run(copy: Copy, entry: Entry, nextKey: string): Outcome {
    const held = this.#take(copy);
    try {
      const bytes = this.#call(held, entry);
      const shown = this.#look(held.document);
      this.#keep(nextKey, held.document);
      return { ...shown, failure: null, update: bytes ? fromUint8Array(bytes) : null };
    } catch (error) {
      this.#freeBroken(held.document);
      const failure = error instanceof Error ? error.message : String(error);
      return { read: copy.read, size: copy.size, failure, update: null };
    }
  }

  #take(copy: Copy): { document: TDocument } {
    const key = keyOf(copy);
    const cached = this.#live.peek(key);
    if (cached !== undefined) {
      this.#live.delete(key);
      return { document: cached };
    }
    const held = { document: this.#adapter.create({ peer: copy.peer, compacts: copy.compacts }) };
    for (const entry of copy.history) this.#call(held, entry);
    const { read, size } = this.#look(held.document);
    if (copy.history.length > 0 && JSON.stringify([read, size]) !== JSON.stringify([normalise(copy.read), copy.size])) {
      throw new Error('The adapter is not repeatable: the same calls gave another document. Fix peer ids and times.');
    }
    return held;
  }

  #keep(key: string, document: TDocument): void {
    if (this.#live.has(key)) this.#adapter.free?.(document);
    else this.#live.set(key, document);
  }

  #call(held: { document: TDocument }, entry: Entry): Uint8Array | undefined {
    const { document } = held;
    if ('edit' in entry) return this.#adapter.edit(document, entry.edit);
    if ('receive' in entry) return this.#adapter.receive(document, toUint8Array(entry.receive));
    held.document = this.#adapter.compact(document, entry.compact.map(toUint8Array));
    if (held.document !== document) this.#adapter.free?.(document);
    return undefined;
  }

  #look(document: TDocument): Pick<Copy, 'read' | 'size'> {
    return { read: normalise(this.#adapter.read(document)), size: this.#adapter.size(document) };
  }

  #freeBroken(document: TDocument): void {
    try {
      this.#adapter.free?.(document);
    } catch {
      // After a panic in WebAssembly the document stays borrowed. The first error is the one to report.
    }
  }
}
