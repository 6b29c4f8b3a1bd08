// Object stores, indexes, cursors and key ranges are those of fake-indexeddb, which keeps records in memory. Its
// transactions will not do, as they run on the host's timers and in one process. So Weft's own connection and transaction
// stand in their place, with the fields that begin with `_` as its other classes expect them. Those are no public
// interface, which is why package.json pins its version. This file loads records into its stores, and takes them out.
import * as fake from 'fake-indexeddb';
import { valueOfClone, wordClone } from '../../../../devices/origin/clones.ts';
import type { KeyPath, ObjectStore, StoredIndex } from '../../../../devices/origin/scheduling.ts';
import { count } from '../../../../devices/wording.ts';
import { textOfClone } from '../link.ts';

interface RawRecord {
  readonly key: unknown;
  readonly value: unknown;
}

interface RawIndex extends StoredIndex {
  initialized: boolean;
}

export interface RawStore {
  readonly name: string;
  readonly keyPath: KeyPath | null;
  readonly keyGenerator: { num: number } | null;
  readonly rawIndexes: Map<string, RawIndex>;
  readonly records: { values(): Iterable<RawRecord> };
  storeRecord(record: RawRecord): void;
  clear(): void;
}

export interface RawDatabase {
  readonly rawObjectStores: Map<string, RawStore>;
  readonly connections: object[];
  readonly transactions: object[];
}

const make = <TMade>(Class: unknown, ...values: unknown[]): TMade => Reflect.construct(Class as () => void, values);

const emptyDatabase = (): RawDatabase => ({ rawObjectStores: new Map(), connections: [], transactions: [] });

/** The package does not export the classes of its raw stores and indexes, so these come from one of each. */
const [RawStoreClass, RawIndexClass] = (() => {
  const raw = emptyDatabase();
  const connection = Object.assign(make<IDBDatabase>(fake.IDBDatabase, raw), {
    _runningVersionchangeTransaction: true,
  });
  raw.transactions.push(make(fake.IDBTransaction, [], 'versionchange', 'default', connection));
  connection.createObjectStore('store').createIndex('index', 'key');
  const store = raw.rawObjectStores.get('store');
  return [store?.constructor, store?.rawIndexes.get('index')?.constructor];
})();

export function stringList(names: Iterable<string>): DOMStringList {
  const rawObjectStores = new Map([...names].map((name) => [name, undefined]));
  return make<IDBDatabase>(fake.IDBDatabase, { ...emptyDatabase(), rawObjectStores }).objectStoreNames;
}

export const storeHandle = (transaction: object, raw: RawStore): IDBObjectStore =>
  make(fake.IDBObjectStore, transaction, raw);

/** A connection's own copy of a database. */
export function rawDatabase(stores: readonly ObjectStore[]): RawDatabase {
  const raw = emptyDatabase();
  for (const { name, keyPath, lastKey, indexes } of stores) {
    const store = make<RawStore>(RawStoreClass, raw, name, structuredClone(keyPath), lastKey !== null);
    for (const index of structuredClone(indexes)) {
      const rawIndex = make<RawIndex>(RawIndexClass, store, index.name, index.keyPath, index.multiEntry, index.unique);
      store.rawIndexes.set(index.name, Object.assign(rawIndex, { initialized: true }));
    }
    raw.rawObjectStores.set(name, store);
  }
  return raw;
}

export function load(raw: RawDatabase, stores: readonly ObjectStore[]): void {
  for (const { name, lastKey, records } of stores) {
    const store = raw.rawObjectStores.get(name) as RawStore;
    store.clear();
    for (const [key, value] of records) store.storeRecord({ key: valueOfClone(key), value: valueOfClone(value) });
    if (store.keyGenerator) store.keyGenerator.num = lastKey ?? 0;
  }
}

export function unload({ name, keyPath, keyGenerator, rawIndexes, records }: RawStore): ObjectStore {
  const indexes = [...rawIndexes.values()].map((index) => ({
    name: index.name,
    keyPath: structuredClone(index.keyPath),
    multiEntry: Boolean(index.multiEntry),
    unique: Boolean(index.unique),
  }));
  return {
    name,
    keyPath: structuredClone(keyPath),
    lastKey: keyGenerator?.num ?? null,
    indexes,
    records: [...records.values()].map(({ key, value }) => [textOfClone(key), textOfClone(value)]),
  };
}

/** What a commit changes, such as `{n:1} at "a" in counts`. */
export function summary(before: readonly ObjectStore[], after: readonly ObjectStore[]): string {
  const changes = after.flatMap(({ name, records }) => {
    const old = new Map(before.find((store) => store.name === name)?.records);
    const put = records.filter(([key, value]) => old.get(key) !== value);
    for (const [key] of records) old.delete(key);
    return [
      ...put.map(([key, value]) => `${wordClone(value)} at ${wordClone(key)} in ${name}`),
      ...[...old.keys()].map((key) => `the removal of ${wordClone(key)} from ${name}`),
    ];
  });
  return changes.length > 1
    ? `${changes[0]} and ${count(changes.length - 1, 'more change')}`
    : (changes[0] ?? 'a transaction that leaves all as it was');
}
