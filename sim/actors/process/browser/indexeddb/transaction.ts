// The life of a transaction in its tab. It is active in the task that made it and while it fires a request's event, each
// with its microtasks. It carries out one request a step, and commits by itself once it is inactive and has none left.
import * as fake from 'fake-indexeddb';
import { type ObjectStore, type TransactionEvent, transactionChannel } from '../../../../devices/origin/scheduling.ts';
import { wordNames } from '../../../../devices/wording.ts';
import type { Waiting } from '../../runtime/port.ts';
import { running } from '../../runtime/running.ts';
import { declare, fire, Target } from '../events.ts';
import { load, type RawDatabase, type RawStore, storeHandle, stringList, summary, unload } from './engine.ts';
import { abortError, IDBRequest, settled } from './request.ts';

interface Job {
  operation(): unknown;
  /** Building an index has none. */
  readonly request?: IDBRequest;
}

/** What a transaction needs of its `IDBDatabase`. */
interface Connection extends Target {
  readonly name: string;
  readonly version: number;
  readonly _rawDatabase: RawDatabase;
  _finish(transaction: IDBTransaction, announce: () => void): void;
}

const invalidState = (state: string): DOMException =>
  new DOMException(`The transaction is ${state}.`, 'InvalidStateError');

export class IDBTransaction extends Target {
  readonly db: Connection;
  readonly mode: IDBTransactionMode;
  readonly durability: IDBTransactionDurability;
  objectStoreNames: DOMStringList;
  error: DOMException | null = null;
  _state: 'active' | 'inactive' | 'committing' | 'finished' = 'active';
  _scope: Set<string>;
  readonly _rollbackLog: (() => void)[] = [];
  readonly _objectStoresCache: Map<string, IDBObjectStore> = new Map();
  readonly _createdIndexes: Set<object> = new Set();
  readonly _createdObjectStores: Set<object> = new Set();
  readonly #key: { readonly name: string; readonly id: number };
  readonly #waiting: Waiting;
  readonly #jobs: Job[] = [];
  /** The stores as it got them. */
  #found: readonly ObjectStore[] = [];

  constructor(
    db: Connection,
    id: number,
    scope: Iterable<string>,
    mode: IDBTransactionMode,
    durability: IDBTransactionDurability,
  ) {
    super();
    const { port, loop } = running();
    [this.db, this.mode, this.durability, this._scope] = [db, mode, durability, new Set(scope)];
    this.objectStoreNames = stringList(this._scope);
    this.#key = { name: db.name, id };
    this.#waiting = port.listen<TransactionEvent>(transactionChannel(id), (event) => this.#hear(event));
    if (mode === 'versionchange') return;
    loop.afterMicrotasks(() => {
      if (this._state === 'active') this._state = this.#jobs.length > 0 ? 'inactive' : 'committing';
    });
    port.tellInOrder({ call: 'transaction', ...this.#key, scope: [...this._scope].sort(), mode }, this.#waiting);
  }

  objectStore(given: unknown): IDBObjectStore {
    const name = `${given}`;
    if (this._state === 'finished') throw invalidState(this._state);
    const raw = this.db._rawDatabase.rawObjectStores.get(name);
    if (!raw || !this._scope.has(name))
      throw new DOMException(`The object store "${name}" is not in the transaction's scope.`, 'NotFoundError');
    if (!this._objectStoresCache.has(name)) this._objectStoresCache.set(name, storeHandle(this, raw));
    return this._objectStoresCache.get(name) as IDBObjectStore;
  }

  commit(): void {
    if (this._state !== 'active') throw invalidState(this._state);
    this._state = 'committing';
  }

  abort(): void {
    if (this._state === 'committing' || this._state === 'finished') throw invalidState(this._state);
    this.#abort(null);
  }

  /** A cursor comes with a request of fake-indexeddb's at first, and from then on with the one that this gives it. */
  _execRequestAsync({
    operation,
    source,
    request: given,
  }: Omit<Job, 'request'> & { source: object | null; request?: object }): unknown {
    const isNew = source && !(given instanceof IDBRequest);
    const request = isNew
      ? Object.assign(new IDBRequest(), { source, transaction: this })
      : (given as IDBRequest | undefined);
    this.#jobs.push({ operation, request });
    return request;
  }

  /** A new index has met records that break its constraint. */
  _abort(name: string): void {
    this.#abort(new DOMException('An index could not be built.', name));
  }

  /** Starts an upgrade, which is active while `announce` runs. That gives whether a listener has thrown. */
  _upgrade(stores: readonly ObjectStore[], announce: () => boolean): void {
    this.#start(stores);
    this.#whileActive(announce);
    this.#goOn();
  }

  #start(stores: readonly ObjectStore[]): void {
    this.#found = stores;
    load(this.db._rawDatabase, stores);
  }

  #hear(event: TransactionEvent): void {
    if (event.type === 'over') this.#finish();
    if (this._state === 'finished') return;
    if (event.type === 'started') this.#start(event.stores);
    const job = this.#jobs.shift();
    if (job?.request) this.#carryOut(job, job.request);
    else job?.operation();
    this.#goOn();
  }

