import { assertEvent, assign, emit, enqueueActions, setup } from 'xstate';
import { call, type Effect, signal } from '../../../sim/index.ts';
import type { Result } from '../directory/calls.ts';
import { isScratch, SNAPSHOT_FOLDER } from '../names.ts';
import { auditBoot, auditServe, auditUnlink, auditVerdicts } from './audit.ts';
import { BLANK, currentEntry, type Identity, type Job, ownFile, type ProcessContext, rulesFor } from './context.ts';
import { decide, type Source } from './decision.ts';
import * as evidence from './evidence.ts';
import { type CallName, requestOf } from './requests.ts';

export type ProcessEvent =
  | { [TName in CallName]: { type: TName } }[CallName]
  | { type: 'returned'; result: Result }
  // From a machine that runs the process as a part of itself.
  | { type: 'start'; job: Job }
  | { type: 'kill' }
  | { type: 'io-error' }
  | { type: 'crash' }
  | { type: 'power-off' };

interface Arguments {
  context: ProcessContext;
  event: ProcessEvent;
}

function resultOf(event: ProcessEvent): Result {
  assertEvent(event, 'returned');
  return event.result;
}

/** Lets a function of a call's result stand as a guard or an assigner. */
function onResult<TValue>(use: (context: ProcessContext, result: Result) => TValue): (args: Arguments) => TValue {
  return ({ context, event }) => use(context, resultOf(event));
}

function isStale(context: ProcessContext, { stamp, now = 0 }: Result): boolean {
  return stamp !== undefined && rulesFor(context).isStale(now - stamp.mtime);
}

function provesDead(context: ProcessContext, result: Result): boolean {
  return rulesFor(context).provesDead.includes(evidence.readingOf(result).kind);
}

/** The guards and actions from which every process's chart is built. */
export const processSetup = setup({
  types: {} as {
    context: ProcessContext;
    events: ProcessEvent;
    input: { self: Identity; job: Job | null };
    emitted: Effect;
  },
  guards: {
    hasJob: ({ context }) => context.job !== null,
    hasStarted: ({ context }) => context.started,
    takesLock: ({ context }) => context.self.policy.locking === 'directory',
    failed: onResult((_, { error }) => error !== undefined),
    notFound: onResult((_, { error }) => error === 'ENOENT'),
    queueIsEmpty: ({ context }) => context.queue.length === 0,
    statsFirst: ({ context }) => rulesFor(context).probes[0] === 'stat',
    stampIsUnchanged: onResult((context, { stamp }) =>
      rulesFor(context).unchanged(currentEntry(context)?.stamp, stamp),
    ),
    isStale: onResult(isStale),
    mayUnlinkScratch: onResult(
      (context, result) => isStale(context, result) && context.self.folder === SNAPSHOT_FOLDER,
    ),
    readsOwnFirst: ({ context }) => rulesFor(context).selector.ownFirst,
    provesDead: onResult(provesDead),
    stillDeadAndStamped: onResult((context, result) => provesDead(context, result) && result.stamped !== false),
    ownCompetedAndIsDead: ({ context }) =>
      !rulesFor(context).selector.ownFirst &&
      context.entries.some(({ name, verdict }) => name === ownFile(context) && verdict === 'unusable'),
    sweepsOnBoot: ({ context }) => rulesFor(context).sweepsOnBoot,
  },
  actions: {
    makeCall: enqueueActions(({ context, enqueue }, name: CallName) => {
      enqueue.assign({ started: true });
      enqueue.emit(call(context.self.directory, requestOf(context, name)));
    }),
    failCall: enqueueActions(({ context, enqueue }, name: CallName) => {
      enqueue.assign({ started: true });
      enqueue.emit(
        call(context.self.directory, { type: 'fail', by: context.self.id, attempt: requestOf(context, name) }),
      );
    }),
    releaseHandleAndLock: emit(({ context: { self } }) => call(self.directory, { type: 'exit', by: self.id })),
    takeJob: assign(({ event }) => {
      assertEvent(event, 'start');
      return { job: event.job };
    }),
    forgetWork: assign(BLANK),
    forgetJob: assign({ job: null, outcome: null }),
    forgetOutcome: assign({ outcome: null }),
    /** A model that starts processes itself provides this, to hear that one has finished and to take its job away. */
    report: enqueueActions(() => {}),

    nextFile: assign({ queue: ({ context }) => context.queue.slice(1) }),
    lookAtOwnFile: assign(({ context }) => evidence.lookAt([ownFile(context) ?? ''])),
    lookAtGivenPath: assign(({ context }) => evidence.lookAt([context.job?.path ?? ''])),
    noteListing: assign(onResult(evidence.noteListing)),
    noteOwnFileAbsent: assign(onResult(evidence.noteOwnFileAbsent)),
    noteStamp: assign(onResult(evidence.noteStamp)),
    noteReading: assign(onResult(evidence.noteReading)),
    noteRecheck: assign(onResult(evidence.noteRecheck)),
    giveVerdicts: assign(({ context }) => evidence.giveVerdicts(context)),
    makeUpVerdict: assign({ entries: ({ context }) => [{ ...context.entries[0], verdict: 'unusable' }] }),
    notePlan: assign({ plan: ({ context }) => evidence.droppable(context).map(({ name }) => name), entries: [] }),
    queuePrunable: assign({ queue: ({ context }) => evidence.prunable(context) }),
    forgetSurvey: assign({ entries: [], plan: null }),
    queueScratch: assign(onResult((_, { names = [] }) => ({ queue: names.filter(isScratch) }))),
    noteStale: assign({ stale: ({ context }) => [...context.stale, context.queue[0]] }),
    queueStale: assign({ queue: ({ context }) => context.stale, stale: [] }),
    chooseSnapshot: assign(({ context }, source: Source) => ({ outcome: decide(context, source) })),

    auditRefusal: enqueueActions(({ event, enqueue }) => {
      if (resultOf(event).stamp) enqueue.emit(signal('prune-refused'));
    }),
    auditVerdicts: enqueueActions(({ context, enqueue }) => {
      for (const finding of auditVerdicts(context)) enqueue.emit(finding);
    }),
    auditUnlink: enqueueActions(({ context, event, enqueue }) => {
      for (const finding of auditUnlink(context, resultOf(event))) enqueue.emit(finding);
    }),
    auditBoot: enqueueActions(({ context, enqueue }, source: Source) => {
      for (const finding of auditBoot(context, source)) enqueue.emit(finding);
    }),
    auditServe: enqueueActions(({ context, event, enqueue }) => {
      for (const finding of auditServe(context, resultOf(event))) enqueue.emit(finding);
    }),
  },
});

export const chart = processSetup.createStateConfig;

export type Chart = Parameters<typeof chart>[0];

/** The two ways in which a state's one system call may go. Either way, the directory answers `returned`. */
export function attempt(name: CallName): Chart['on'] {
  return {
    [name]: { actions: { type: 'makeCall', params: name } },
    'io-error': { actions: { type: 'failCall', params: name } },
  };
}
