// An ordered key-value store, such as an IndexedDB or LevelDB adapter is written on. Each call is atomic and durable, so
// neither a kill nor a power loss does anything to it.
import type { Footprint } from '../../kernel/footprint.ts';
import type { ChoiceData } from '../../model/actor.ts';
import type { Answer, Bytes, Device, Update } from '../device.ts';
import { shortPath, showBytes, wordBytes, wordNames } from '../wording.ts';

type Change = { readonly key: string; readonly data: Bytes | null };

export type StoreCall =
  | { readonly call: 'get' | 'delete'; readonly key: string }
  | { readonly call: 'put'; readonly key: string; readonly data: Bytes }
  /** From `key` up to, and without, `to`. With no `to`, the keys that begin with `key`. */
  | { readonly call: 'range'; readonly key: string; readonly to?: string }
  | { readonly call: 'batch'; readonly changes: readonly Change[] };

/** Sorted by key. */
export type Records = readonly (readonly [key: string, data: Bytes])[];

export interface StoreContext {
  readonly records: Records;
}

/** Ranges are told apart by so many characters. */
const MAX_PREFIX = 48;

function perform({ records }: StoreContext, call: StoreCall): Update<StoreContext> & { answer: Answer } {
  if (call.call === 'get') return { answer: { value: records.find(([key]) => key === call.key)?.[1] } };
  if (call.call === 'range') {
    const { key: from, to } = call;
    const value = records.filter(([key]) => (to === undefined ? key.startsWith(from) : from <= key && key < to));
    return { answer: { value } };
  }
  const changes = call.call === 'batch' ? call.changes : [call.call === 'put' ? call : { key: call.key, data: null }];
  const byKey = new Map(records);
  for (const { key, data } of changes) {
    if (data === null) byKey.delete(key);
    else byKey.set(key, data);
  }
  return { set: { records: [...byKey].sort(([first], [second]) => (first < second ? -1 : 1)) }, answer: {} };
}

const prefixesOf = (key: string): string[] => Array.from({ length: key.length + 1 }, (_, end) => key.slice(0, end));

/** A range reads all keys that begin alike, whether there are any or not. Those between two keys begin as both do. */
function footprint(_: StoreContext, call: StoreCall): Footprint {
  if (call.call === 'get') return { reads: [`key ${call.key}`] };
  if (call.call === 'range') {
    const { key, to = key } = call;
    return { reads: [`prefix ${prefixesOf(key.slice(0, MAX_PREFIX)).findLast((prefix) => to.startsWith(prefix))}`] };
  }
  const keys = call.call === 'batch' ? call.changes.map(({ key }) => key) : [call.key];
  const prefixes = new Set(keys.flatMap((key) => prefixesOf(key.slice(0, MAX_PREFIX))));
  return { writes: keys.map((key) => `key ${key}`), updates: [...prefixes].map((prefix) => `prefix ${prefix}`) };
}

function subject(call: StoreCall): ChoiceData {
  if (call.call === 'batch') return { keys: call.changes.map(({ key }) => key) };
  return { key: call.key, ...(call.call === 'range' && call.to !== undefined && { to: call.to }) };
}

function describe(call: StoreCall): string {
  if (call.call === 'batch') return `writes a batch of ${wordNames(call.changes.map(({ key }) => key))}`;
  const key = shortPath(call.key);
  if (call.call === 'put') return `puts ${wordBytes(call.data)} at ${key}`;
  if (call.call !== 'range') return call.call === 'get' ? `gets ${key}` : `deletes the key ${key}`;
  return `lists the keys ${call.to === undefined ? `${key}*` : `from ${key} to ${shortPath(call.to)}`}`;
}

export const store = {
  actor: 'store',
  event: 'request',
  calls: ['get', 'put', 'delete', 'range', 'batch'],
  start: ({ records = [] }: Partial<StoreContext>) => ({ records }),
  save: ({ records }) => ({ records }),
  perform,
  footprint,
  changes: ({ call }) => call !== 'get' && call !== 'range',
  callFaults({ call }) {
    const codes = call === 'put' || call === 'batch' ? ['EIO', 'ENOSPC'] : ['EIO'];
    return codes.map((code) => ({ error: { code, syscall: call } }));
  },
  subject,
  describe,
  describeValue({ call }, value) {
    if (call === 'get') return value === undefined ? 'nothing' : wordBytes(value as Bytes);
    return call === 'range' ? wordNames((value as Records).map(([key]) => key)) : undefined;
  },
  view: ({ records }) => ({ store: Object.fromEntries(records.map(([key, data]) => [key, showBytes(data)])) }),
} satisfies Device<StoreContext, StoreCall>;