  #carryOut({ operation }: Job, request: IDBRequest): void {
    let [result, error]: [unknown, DOMException | null] = [undefined, null];
    try {
      result = operation();
    } catch (thrown) {
      if (!(thrown instanceof DOMException)) throw thrown;
      error = thrown;
    }
    if (result instanceof fake.IDBCursor) Object.assign(result, { _request: request });
    const isCommitting = this._state === 'committing';
    const event = settled(request, result, error);
    this.#whileActive(() => fire(event, request, this, this.db));
    if (error && (isCommitting || !event.defaultPrevented)) this.#abort(error);
  }

  #whileActive(announce: () => boolean): void {
    if (this._state === 'inactive') this._state = 'active';
    const hasThrown = announce();
    if (this._state !== 'active') return;
    this._state = 'inactive';
    if (hasThrown) this.#abort(abortError());
  }

  #goOn(): void {
    if (this._state === 'finished') return;
    const { port } = running();
    if (this.#jobs.length > 0) {
      const says = `gets the next result of its transaction on ${wordNames([...this._scope])}`;
      port.tell(
        { call: 'queueTask', channel: transactionChannel(this.#key.id), value: { type: 'next' }, says },
        this.#waiting,
      );
      return;
    }
    this._state = 'committing';
    if (this.mode === 'readonly') port.tell({ call: 'endTransaction', ...this.#key, isAborted: false }, this.#waiting);
    else this.#commit();
  }

  #commit(): void {
    const { name, version, _rawDatabase: raw } = this.db;
    const stores = [...this._scope]
      .flatMap((one) => raw.rawObjectStores.get(one) ?? [])
      .map((store: RawStore) => unload(store));
    const what =
      this.mode === 'versionchange'
        ? { version, summary: `version ${version} of ${name}` }
        : { summary: summary(this.#found, stores) };
    running().port.ask(
      { call: 'commit', ...this.#key, stores, isStrict: this.durability === 'strict', ...what },
      ({ error }) => {
        if (!error) this.#finish();
        else
          this.#abort(
            new DOMException('The commit failed.', error.code === 'ENOSPC' ? 'QuotaExceededError' : 'UnknownError'),
          );
      },
    );
  }

  #abort(error: DOMException | null): void {
    if (this._state === 'finished') return;
    // The next transaction loads its records afresh, but an upgrade has also changed the names that the program sees.
    if (this.mode === 'versionchange') for (const undo of this._rollbackLog.toReversed()) undo();
    [this._state, this.error] = ['finished', error];
    running().port.tell({ call: 'endTransaction', ...this.#key, isAborted: true }, this.#waiting);
  }

  #finish(): void {
    const { port } = running();
    const isAborted = this._state === 'finished';
    this._state = 'finished';
    port.cancel(this.#waiting);
    for (const { request } of this.#jobs)
      if (request) fire(settled(request, undefined, abortError()), request, this, this.db);
    this.db._finish(this, () =>
      fire(new Event(isAborted ? 'abort' : 'complete', { bubbles: isAborted }), this, this.db),
    );
    port.tell({ call: 'heardTransactionEnd', ...this.#key });
  }
}

declare(IDBTransaction, 'complete abort error');
