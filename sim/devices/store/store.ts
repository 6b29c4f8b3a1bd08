// An ordered key-value store, such as an IndexedDB or LevelDB adapter is written on. Each call is atomic and durable, so
// neither a kill nor a power loss does anything to it.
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
