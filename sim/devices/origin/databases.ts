// An origin's IndexedDB. It keeps what is committed, and schedules connections and transactions (scheduling.ts). A
// transaction that starts is handed the stores of its scope, which nobody else can change until it is over. Its tab
// carries out its requests on that copy, and hands the stores back in one `commit`. So an abort has nothing to undo.
import type { Footprint } from '../../kernel/footprint.ts';
import type { Device, Notice, Posted, Update } from '../device.ts';
import type { HostContext } from '../host/host.ts';
import { wordNames } from '../wording.ts';
import { showClone, wordName } from './clones.ts';
import {
  type Database,
  isSame,
  type ObjectStore,
  type Opening,
  type Owned,
  Scheduler,
  type Traffic,
  type Transaction,
  transactionChannel,
} from './scheduling.ts';
import { losing, orderOfWrites, type Versions, written } from './unflushed.ts';

/** `name` is the database's. */
export type CallOnOne = { readonly name: string; readonly id: number } & (
  | ({ readonly call: 'openDatabase' } & Pick<Opening, 'version'>)
  | ({ readonly call: 'transaction' } & Pick<Transaction, 'scope' | 'mode'>)
  | {
      readonly call: 'commit';
      readonly stores: readonly ObjectStore[];
      /** Of an upgrade, whose `stores` are all that the database has from then on. */
      readonly version?: number;
      readonly isStrict: boolean;
      /** What it changes, in words. */
      readonly summary: string;
    }
  /** Ends a transaction that has only read, or is aborted. */
  | { readonly call: 'endTransaction'; readonly isAborted: boolean }
  | { readonly call: 'closeDatabase' | 'heardVersionChange' | 'heardTransactionEnd' }
);

export type DatabaseCall = CallOnOne | { readonly call: 'listDatabases' };

/** Both lists are sorted by name. */
export interface DatabasesContext extends HostContext {
  readonly databases: Versions<readonly Database[]>;
  readonly traffic: readonly Traffic[];
}

const byName = <TOne extends { name: string }>(list: readonly TOne[]): TOne[] =>
  list.toSorted((first, second) => (first.name < second.name ? -1 : 1));

const replaced = <TOne extends { name: string }>(list: readonly TOne[], name: string, one?: TOne): TOne[] =>
  byName([...list.filter((other) => other.name !== name), ...(one ? [one] : [])]);

const isIdle = ({ queue, connections, transactions }: Traffic): boolean =>
  queue.length + connections.length + transactions.length === 0;

function trafficAfter(traffic: Traffic, made: CallOnOne, self: Owned): Partial<Traffic> {
  const { queue, connections, transactions } = traffic;
  switch (made.call) {
    case 'openDatabase':
      return { queue: [...queue, { ...self, version: made.version, stage: 'queued' }] };
    case 'closeDatabase':
      return { connections: connections.filter((one) => !isSame(one, self)) };
    case 'heardVersionChange':
      return { connections: connections.map((one) => (isSame(one, self) ? self : one)) };
    case 'transaction':
      return { transactions: [...transactions, { ...self, scope: made.scope, mode: made.mode, stage: 'waiting' }] };
    case 'heardTransactionEnd':
      return { transactions: transactions.filter((one) => !isSame(one, self)) };
    default:
      return { transactions: transactions.map((one) => (isSame(one, self) ? { ...one, stage: 'over' } : one)) };
  }
}

function committed(before: Database | undefined, { name, version, stores }: CallOnOne & { call: 'commit' }): Database {
  if (version !== undefined) return { name, version, stores: byName(stores) };
  const database = before as Database;
  return { ...database, stores: database.stores.map((old) => stores.find((store) => store.name === old.name) ?? old) };
}

type Outcome = Pick<DatabasesContext, 'databases' | 'traffic'>;

function scheduled(
  context: DatabasesContext,
  changed: Traffic,
  commit?: CallOnOne & { call: 'commit' },
): { set: Outcome; posts: Posted[] } {
  const { name } = changed;
  const { databases } = context;
  const before = databases.data.find((one) => one.name === name);
  const { traffic, database, posts } = new Scheduler(changed, commit ? committed(before, commit) : before);
  const data = replaced(databases.data, name, database);
  const set = {
    databases: database === before ? databases : written(context, databases, data, commit?.isStrict),
    traffic: replaced(context.traffic, name, isIdle(traffic) ? undefined : traffic),
  };
  return { set, posts };
}

