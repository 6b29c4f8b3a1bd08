// A Linux file system. volume.ts has its contents, with what is synced kept apart from what is not; syscalls.ts carries
// out the calls, and call-faults.ts lists how they can fail; routines.ts has Node's functions that make several of them;
// and power-loss.ts lists what a power loss can leave. The clock and the power belong to the host, with which the disk
// shares an actor.
import { z } from 'zod';
import { EVERYTHING } from '../../kernel/footprint.ts';
import type { ChoiceData } from '../../model/actor.ts';
import type { Device } from '../device.ts';
import type { HostContext } from '../host/host.ts';
import { showBytes } from '../wording.ts';
import { callFaults } from './call-faults.ts';
import { DISK_CALLS, type DiskCall } from './calls.ts';
import { changes, footprintOfCall, footprintOfEnd } from './footprint.ts';
import { contentsOf } from './losses.ts';
import { afterPowerLoss, type Kept, powerLossOutcomes } from './power-loss.ts';
import { type FileRequest, type OnFile, routines } from './routines.ts';
import { describeCall, describeLosses, describeValue } from './sentences.ts';
import { syscall } from './syscalls.ts';
import { BARE_VOLUME, closeAll, FIRST_VOLUME, isDirectory, syncAll, type Volume } from './volume.ts';

/** The fields of a call that a scenario has. */
const SPELLED = ['path', 'to', 'part', 'reversed'];

export interface DiskContext extends HostContext {
  readonly volume: Volume;
  /** Whether a process's sync may fail. */
  readonly syncsCanFail?: boolean;
}

export interface DiskOptions {
  /** What it holds at first, from a program's `setup`. The clock goes on from the time at which that ended. */
  volume?: Volume & { readonly savedAt?: number };
  bareDisk?: boolean;
}

function subject(call: OnFile | FileRequest): ChoiceData {
  if (call.call === 'copyFile') return { path: call.from.path, to: call.to.path };
  if (call.call === 'sequence') return call.calls.length > 0 ? subject(call.calls[0]) : {};
  return Object.fromEntries(Object.entries(call).filter(([field]) => SPELLED.includes(field)));
}

/** Forgets what is unsynced where no fault to come could show it, which merges states. */
function forgetting({ lossesLeft, syncsCanFail }: DiskContext, volume: Volume): Volume {
  const isSettled = lossesLeft > 0 || !Object.values(volume.inodes).some(({ unsynced }) => unsynced);
  return isSettled ? volume : syncAll(volume, syncsCanFail ? isDirectory : undefined);
}

export const disk = {
  actor: 'disk',
  event: 'syscall',
  calls: DISK_CALLS,
  routines,
  params: {
    bareDisk: z.boolean().default(false).describe('Whether the disk starts with only / and /tmp, on one file system'),
  },
  start({ bareDisk, volume: { savedAt, ...volume } = bareDisk ? BARE_VOLUME : FIRST_VOLUME }: DiskOptions) {
    return { volume, ...(savedAt !== undefined && { now: savedAt }) };
  },
  save: ({ volume, now }) => ({ volume: { ...volume, savedAt: now } }),
  perform(context, call, owner) {
    const [volume, answer] = syscall(context.volume, owner, call, context.now);
    return { set: { volume: volume === context.volume ? volume : forgetting(context, volume) }, answer };
  },
  footprint: footprintOfCall,
  changes: (request: DiskCall | FileRequest) => changes(request),
  noticeFootprint: ({ volume }, { type, owner }) =>
    type === 'weft.ended' ? footprintOfEnd(volume, owner) : type === 'weft.readTime' ? {} : EVERYTHING,
  hear({ volume }, notice) {
    if (notice.type === 'weft.attach' && notice.callsCanFail) return { set: { syncsCanFail: true } };
    if (notice.type === 'weft.endFaults') return { set: { volume: syncAll(volume), syncsCanFail: false } };
    return notice.type === 'weft.ended' ? { set: { volume: closeAll(volume, notice.owner) } } : undefined;
  },
  faults: {
    powerLoss: {
      options: ({ volume }) => powerLossOutcomes(volume).map((kept) => (Object.keys(kept).length > 0 ? { kept } : {})),
      strike: ({ volume }, { kept = {} }) => ({ set: { volume: afterPowerLoss(volume, kept as Kept) } }),
      footprint: { crashes: true },
      describe: (before, after) => describeLosses(before.volume, after.volume),
    },
  },
  callFaults,
  // Nothing can see when `readFile` and its like close their files, and once they have opened them, they end with that.
  isUnobservable: ({ call }, request) =>
    request.call === 'using' ? call !== 'open' : call === 'close' && request.call !== 'close',
  isStepwise: ({ call }) => call === 'using' || call === 'rm',
  subject: (call: DiskCall | FileRequest) => subject(call),
  describe: describeCall,
  describeValue,
  view({ volume }) {
    const files = [...contentsOf(volume)].flatMap(([path, data]) => (data === null ? [] : [[path, showBytes(data)]]));
    return { files: Object.fromEntries(files) };
  },
} satisfies Device<DiskContext, DiskCall, FileRequest>;
