// `navigator.locks`, by the W3C's Web Locks API. The queues are in devices/origin/locks.ts.
import { LOCKS_CHANNEL, type LockEvent, type LockRequest } from '../../../devices/origin/locks.ts';
import type { Callable } from '../runtime/realm.ts';
import { running } from '../runtime/running.ts';
import { Inbox, numbering, perInstance } from './link.ts';

const nextId = numbering();
const inbox = perInstance(() => new Inbox<LockEvent>(LOCKS_CHANNEL));

export class Lock {
  readonly name: string;
  readonly mode: LockMode;

  constructor(name: string, mode: LockMode) {
    this.name = name;
    this.mode = mode;
  }
}

function checkRequest(name: string, { mode, ifAvailable, steal, signal }: LockOptions, callback: unknown): void {
  if (typeof callback !== 'function') throw new TypeError('The callback of a lock request must be a function.');
  if (mode !== 'exclusive' && mode !== 'shared') throw new TypeError(`"${mode}" is not the mode of a lock.`);
  if (name.startsWith('-')) throw new DOMException('The name of a lock cannot start with "-".', 'NotSupportedError');
  if ((steal && (ifAvailable || mode === 'shared')) || (signal && (steal || ifAvailable)))
    throw new DOMException('These options of a lock request cannot be used together.', 'NotSupportedError');
  signal?.throwIfAborted();
}

function request(name: string, options: LockOptions, callback: Callable, resolve: Callable, reject: Callable): void {
  const { mode = 'exclusive', ifAvailable, steal, signal } = options;
  checkRequest(name, { mode, ifAvailable, steal, signal }, callback);
  const id = nextId();
  const invoked = (lock: Lock | null): Promise<unknown> => new (running().Promise)((done) => done(callback(lock)));
  function release(settle: Callable, outcome: unknown): void {
    inbox().remove(id);
    inbox().tell({ call: 'releaseLock', id, name });
    settle(outcome);
  }
  const abort = (): void => release(reject, signal?.reason);
  signal?.addEventListener('abort', abort);
  inbox().add(id, ({ type }) => {
    signal?.removeEventListener('abort', abort);
    if (type === 'granted') {
      invoked(new Lock(name, mode)).then(
        (value) => release(resolve, value),
        (error) => release(reject, error),
      );
      return;
    }
    inbox().remove(id);
    if (type === 'stolen') reject(new DOMException('The lock was stolen by another request.', 'AbortError'));
    else resolve(invoked(null));
  });
  inbox().tell({ call: 'requestLock', id, name, mode, ifAvailable: Boolean(ifAvailable), steal: Boolean(steal) });
}

const infoOf = (locks: readonly LockRequest[], areHeld: boolean): LockInfo[] =>
  locks.flatMap(({ name, mode, owner, isHeld }) => (isHeld === areHeld ? { clientId: owner, mode, name } : []));

export class LockManager {
  request(name: unknown, ...rest: unknown[]): Promise<unknown> {
    const [options, callback] = rest.length > 1 ? rest : [{}, ...rest];
    return new (running().Promise)((resolve, reject) =>
      request(`${name}`, options ?? {}, callback as Callable, resolve, reject),
    );
  }

  query(): Promise<LockManagerSnapshot> {
    return new (running().Promise)((resolve) => {
      const id = nextId();
      inbox().add(id, (event) => {
        inbox().remove(id);
        if (event.type === 'listed') resolve({ held: infoOf(event.locks, true), pending: infoOf(event.locks, false) });
      });
      inbox().tell({ call: 'queryLocks', id });
    });
  }
}