function performOnOne(context: DatabasesContext, made: CallOnOne, owner: string): Update<DatabasesContext> {
  const { name, id } = made;
  const traffic = context.traffic.find((one) => one.name === name) ?? {
    name,
    queue: [],
    connections: [],
    transactions: [],
  };
  const changed = { ...traffic, ...trafficAfter(traffic, made, { owner, id }) };
  const { set, posts } = scheduled(context, changed, made.call === 'commit' ? made : undefined);
  if (made.call !== 'endTransaction') return { set, posts };
  const says = `hears that its transaction is ${made.isAborted ? 'aborted' : 'complete'}`;
  return { set, posts: [{ owner, channel: transactionChannel(id), value: { type: 'over' }, says }, ...posts] };
}

/** A closed tab's transactions are aborted, and its connections and requests are gone. */
function closeTab(context: DatabasesContext, owner: string): Update<DatabasesContext> {
  const others = <TOne extends Owned>(list: readonly TOne[]): TOne[] => list.filter((one) => one.owner !== owner);
  let set: Outcome = { databases: context.databases, traffic: context.traffic };
  const posts: Posted[] = [];
  for (const { name, queue, connections, transactions } of context.traffic) {
    const left = { name, queue: others(queue), connections: others(connections), transactions: others(transactions) };
    const outcome = scheduled({ ...context, ...set }, left);
    set = outcome.set;
    posts.push(...outcome.posts);
  }
  return { set, posts };
}

const ALL_DATABASES = 'all databases';

/** Any call may let a waiting request go on, and so delete the database. */
function changing(context: DatabasesContext, changed: readonly { name: string }[]): Footprint {
  if (changed.length === 0) return {};
  const names = changed.map(({ name }) => `database ${name}`);
  return { writes: [...names, ...orderOfWrites(context, 'databases')], updates: [ALL_DATABASES] };
}

function noticeFootprint(context: DatabasesContext, { type, owner }: Notice): Footprint {
  const isUsed = ({ queue, connections, transactions }: Traffic): boolean =>
    [...queue, ...connections, ...transactions].some((one) => one.owner === owner);
  return changing(context, type === 'weft.ended' ? context.traffic.filter(isUsed) : []);
}

function describe(call: DatabaseCall): string {
  if (call.call === 'listDatabases') return 'lists the databases';
  const database = `the database ${wordName(call.name)}`;
  switch (call.call) {
    case 'openDatabase':
      return `asks to ${call.version === null ? 'delete' : 'open'} ${call.version ? `version ${call.version} of ` : ''}${database}`;
    case 'closeDatabase':
      return `closes ${database}`;
    case 'transaction':
      return `asks for a ${call.mode} transaction on ${wordNames(call.scope)}`;
    case 'commit':
      return `commits ${call.summary}`;
    case 'endTransaction':
      return call.isAborted ? 'aborts its transaction' : '';
    default:
      return '';
  }
}

function view({ databases: { data } }: DatabasesContext): object {
  const recordsOf = ({ records }: ObjectStore): object =>
    Object.fromEntries(records.map((record) => record.map(showClone)));
  const entries = data.map(({ name, version, stores }) => [
    name,
    { version, stores: Object.fromEntries(stores.map((store) => [store.name, recordsOf(store)])) },
  ]);
  return data.length > 0 ? { indexedDB: Object.fromEntries(entries) } : {};
}

export const databases = {
  actor: 'disk',
  event: 'syscall',
  calls: [
    'listDatabases',
    'openDatabase',
    'heardVersionChange',
    'closeDatabase',
    'transaction',
    'commit',
    'endTransaction',
    'heardTransactionEnd',
  ],
  start: ({ databases: data = [] }: { databases?: readonly Database[] }) => ({
    databases: { data, earlier: [] },
    traffic: [],
  }),
  save: (context) => ({ databases: context.databases.data }),
  perform: (context, call, owner) =>
    call.call === 'listDatabases'
      ? { answer: { value: context.databases.data.map(({ name, version }) => ({ name, version })) } }
      : { ...performOnOne(context, call, owner), answer: {} },
  footprint: (context, call) =>
    call.call === 'listDatabases' ? { reads: [ALL_DATABASES] } : changing(context, [call]),
  noticeFootprint,
  hear: (context, { type, owner }) => (type === 'weft.ended' ? closeTab(context, owner) : undefined),
  faults: { powerLoss: losing<'databases', readonly Database[]>('databases', 'lostCommits', 'IndexedDB commit') },
  callFaults: ({ call }) =>
    call === 'commit' ? ['EIO', 'ENOSPC'].map((code) => ({ error: { code, syscall: call } })) : [],
  subject: (call: DatabaseCall) => ('name' in call ? { name: call.name } : {}),
  describe,
  view,
} satisfies Device<DatabasesContext, DatabaseCall>;
