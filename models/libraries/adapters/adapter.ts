import { WeftError } from '../../../sim/index.ts';

/** Offsets count UTF-16 units, as JavaScript strings do, and never split a character. `to` is exclusive. */
export type Edit =
  | { readonly kind: 'insert'; readonly at: number; readonly text: string }
  | { readonly kind: 'delete'; readonly from: number; readonly to: number }
  | { readonly kind: 'mark' | 'unmark'; readonly from: number; readonly to: number; readonly mark: MarkType };

/** Whether text typed at the end of a mark joins it, in libraries that let one choose. In Yjs it always does. */
export const EXPAND = { bold: 'after', link: 'none' } as const;

export type MarkType = keyof typeof EXPAND;

/** A run of text, and the names of the marks on it. */
export interface Span {
  readonly text: string;
  readonly marks: readonly string[];
}

export type Data = number | readonly Data[] | { readonly [key: string]: Data };

/** `path` leads from the root map to a map, for `set` and `unset`, or to a list. A `value` is a number, `{}` or `[]`. */
export type DataEdit = { readonly path: readonly (string | number)[] } & (
  | { readonly kind: 'set'; readonly key: string; readonly value: Data }
  | { readonly kind: 'unset'; readonly key: string }
  | { readonly kind: 'add'; readonly index: number; readonly value: Data }
  | { readonly kind: 'remove'; readonly index: number }
);

/** A rich-text CRDT. The same calls in the same order must give the same results: fix peer ids and times. */
export interface Adapter<TDocument> {
  /** `peer` is a small positive integer. A twin gets `compacts: false`, and must keep its whole history. */
  create(options: { peer: number; compacts: boolean }): TDocument;
  /** Changes the document in place, and exports that change as an update. */
  edit(document: TDocument, edit: Edit): Uint8Array;
  /** Imports an update, in the order that `delivery` sets, and perhaps twice. Returns an update if importing made a change of its own. */
  receive(document: TDocument, update: Uint8Array): Uint8Array | undefined;
  /** Returns a new document or the same. Every update outside `settled`, now or later, has seen all of `settled`. */
  compact(document: TDocument, settled: readonly Uint8Array[]): TDocument;
  /** Where the spans break, and the order of their marks, do not matter. */
  read(document: TDocument): readonly Span[];
  /** How much history the document keeps, in any unit. Compaction has worked once this is below the twin's. */
  size(document: TDocument): number;
  /** With `load`, a replica restarts from its own bytes after a crash, and joins from a peer's. */
  save?(document: TDocument): Uint8Array;
  load?(saved: Uint8Array, options: { peer: number; compacts: boolean }): TDocument;
  /** Whether `receive` was right to throw this. The update is then put aside until it is taken. */
  mayReject?(error: unknown, update: Uint8Array): boolean;
  /** With `readData`, the nested maps and lists beside the text. */
  editData?(document: TDocument, edit: DataEdit): Uint8Array;
  /** The root map. The order of keys does not matter. */
  readData?(document: TDocument): Data;
  /** Releases memory that the garbage collector cannot see. */
  free?(document: TDocument): void;
}

/** Libraries record a removed mark as `null` or `false`. */
export function marksIn(attributes: Readonly<Record<string, unknown>> = {}): string[] {
  return Object.keys(attributes).filter((name) => attributes[name]);
}

/** Any version of a library may be installed. A call that it lacks must not pass for a bug that Weft has found. */
export function requireApi(name: string, library: object, paths: readonly string[]): void {
  const at = (path: string): unknown => path.split('.').reduce<unknown>((owner, key) => Object(owner)[key], library);
  const missing = paths.filter((path) => typeof at(path) !== 'function');
  if (missing.length > 0)
    throw new WeftError(`The installed ${name} does not fit Weft's adapter: it lacks ${missing.join(', ')}.`);
}
