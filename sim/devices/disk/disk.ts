// A Linux file system. volume.ts has its contents, with what is synced kept apart from what is not; syscalls.ts carries
// out the calls; routines.ts has Node's functions that make several of them; and power-loss.ts lists what a power loss
// can leave. The clock and the power belong to the host, with which the disk shares an actor.
import type { ChoiceData } from '../../model/actor.ts';
import type { CallFault, Device } from '../device.ts';
import type { HostContext } from '../host/host.ts';
import { showBytes } from '../wording.ts';
import { DISK_CALLS, type DiskCall, failureOf } from './calls.ts';
import { FLAGS, flagBits } from './flags.ts';
import { contentsOf } from './losses.ts';
import { afterPowerLoss, type Kept, powerLossOutcomes } from './power-loss.ts';
import { type FileRequest, type ReadAll, routines } from './routines.ts';
import { describeCall, describeLosses, describeValue } from './sentences.ts';
import { syscall } from './syscalls.ts';
import { closeAll, EMPTY_VOLUME, syncAll, type Volume } from './volume.ts';

const NEEDS_SPACE = ['write', 'fsync', 'close', 'mkdir', 'rename', 'link'];

export interface DiskContext extends HostContext {
  readonly volume: Volume;
}

export interface DiskOptions {
  /** What it holds at first, from a program's `setup`. The clock goes on from the time at which that ended. */
  volume?: Volume & { readonly savedAt?: number };
}

function callFaults(call: DiskCall): CallFault<DiskCall>[] {
  const creates = call.call === 'open' && (flagBits(call.flags) ?? 0) & FLAGS.O_CREAT;
  const codes = creates || NEEDS_SPACE.includes(call.call) ? ['EIO', 'ENOSPC'] : ['EIO'];
  // A close that fails has closed all the same.
  const failures = codes.map((code) => ({
    error: failureOf(call, code),
    ...(call.call === 'close' && { instead: call }),
  }));
  if (call.call !== 'write' || call.data.length < 2) return failures;
  // A disk that fills up takes the bytes that fit, and may or may not report an error.
  const instead = { ...call, data: call.data.slice(0, call.data.length >> 1) };
  const half = { instead, data: { half: true }, remark: 'only half of what it was given' };
  return [...failures, { ...half, error: failureOf(call, 'ENOSPC') }, half];
}

function subject(call: DiskCall | FileRequest | ReadAll): ChoiceData {
  if (call.call === 'copyFile') return { path: call.from.path, to: call.to.path };
  if (call.call === 'sequence') return call.calls.length > 0 ? subject(call.calls[0]) : {};
  return { ...('path' in call && { path: call.path }), ...('to' in call && { to: call.to }) };
}

export const disk = {
  actor: 'disk',
  event: 'syscall',
  calls: DISK_CALLS,
  routines,
  start({ volume: { savedAt, ...volume } = EMPTY_VOLUME }: DiskOptions) {
    return { volume, ...(savedAt !== undefined && { now: savedAt }) };
  },
  save: ({ volume, now }) => ({ volume: { ...volume, savedAt: now } }),
  perform({ volume, now, lossesLeft }, call, owner) {
    const [next, answer] = syscall(volume, owner, call, now);
    // With no power loss to come, it makes no difference what is synced, and forgetting it merges states.
    return { set: { volume: lossesLeft > 0 || next === volume ? next : syncAll(next) }, answer };
  },
  hear({ volume }, { type, owner }) {
    if (type === 'weft.endFaults') return { set: { volume: syncAll(volume) } };
    return type === 'weft.ended' ? { set: { volume: closeAll(volume, owner) } } : undefined;
  },
  faults: {
    powerLoss: {
      options: ({ volume }) => powerLossOutcomes(volume).map((kept) => (Object.keys(kept).length > 0 ? { kept } : {})),
      strike: ({ volume }, { kept = {} }) => ({ set: { volume: afterPowerLoss(volume, kept as Kept) } }),
      describe: (before, after) => describeLosses(before.volume, after.volume),
    },
  },
  callFaults,
  // Nothing can see when `readFile` and its like close their files.
  isUnobservable: ({ call }, request) => call === 'close' && request.call !== 'close',
  subject: (call: DiskCall | FileRequest) => subject(call),
  describe: describeCall,
  describeValue,
  view({ volume }) {
    const files = [...contentsOf(volume)].flatMap(([path, data]) => (data === null ? [] : [[path, showBytes(data)]]));
    return { files: Object.fromEntries(files) };
  },
} satisfies Device<DiskContext, DiskCall, FileRequest>;
