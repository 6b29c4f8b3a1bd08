export interface Identity<TParams = unknown> {
  /** 1, 2 and so on. A replica that rejoins gets a new one. */
  readonly peer: number;
  /** False for a twin, which must keep its whole history. */
  readonly compacts: boolean;
  readonly params: TParams;
}

type Absent<TRecord> = { [TKey in keyof TRecord]-?: [TRecord[TKey]] extends [undefined] ? TKey : never }[keyof TRecord];

/** TypeScript gives each object in a list the others' keys, as optional, and then `'add' in op` tells nothing. */
type AsListed<TOperation> =
  TOperation extends Readonly<Record<string, unknown>> ? Omit<TOperation, Absent<TOperation>> : TOperation;

/**
 * Any mutable object as a replica. The same calls in the same order must give the same results. Operations, updates,
 * reads and saves are data: plain objects, arrays, primitives, Map, Set, Date and Uint8Array.
 */
export interface ReplicatedType<
  TDocument = unknown,
  TOperation = unknown,
  TUpdate = unknown,
  TRead = unknown,
  TSaved = unknown,
  TParams = unknown,
  TSummary = unknown,
  TDelta = TUpdate,
> {
  create(identity: Identity<TParams>): TDocument;
  /** The edits open to a user now, simplest first. */
  operations(document: TDocument, identity: Identity<TParams>): readonly TOperation[];
  /** Changes the document in place, and returns the update for its peers. If they pull, that is only listed in `settled`. */
  edit(document: TDocument, operation: AsListed<TOperation>): TUpdate;
  /** Returns an update only if receiving made a change of its own, which the peers need. */
  // biome-ignore lint/suspicious/noConfusingVoidType: most return nothing
  receive(document: TDocument, update: NoInfer<TDelta>): NoInfer<TUpdate> | undefined | void;
  /** With `delta`, it makes the replicas pull. What this one has, such as a version vector or its heads. */
  summary?(document: TDocument): TSummary;
  /** What a peer with that summary should `receive`: what it lacks, or the whole state. Nothing if it lacks nothing. */
  delta?(document: TDocument, summary: NoInfer<TSummary>): TDelta | undefined;
  /**
   * Works in place, or returns a new document. Every update outside `settled`, now or later, has seen all of it. If the
   * compaction is itself an update for the peers, give that to `send`.
   */
  compact?(document: TDocument, settled: NoInfer<TUpdate>[], send: (update: NoInfer<TUpdate>) => void): unknown;
  /** All that a user can see. Order counts, that of keys too. */
  read(document: TDocument): TRead;
  /** How much history the document keeps, in any unit. Compaction has worked once this is below the twin's. */
  size?(document: TDocument): number;
  save?(document: TDocument): TSaved;
  /** What was saved may be a peer's. */
  load?(saved: NoInfer<TSaved>, identity: Identity<TParams>): TDocument;
  /** Whether `receive` was right to throw this. The update is then put aside until it is taken. */
  mayReject?(error: unknown, update: NoInfer<TUpdate>): boolean;
  /** Releases memory that the garbage collector cannot see. */
  free?(document: TDocument): void;
}
