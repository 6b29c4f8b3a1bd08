// The argument that each export gets.

import type { Bytes } from '../../../devices/device.ts';
import type { StoreCall } from '../../../devices/store/store.ts';
import { errorOf } from '../builtins/fs/errors.ts';
import { packOwn, unpack } from '../runtime/packing.ts';
import { invalidType, type Realm } from '../runtime/realm.ts';
import { type Ask, isWait } from '../runtime/turn.ts';

export type StoreChange =
  { type: 'put'; key: string; value: Uint8Array | string } | { type: 'delete' | 'del'; key: string };

/** An ordered key-value store of bytes. Each call is atomic and durable. A string value is stored as UTF-8. */
export interface Store {
  get(key: string): Promise<Uint8Array | undefined>;
  put(key: string, value: Uint8Array | string): Promise<void>;
  delete(key: string): Promise<void>;
  /** The records whose keys begin with `from`; or, given `to`, those from `from` up to and without `to`. */
  range(from?: string, to?: string): Promise<[key: string, value: Uint8Array][]>;
  batch(changes: readonly StoreChange[]): Promise<void>;
}

export interface ProcessArgument<TParams = Record<string, unknown>> {
  readonly id: string;
  readonly params: TParams;
  /** How many times this process has been started again. */
  readonly restarts: number;
  readonly store: Store;
  /** Hands a message to the model's network. */
  send(to: string | readonly string[], message: unknown): void;
  /** The next message that the network delivers. */
  receive<TMessage = unknown>(): Promise<TMessage>;
  /** Resolves once the system is at rest, for all who wait for it together. */
  idle(): Promise<void>;
  /** One of the options. Search tries each. */
  choose<TOption>(options: readonly TOption[]): TOption;
  signal(name: string, value?: number | string): void;
}

export type ProcessResult<TValue = unknown> =
  | { readonly status: 'returned'; readonly value: TValue }
  /** Only a server can be `running`. `failed` is met only if `no-uncaught-error` is not judged. */
  | { readonly status: 'running' | 'killed' | 'failed'; readonly value?: undefined };

export interface VerifyArgument<TParams = Record<string, unknown>> extends ProcessArgument<TParams> {
  readonly results: Readonly<Record<string, ProcessResult>>;
}

function asking<TValue>(realm: Realm, ask: () => Ask, finish: (value: never) => TValue): Promise<TValue> {
  return new realm.Promise((resolve, reject) => {
    const asked = ask();
    const waiting = realm.port.ask(asked, ({ value, error }) =>
      error ? reject(errorOf(error)) : resolve(finish(value as never)),
    );
    waiting.isQuiet = !isWait(asked.call);
  });
}

function storeOf(realm: Realm): Store {
  const keyOf = (key: unknown): string => {
    if (typeof key !== 'string') throw invalidType('key', 'of type string', key);
    return key;
  };
  const encode = (value: unknown): Bytes => {
    if (typeof value !== 'string' && !(value instanceof Uint8Array)) {
      throw invalidType('value', 'a string or a Uint8Array', value);
    }
    return realm.Buffer.from(value as string).toString('latin1');
  };
  const decode = (data: Bytes): Uint8Array => {
    const bytes = realm.Buffer.alloc(data.length);
    bytes.write(data, 'latin1');
    return bytes;
  };
  const changeOf = (change: StoreChange): { key: string; data: Bytes | null } => {
    if (!['put', 'delete', 'del'].includes(change?.type)) throw invalidType('type', '"put" or "delete"', change?.type);
    return { key: keyOf(change.key), data: change.type === 'put' ? encode(change.value) : null };
  };
  const write = (call: () => StoreCall): Promise<void> => asking(realm, call, () => {});
  return {
    get: (key) =>
      asking(
        realm,
        () => ({ call: 'get', key: keyOf(key) }),
        (data: Bytes | undefined) => (data === undefined ? data : decode(data)),
      ),
    range: (from = '', to = undefined) =>
      asking(
        realm,
        () => ({ call: 'range', key: keyOf(from), to: to === undefined ? to : keyOf(to) }),
        (records: [string, Bytes][]) => records.map(([key, data]): [string, Uint8Array] => [key, decode(data)]),
      ),
    put: (key, value) => write(() => ({ call: 'put', key: keyOf(key), data: encode(value) })),
    delete: (key) => write(() => ({ call: 'delete', key: keyOf(key) })),
    batch: (changes) => write(() => ({ call: 'batch', changes: changes.map(changeOf) })),
  };
}

export function argumentOf(realm: Realm): ProcessArgument<unknown> & Partial<VerifyArgument<unknown>> {
  const { launch, loop, port } = realm;
  const arrived = <TValue>(packed: string): TValue => unpack(packed, (bytes) => realm.Buffer.from(bytes)) as TValue;
  const results = Object.entries(launch.results ?? {}).map(([id, { status, value }]) => [
    id,
    value === undefined ? { status } : { status, value: arrived(value) },
  ]);
  let rest: Promise<void> | undefined;
  const atRest = (): void => {
    rest = undefined;
  };
  return {
    id: launch.id,
    params: structuredClone(launch.params),
    restarts: launch.life,
    store: storeOf(realm),
    send: (to, message) => port.emit({ to: [to].flat(), message: packOwn(message, loop) }),
    receive: <TMessage>() => asking(realm, () => ({ call: 'receive' }), arrived<TMessage>),
    idle() {
      rest ??= asking(realm, () => ({ call: 'idle' }), atRest);
      return rest;
    },
    choose(options) {
      if (!Array.isArray(options) || options.length === 0)
        loop.refuse('calls choose() without a list of one or more options');
      const shown = options.map((option) => unpack(packOwn(option, loop)));
      return options[port.askAndBlock({ call: 'choose', options: shown }).value as number];
    },
    signal: (name, value = 1) => port.emit({ signal: name, value }),
    ...(launch.results && { results: Object.fromEntries(results) }),
  };
}
