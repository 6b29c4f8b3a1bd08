import * as fake from 'fake-indexeddb';
import type { ObjectStore, OpeningEvent } from '../../../../devices/origin/scheduling.ts';
import { running } from '../../runtime/running.ts';
import { declare, fire, Target } from '../events.ts';
import { type Inbox, numbering } from '../link.ts';
import { type RawDatabase, rawDatabase, stringList } from './engine.ts';
import { type IDBOpenDBRequest, IDBVersionChangeEvent, settled } from './request.ts';
import { IDBTransaction } from './transaction.ts';

/** For requests to open or delete, and for transactions. */
export const nextId: () => number = numbering();

/** A connection. Its methods `transaction`, `createObjectStore` and `deleteObjectStore` are fake-indexeddb's. */
export class IDBDatabase extends Target {
  readonly name: string;
  version: number;
  objectStoreNames: DOMStringList;
  readonly _rawDatabase: RawDatabase;
  _closePending = false;
  _runningVersionchangeTransaction = false;
  readonly #id: number;
  readonly #inbox: Inbox<OpeningEvent>;
  /** The request that has opened it, until that has its answer. */
  #opening: IDBOpenDBRequest | undefined;

  static {
    declare(IDBDatabase, 'abort close error versionchange');
    for (const name of ['transaction', 'createObjectStore', 'deleteObjectStore'] as const) {
      const value = fake.IDBDatabase.prototype[name];
      Object.defineProperty(IDBDatabase.prototype, name, { value, writable: true, configurable: true });
    }
  }

  constructor(name: string, version: number, stores: readonly ObjectStore[], id: number, inbox: Inbox<OpeningEvent>) {
    super();
    [this.name, this.version, this.#id, this.#inbox] = [name, version, id, inbox];
    this._rawDatabase = rawDatabase(stores);
    this.objectStoreNames = stringList(this._rawDatabase.rawObjectStores.keys());
  }

  close(): void {
    if (this._closePending) return;
    this._closePending = true;
    this.#closeIfIdle();
  }

  _createTransaction(scope: string[], mode: IDBTransactionMode, durability: IDBTransactionDurability): IDBTransaction {
    if (this._runningVersionchangeTransaction) throw new DOMException('An upgrade is running.', 'InvalidStateError');
    const transaction = new IDBTransaction(this, nextId(), scope, mode, durability);
    this._rawDatabase.transactions.push(transaction);
    return transaction;
  }

  _upgrade(request: IDBOpenDBRequest, event: OpeningEvent & { stores: readonly ObjectStore[] }): void {
    const transaction = new IDBTransaction(
      this,
      this.#id,
      this._rawDatabase.rawObjectStores.keys(),
      'versionchange',
      'default',
    );
    this._rawDatabase.transactions.push(transaction);
    this._runningVersionchangeTransaction = true;
    this.#opening = Object.assign(request, { transaction });
    transaction._rollbackLog.push(() => {
      this.version = event.oldVersion;
      this._closePending = true;
    });
    settled(request, this);
    transaction._upgrade(event.stores, () => fire(new IDBVersionChangeEvent('upgradeneeded', event), request));
  }

  /** A transaction is over, and `announce` fires its last event. */
  _finish(transaction: IDBTransaction, announce: () => void): void {
    const { transactions } = this._rawDatabase;
    const opening = transaction.mode === 'versionchange' && this.#opening;
    if (opening) this._runningVersionchangeTransaction = false;
    announce();
    if (opening) opening.transaction = null;
    transactions.splice(transactions.indexOf(transaction), 1);
    this.#closeIfIdle();
  }

  /** The request that opened it has its answer. From here on it hears only that others want to change the version. */
  _opened(): void {
    this.#opening = undefined;
    this.#inbox.add(this.#id, (event) => {
      if (!this._closePending) fire(new IDBVersionChangeEvent('versionchange', event), this);
      running().port.tell({ call: 'heardVersionChange', name: this.name, id: this.#id });
    });
  }

  #closeIfIdle(): void {
    if (!this._closePending || this._rawDatabase.transactions.length > 0) return;
    if (!this.#opening) this.#inbox.remove(this.#id);
    this.#inbox.tell({ call: 'closeDatabase', name: this.name, id: this.#id });
  }
}
