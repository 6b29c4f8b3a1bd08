// The computer that processes run on: its clock, the pids of what is running, and its power. A process keeps a copy of
// the time, so the host tells every process when the clock moves, and when the power fails. It shares an actor with the
// disk, which stamps files by its clock and takes part in its power loss. Scenarios call that actor `disk`.
// Several hosts keep one time and spend the same budgets, so each tells the others when it changes those.
import { z } from 'zod';
import { EVERYTHING, type Footprint } from '../../kernel/footprint.ts';
import { call, reply } from '../../model/effects.ts';
import type { AnyEvent } from '../../model/state.ts';
import { budget } from '../budget.ts';
import type { Device, Notice, Update } from '../device.ts';

/** 2025-01-01T00:00:00Z, where the virtual clock starts. */
export const START_TIME = 1_735_689_600_000;
const MAX_STALL = 10 ** 12;

/** In a footprint, the clock as it shows in the times of files. */
export const FILE_TIMES = 'file times';

/** `kill(pid, 0)`, which asks whether a process is running. */
export type Probe = { readonly call: 'probe'; readonly pid: number };

export interface HostOptions {
  /** How many times the power may fail. */
  powerLosses?: number;
  /** By how much the clock may jump, once, while no process does anything. */
  stallMs?: number;
}

/** Given where a program model has named hosts. */
export interface AmongHosts {
  readonly hostName?: string;
  /** The ids of their actors. */
  readonly otherHosts?: readonly string[];
}

export interface HostContext extends AmongHosts {
  readonly now: number;
  /** The ids of the processes on this host, whether running or not. */
  readonly attached: readonly string[];
  /** Of the processes that are running, by id. */
  readonly pids: Readonly<Record<string, number>>;
  readonly lossesLeft: number;
  /** 0 once it has stalled. */
  readonly stallMs: number;
  /** Once in a run a millisecond may pass by itself. That shows only after code has read the time, so it waits till then. */
  readonly tick: 'unseen' | 'possible' | 'spent';
}

const toAll = ({ attached }: HostContext, event: AnyEvent): AnyEvent[] => attached.map((id) => call(id, event));

export type Common = Partial<Pick<HostContext, 'now' | 'lossesLeft' | 'stallMs' | 'tick'>>;

const onThisHost = (context: HostContext, set: Common): Required<Pick<Update<HostContext>, 'set' | 'effects'>> => ({
  set,
  effects: set.now === undefined ? [] : toAll(context, { type: 'process.clock', now: set.now }),
});

function onAllHosts(context: HostContext, set: Common, then: readonly AnyEvent[] = []): Update<HostContext> {
  const relayed = (context.otherHosts ?? []).map((id) => call(id, { type: 'weft.common', set }));
  return { set, effects: [...relayed, ...onThisHost(context, set).effects, ...then] };
}

function hear(context: HostContext, notice: Notice): Update<HostContext> {
  const { [notice.owner]: _, ...others } = context.pids;
  switch (notice.type) {
    case 'weft.attach':
      return {
        set: { attached: [...context.attached, notice.owner] },
        effects: [reply({ type: 'process.boot', now: context.now })],
      };
    case 'weft.launched':
      return { set: { pids: { ...others, [notice.owner]: notice.pid } } };
    case 'weft.ended':
      return { set: { pids: others } };
    case 'weft.advance':
      return onAllHosts(context, { now: notice.now });
    case 'weft.common':
      return onThisHost(context, notice.set);
    case 'weft.readTime':
      return context.tick === 'unseen' ? onAllHosts(context, { tick: 'possible' }) : {};
    case 'weft.endFaults':
      return onAllHosts(context, { lossesLeft: 0, stallMs: 0, tick: 'spent' });
  }
}

function noticeFootprint({ pids }: HostContext, { type, owner }: Notice): Footprint {
  if (type === 'weft.ended') return { writes: [`pid ${pids[owner]}`] };
  return type === 'weft.readTime' ? { updates: ['tick'] } : EVERYTHING;
}

export const host = {
  actor: 'disk',
  event: 'syscall',
  calls: ['probe'],
  params: {
    powerLosses: budget('How many times the power may fail, which ends every process and may undo unsynced changes'),
    stallMs: z.int().min(0).max(MAX_STALL).default(0).describe('How long the computer may stand still, once'),
  },
  start: ({
    powerLosses = 0,
    stallMs = 0,
    now = START_TIME,
    hostName,
    otherHosts = [],
  }: HostOptions & Common & AmongHosts) => ({
    ...(otherHosts.length > 0 && { hostName, otherHosts }),
    now,
    attached: [],
    pids: {},
    lossesLeft: powerLosses,
    stallMs,
    tick: 'unseen' as const,
  }),
  perform: ({ pids }, { pid }) => ({
    answer: Object.values(pids).includes(pid) ? {} : { error: { code: 'ESRCH', syscall: 'kill' } },
  }),
  footprint: (_, { pid }) => ({ reads: [`pid ${pid}`] }),
  noticeFootprint,
  hear,
  faults: {
    powerLoss: {
      possible: ({ lossesLeft }) => lossesLeft > 0,
      strike: (context) =>
        onAllHosts(context, { lossesLeft: context.lossesLeft - 1 }, toAll(context, { type: 'process.powerLoss' })),
      footprint: { crashes: true },
      describe: ({ hostName }) => `The power fails${hostName ? ` on ${hostName}` : ''}`,
    },
    stall: {
      possible: ({ stallMs }) => stallMs > 0,
      strike: (context) => onAllHosts(context, { now: context.now + context.stallMs, stallMs: 0 }),
      footprint: { writes: [FILE_TIMES] },
      describe: ({ stallMs }) => `The computer stands still for ${stallMs} ms`,
    },
    tick: {
      isOrdinary: true,
      possible: ({ tick }) => tick === 'possible',
      strike: (context) => onAllHosts(context, { now: context.now + 1, tick: 'spent' }),
      footprint: { writes: [FILE_TIMES, 'tick'] },
      describe: () => 'A millisecond passes',
    },
  },
  subject: ({ pid }) => ({ pid }),
  describe: ({ pid }) => `looks for the process ${pid}`,
} satisfies Device<HostContext, Probe>;
