// `indexedDB`, by the W3C's Indexed Database API 3.0. The origin's device decides when a connection opens and a
// transaction starts (devices/origin/databases.ts). This file opens and deletes databases, connection.ts and transaction.ts
// turn what the device says into events, and engine.ts carries out requests.
import * as fake from 'fake-indexeddb';
import { databaseChannel, type OpeningEvent } from '../../../../devices/origin/scheduling.ts';
import type { Exports } from '../../runtime/bundle.ts';
import { pick } from '../../runtime/realm.ts';
import { running } from '../../runtime/running.ts';
import { fire } from '../events.ts';
import { Inbox, perInstance } from '../link.ts';
import { IDBDatabase, nextId } from './connection.ts';
import { stringList } from './engine.ts';
import { abortError, IDBOpenDBRequest, IDBRequest, IDBVersionChangeEvent, settled } from './request.ts';
import { IDBTransaction } from './transaction.ts';

const inboxes = perInstance(() => new Map<string, Inbox<OpeningEvent>>());

/** `version` is as in the device's `Opening`. */
function openOrDelete(name: string, version: number | null): IDBOpenDBRequest {
  const inbox = inboxes().get(name) ?? new Inbox<OpeningEvent>(databaseChannel(name));
  inboxes().set(name, inbox);
  const [id, request] = [nextId(), new IDBOpenDBRequest()];
  let connection: IDBDatabase | undefined;

  function outcomeOf(event: OpeningEvent): Event {
    if (event.type === 'opened' && !connection?._closePending) {
      connection?._opened();
      return settled(request, connection);
    }
    inbox.remove(id);
    if (event.type === 'deleted') {
      settled(request, undefined);
      return new IDBVersionChangeEvent('success', event);
    }
    const message = `The version asked for (${event.newVersion}) is less than the database's (${event.oldVersion}).`;
    return settled(
      request,
      undefined,
      event.type === 'VersionError' ? new DOMException(message, event.type) : abortError(),
    );
  }

  inbox.add(id, (event) => {
    if ('stores' in event) connection ??= new IDBDatabase(name, event.newVersion as number, event.stores, id, inbox);
    if (event.type === 'upgradeneeded') connection?._upgrade(request, event);
    else fire(event.type === 'blocked' ? new IDBVersionChangeEvent('blocked', event) : outcomeOf(event), request);
  });
  inbox.tell({ call: 'openDatabase', name, id, version }, { isLasting: true });
  return request;
}

export class IDBFactory {
  open(name: unknown, given?: unknown): IDBOpenDBRequest {
    const version = given === undefined ? 0 : Math.trunc(Number(given));
    if (given !== undefined && !(Number.isSafeInteger(version) && version > 0))
      throw new TypeError('The version of a database must be a positive integer.');
    return openOrDelete(`${name}`, version);
  }

  deleteDatabase(name: unknown): IDBOpenDBRequest {
    return openOrDelete(`${name}`, null);
  }

  databases(): Promise<unknown> {
    const { Promise: Simulated, port } = running();
    return new Simulated((resolve) =>
      port.ask({ call: 'listDatabases' }, ({ value }) => resolve(structuredClone(value))),
    );
  }

  cmp(first: unknown, second: unknown): number {
    return fake.indexedDB.cmp(first, second);
  }
}

/** The classes that are globals of a tab. */
export const INDEXED_DB: Exports = {
  ...pick(fake, 'IDBObjectStore IDBIndex IDBCursor IDBCursorWithValue IDBKeyRange IDBRecord'),
  DOMStringList: stringList([]).constructor,
  IDBFactory,
  IDBDatabase,
  IDBTransaction,
  IDBRequest,
  IDBOpenDBRequest,
  IDBVersionChangeEvent,
};
