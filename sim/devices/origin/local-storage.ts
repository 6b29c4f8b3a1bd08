// An origin's localStorage, by the HTML standard: one map, with no lock round it, so each call is a step.
import type { Footprint } from '../../kernel/footprint.ts';
import type { Answer, Device, Update } from '../device.ts';
import type { HostContext } from '../host/host.ts';
import { wordNames } from '../wording.ts';
import { wordName } from './clones.ts';
import { losing, orderOfWrites, type Versions, written } from './unflushed.ts';

export const STORAGE_CHANNEL = 'storage';

export type ItemCall =
  | { readonly call: 'getItem' | 'removeItem'; readonly key: string }
  | { readonly call: 'setItem'; readonly key: string; readonly value: string }
  /** After `watchItems`, the caller hears of the changes that others make. */
  | { readonly call: 'listItems' | 'clearItems' | 'watchItems' };

/** What a `storage` event tells. All three are null when the whole is cleared. */
export type ItemChange = Readonly<Record<'key' | 'oldValue' | 'newValue', string | null>>;

/** Sorted by key. */
export type Items = readonly (readonly [key: string, value: string])[];

export interface ItemsContext extends HostContext {
  readonly items: Versions<Items>;
  readonly watchers: readonly string[];
}

function changed(context: ItemsContext, items: Items, value: ItemChange, writer: string): Update<ItemsContext> {
  const says = `hears that localStorage ${value.key === null ? 'is cleared' : `has changed at ${wordName(value.key)}`}`;
  return {
    set: { items: written(context, context.items, items) },
    posts: context.watchers.flatMap((owner) =>
      owner === writer ? [] : { owner, channel: STORAGE_CHANNEL, value, says },
    ),
  };
}

function perform(context: ItemsContext, made: ItemCall, owner: string): Update<ItemsContext> & { answer?: Answer } {
  const items = context.items.data;
  if (!('key' in made)) {
    if (made.call === 'listItems') return { answer: { value: items.map(([key]) => key) } };
    if (made.call === 'watchItems') return { set: { watchers: [...context.watchers, owner].sort() } };
    return items.length > 0 ? changed(context, [], { key: null, oldValue: null, newValue: null }, owner) : {};
  }
  const { key } = made;
  const oldValue = items.find(([other]) => other === key)?.[1] ?? null;
  if (made.call === 'getItem') return { answer: { value: oldValue } };
  const newValue = made.call === 'setItem' ? made.value : null;
  if (newValue === oldValue) return {};
  const kept = items.filter(([other]) => other !== key);
  if (newValue !== null) kept.splice(kept.findLastIndex(([other]) => other < key) + 1, 0, [key, newValue]);
  return changed(context, kept, { key, oldValue, newValue }, owner);
}

const [ALL_ITEMS, ITEM_KEYS, WATCHERS] = ['all items', 'keys of items', 'watchers of items'];

function footprint(context: ItemsContext, call: ItemCall): Footprint {
  if (call.call === 'watchItems') return { updates: [WATCHERS] };
  if (call.call === 'clearItems') return { reads: [WATCHERS], writes: [ALL_ITEMS] };
  if (!('key' in call)) return { reads: [ALL_ITEMS, ITEM_KEYS] };
  const item = `item ${call.key}`;
  if (call.call === 'getItem') return { reads: [ALL_ITEMS, item] };
  return { reads: [ALL_ITEMS, WATCHERS], writes: [item, ...orderOfWrites(context, 'items')], updates: [ITEM_KEYS] };
}

function describe(call: ItemCall): string {
  if (call.call === 'setItem') return `sets ${wordName(call.key)} to ${wordName(call.value)} in localStorage`;
  if ('key' in call) return `${call.call === 'getItem' ? 'gets' : 'removes'} ${wordName(call.key)} from localStorage`;
  return `${{ listItems: 'lists', clearItems: 'clears', watchItems: 'listens to' }[call.call]} localStorage`;
}

export const localStorage = {
  actor: 'disk',
  event: 'syscall',
  calls: ['getItem', 'setItem', 'removeItem', 'listItems', 'clearItems', 'watchItems'],
  start: ({ items = [] }: { items?: Items }) => ({ items: { data: items, earlier: [] }, watchers: [] }),
  save: ({ items }) => ({ items: items.data }),
  perform: (context, call, owner) => ({ answer: {}, ...perform(context, call, owner) }),
  footprint,
  noticeFootprint: ({ watchers }, { type, owner }) =>
    type === 'weft.ended' && watchers.includes(owner) ? { updates: [WATCHERS] } : {},
  hear: ({ watchers }, { type, owner }) =>
    type === 'weft.ended' ? { set: { watchers: watchers.filter((other) => other !== owner) } } : undefined,
  faults: { powerLoss: losing<'items', Items>('items', 'lostItemWrites', 'localStorage write') },
  callFaults: ({ call }) => (call === 'setItem' ? [{ error: { code: 'ENOSPC', syscall: call } }] : []),
  subject: (call: ItemCall) => ('key' in call ? { key: call.key } : {}),
  describe,
  describeValue({ call }, value) {
    if (call === 'getItem') return value === null ? 'nothing' : wordName(value as string);
    return call === 'listItems' ? wordNames(value as string[]) : undefined;
  },
  view: ({ items }) => (items.data.length > 0 ? { localStorage: Object.fromEntries(items.data) } : {}),
} satisfies Device<ItemsContext, ItemCall>;
