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

/** A rich-text CRDT. The same calls in the same order must give the same results: fix peer ids and times. */
export interface Adapter<TDocument> {
  /** `peer` is a small positive integer. A twin gets `compacts: false`, and must keep its whole history. */
  create(options: { peer: number; compacts: boolean }): TDocument;
  /** Changes the document in place, and exports that change as an update. */
  edit(document: TDocument, edit: Edit): Uint8Array;
  /** Imports an update, in causal order but perhaps twice. Returns an update if importing made a change of its own. */
  receive(document: TDocument, update: Uint8Array): Uint8Array | undefined;
  /** Returns a new document or the same. Every update outside `settled`, now or later, has seen all of `settled`. */
  compact(document: TDocument, settled: readonly Uint8Array[]): TDocument;
  /** Where the spans break, and the order of their marks, do not matter. */
  read(document: TDocument): readonly Span[];
  /** How much history the document keeps, in any unit. Compaction has worked once this is below the twin's. */
  size(document: TDocument): number;
  /** Releases memory that the garbage collector cannot see. */
  free?(document: TDocument): void;
}

/** Libraries record a removed mark as `null` or `false`. */
export function marksIn(attributes: Readonly<Record<string, unknown>> = {}): string[] {
  return Object.keys(attributes).filter((name) => attributes[name]);
}
