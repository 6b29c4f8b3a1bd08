// Who may go next on one database, by the W3C's Indexed Database API 3.0: "transaction scheduling", "opening a database
// connection" and "deleting a database". Requests to open and to delete wait in one queue. One that changes the version
// tells the open connections, and waits for them to close.
import type { Posted } from '../device.ts';
import { wordNames } from '../wording.ts';
import { type Clone, wordName } from './clones.ts';

export type KeyPath = string | string[];

export interface StoredIndex {
  readonly name: string;
  readonly keyPath: KeyPath;
  readonly multiEntry: boolean;
  readonly unique: boolean;
}

export interface ObjectStore {
  readonly name: string;
  readonly keyPath: KeyPath | null;
  /** The last key that it has generated. Null if it generates none. */
  readonly lastKey: number | null;
  readonly indexes: readonly StoredIndex[];
  /** In the order of their keys. */
  readonly records: readonly (readonly [key: Clone, value: Clone])[];
}

export interface Database {
  readonly name: string;
  readonly version: number;
  readonly stores: readonly ObjectStore[];
}

/** A tab numbers its own. A connection and its upgrade have the number of the request that opened it. */
export interface Owned {
  readonly owner: string;
  readonly id: number;
}

export interface Opening extends Owned {
  /** Null deletes the database, and 0 takes the version that it has. */
  readonly version: number | null;
  readonly stage: 'queued' | 'asking' | 'blocked' | 'upgrading';
}

export interface Connection extends Owned {
  /** It has yet to hear a `versionchange` event. */
  readonly isAsked?: true;
}

export interface Transaction extends Owned {
  readonly scope: readonly string[];
  readonly mode: IDBTransactionMode;
  /** Once it is `over`, only its own tab waits for it, until that has heard so. */
  readonly stage: 'waiting' | 'running' | 'over';
}

/** All that is under way on one database. Each list is by age. */
export interface Traffic {
  readonly name: string;
  readonly queue: readonly Opening[];
  readonly connections: readonly Connection[];
  readonly transactions: readonly Transaction[];
}

/** What a tab hears on a database's channel. The stores of `opened` have no records. */
export type OpeningEvent = { readonly id: number; readonly oldVersion: number; readonly newVersion: number | null } & (
  | { readonly type: 'opened' | 'upgradeneeded'; readonly stores: readonly ObjectStore[] }
  | { readonly type: 'versionchange' | 'blocked' | 'deleted' | 'VersionError' | 'AbortError' }
);

/** What it hears on a transaction's. */
export type TransactionEvent =
  { readonly type: 'started'; readonly stores: readonly ObjectStore[] } | { readonly type: 'next' | 'over' };

export const databaseChannel = (name: string): string => `database ${name}`;
export const transactionChannel = (id: number): string => `transaction ${id}`;

export const isSame = (first: Owned, second: Owned): boolean => first.owner === second.owner && first.id === second.id;

const SAYS: Record<OpeningEvent['type'], string> = {
  opened: 'has opened',
  upgradeneeded: 'upgrades',
  versionchange: 'is asked to close',
  blocked: 'is blocked by a connection to',
  deleted: 'has deleted',
  VersionError: 'asks for too old a version of',
  AbortError: 'fails to open',
};

function holdsUp(earlier: Transaction, later: Transaction): boolean {
  if (earlier.stage === 'over' && earlier.owner !== later.owner) return false;
  if (earlier.mode === 'readonly' && later.mode === 'readonly') return false;
  return earlier.mode === 'versionchange' || earlier.scope.some((name) => later.scope.includes(name));
}

/** Starts all that can start. `database` is undefined if there is none, before or after. */
export class Scheduler {
  readonly posts: Posted[] = [];
  traffic: Traffic;
  database: Database | undefined;

  constructor(traffic: Traffic, database: Database | undefined) {
    this.traffic = traffic;
    this.database = database;
    while (this.traffic.queue.length > 0 && this.#serve(this.traffic.queue[0]));
    this.#set({ transactions: this.traffic.transactions.map((one, index) => this.#started(one, index)) });
  }

  #set(fields: Partial<Traffic>): void {
    this.traffic = { ...this.traffic, ...fields };
  }

  #started(transaction: Transaction, index: number): Transaction {
    const { owner, id, scope, mode, stage } = transaction;
    const earlier = this.traffic.transactions.slice(0, index);
    if (stage !== 'waiting' || earlier.some((other) => holdsUp(other, transaction))) return transaction;
    const stores = this.database?.stores.filter(({ name }) => scope.includes(name)) ?? [];
    const says = `starts its ${mode} transaction on ${wordNames(scope)}`;
    this.posts.push({ owner, channel: transactionChannel(id), value: { type: 'started', stores }, says });
    return { ...transaction, stage: 'running' };
  }

  /** True if the request at the head of the queue has moved on. */
  #serve(head: Opening): boolean {
    const { name, queue, connections, transactions } = this.traffic;
    const { version: oldVersion = 0, stores = [] } = this.database ?? {};
    const newVersion = head.version === 0 ? oldVersion || 1 : head.version;
    const self = { owner: head.owner, id: head.id };
    const post = ({ owner, id }: Owned, type: OpeningEvent['type'], more?: object): void => {
      const says = `${SAYS[type]} the database ${wordName(name)}`;
      this.posts.push({
        owner,
        channel: databaseChannel(name),
        value: { id, type, oldVersion, newVersion, ...more },
        says,
      });
    };
    const moveTo = (stage: Opening['stage'], fields?: Partial<Traffic>): true => {
      this.#set({ ...fields, queue: queue.with(0, { ...head, stage }) });
      return true;
    };
    const answer = (type: OpeningEvent['type']): true => {
      const isOpen = type === 'opened';
      post(head, type, isOpen ? { stores: stores.map((store) => ({ ...store, records: [] })) } : {});
      const others = connections.filter((one) => !isSame(one, head));
      this.#set({ queue: queue.slice(1), connections: isOpen ? [...others, self] : others });
      return true;
    };

    if (head.stage === 'upgrading') {
      if (transactions.some((one) => isSame(one, head))) return false;
      return answer(
        oldVersion === newVersion && connections.some((one) => isSame(one, head)) ? 'opened' : 'AbortError',
      );
    }
    if (newVersion !== null && newVersion <= oldVersion)
      return answer(newVersion < oldVersion ? 'VersionError' : 'opened');
    if (head.stage === 'queued') {
      for (const connection of connections) post(connection, 'versionchange');
      return moveTo('asking', { connections: connections.map((one) => ({ ...one, isAsked: true })) });
    }
    if (connections.length > 0) {
      if (head.stage === 'blocked' || connections.some(({ isAsked }) => isAsked)) return false;
      post(head, 'blocked');
      return moveTo('blocked');
    }
    if (newVersion === null) {
      this.database = undefined;
      return answer('deleted');
    }
    post(head, 'upgradeneeded', { stores });
    const upgrade: Transaction = { ...self, scope: [], mode: 'versionchange', stage: 'running' };
    this.#set({
      connections: [self],
      transactions: [upgrade],
      queue: queue.with(0, { ...head, version: newVersion, stage: 'upgrading' }),
    });
    return true;
  }
}
