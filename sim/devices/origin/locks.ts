// An origin's lock manager, by the W3C's Web Locks API.
import type { Footprint } from '../../kernel/footprint.ts';
import type { Device, Posted, Update } from '../device.ts';
import { wordName } from './clones.ts';

export const LOCKS_CHANNEL = 'locks';

export interface LockRequest {
  readonly owner: string;
  readonly id: number;
  readonly name: string;
  readonly mode: 'exclusive' | 'shared';
  readonly isHeld: boolean;
}

export type LockCall =
  | ({ readonly call: 'requestLock'; readonly ifAvailable: boolean; readonly steal: boolean } & Pick<
      LockRequest,
      'id' | 'name' | 'mode'
    >)
  /** Of a lock that is held, or still waited for. */
  | { readonly call: 'releaseLock'; readonly id: number; readonly name: string }
  | { readonly call: 'queryLocks'; readonly id: number };

export type LockEvent = { readonly id: number } & (
  | { readonly type: 'granted' | 'unavailable' | 'stolen' }
  | { readonly type: 'listed'; readonly locks: readonly LockRequest[] }
);

export interface LocksContext {
  /** By name. Those of one name are in the order of their queue, so the held ones come first. */
  readonly locks: readonly LockRequest[];
}

const SAYS = { granted: 'gets the lock', unavailable: 'cannot have the lock', stolen: 'is robbed of the lock' };

const post = ({ owner, id, name }: LockRequest, type: keyof typeof SAYS): Posted => ({
  owner,
  channel: LOCKS_CHANNEL,
  value: { id, type } satisfies LockEvent,
  says: `${SAYS[type]} ${wordName(name)}`,
});

const isGrantable = ({ name, mode }: LockRequest, earlier: readonly LockRequest[]): boolean =>
  earlier.every((other) => other.name !== name || (mode === 'shared' && other.mode === 'shared'));

function granting(queued: readonly LockRequest[], posts: readonly Posted[] = []): Update<LocksContext> {
  const sorted = queued.toSorted(
    (first, second) => Number(first.name > second.name) - Number(first.name < second.name),
  );
  const granted = sorted.filter((one, index) => !one.isHeld && isGrantable(one, sorted.slice(0, index)));
  return {
    set: { locks: sorted.map((one) => (granted.includes(one) ? { ...one, isHeld: true } : one)) },
    posts: [...posts, ...granted.map((one) => post(one, 'granted'))],
  };
}

function perform({ locks }: LocksContext, made: LockCall, owner: string): Update<LocksContext> {
  const { id } = made;
  if (made.call === 'queryLocks') {
    const value: LockEvent = { id, type: 'listed', locks };
    return { posts: [{ owner, channel: LOCKS_CHANNEL, value, says: 'gets the list of locks' }] };
  }
  if (made.call === 'releaseLock') return granting(locks.filter((one) => one.owner !== owner || one.id !== id));
  const request = { owner, id, name: made.name, mode: made.mode, isHeld: false };
  if (made.ifAvailable && !isGrantable(request, locks)) return { posts: [post(request, 'unavailable')] };
  if (!made.steal) return granting([...locks, request]);
  const stolen = locks.filter(({ name, isHeld }) => isHeld && name === made.name);
  const posts = stolen.map((one) => post(one, 'stolen'));
  return granting([request, ...locks.filter((one) => !stolen.includes(one))], posts);
}

const ALL_LOCKS = 'all locks';

const changing = (changed: readonly { name: string }[]): Footprint =>
  changed.length > 0 ? { writes: changed.map(({ name }) => `lock ${name}`), updates: [ALL_LOCKS] } : {};

export const locks = {
  actor: 'disk',
  event: 'syscall',
  calls: ['requestLock', 'releaseLock', 'queryLocks'],
  start: () => ({ locks: [] }),
  perform: (context, call, owner) => ({ ...perform(context, call, owner), answer: {} }),
  footprint: (_, call) => (call.call === 'queryLocks' ? { reads: [ALL_LOCKS] } : changing([call])),
  noticeFootprint: (context, { type, owner }) =>
    changing(type === 'weft.ended' ? context.locks.filter((one) => one.owner === owner) : []),
  hear: (context, { type, owner }) =>
    type === 'weft.ended' ? granting(context.locks.filter((one) => one.owner !== owner)) : undefined,
  subject: (call: LockCall) => ('name' in call ? { name: call.name } : {}),
  describe(call) {
    if (call.call === 'queryLocks') return 'lists the locks';
    if (call.call === 'releaseLock') return `lets go of the lock ${wordName(call.name)}`;
    return `${call.steal ? 'steals' : 'asks for'} the ${call.mode === 'shared' ? 'shared ' : ''}lock ${wordName(call.name)}`;
  },
  view: (context) =>
    context.locks.length > 0
      ? { locks: context.locks.map(({ name, mode, owner, isHeld }) => ({ name, mode, owner, isHeld })) }
      : {},
} satisfies Device<LocksContext, LockCall>;
