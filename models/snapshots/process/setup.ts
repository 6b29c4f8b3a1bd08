import { assertEvent, assign, emit, enqueueActions, setup } from 'xstate';
import { call, type Effect, signal } from '../../../sim/index.ts';
import type { Result } from '../directory/calls.ts';
import { isScratch, SNAPSHOT_FOLDER } from '../rules/names.ts';
import { decodes } from '../rules/snapshot.ts';
import { auditBoot, auditServe, auditUnlink, auditVerdicts } from './audit.ts';
import { BLANK, currentEntry, type Identity, type Job, ownFile, type ProcessContext, rulesFor } from './context.ts';
import * as evidence from './evidence.ts';
import { type CallName, publication, requestOf } from './requests.ts';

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
    stampIsUnchanged: onResult((context, { stamp }) =>
      rulesFor(context).unchanged(currentEntry(context)?.stamp, stamp),
    ),
    isStale: onResult(isStale),
    // The RFC's refusal 3 again, where no survey names the directory.
    mayUnlinkScratch: onResult(
      (context, result) => isStale(context, result) && context.self.folder === SNAPSHOT_FOLDER,
    ),
    readsOwnFirst: ({ context }) => rulesFor(context).selector.ownFirst,
    decodes: onResult((_, { body }) => decodes(body)),
    ownIsDead: onResult((context, result) => context.queue[0] === ownFile(context) && provesDead(context, result)),
    stillDeadAndStamped: onResult((context, result) => provesDead(context, result) && result.stamped !== false),
    ownWasJudgedUnusable: ({ context }) =>
      context.entries.some(({ name, verdict }) => name === ownFile(context) && verdict === 'unusable'),
  },
  actions: {
    makeCall: enqueueActions(({ context, event, enqueue }, name: CallName) => {
      const attempt = requestOf(context, name);
      const request = event.type === 'io-error' ? { type: 'fail', by: attempt.by, attempt } : attempt;
      enqueue.assign({ started: true });
      enqueue.emit(call(context.self.directory, request));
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
    lookAtScratch: assign({ queue: ({ context }) => [publication(context).scratch] }),
    noteListing: assign(onResult(evidence.noteListing)),
    noteOwnFileAbsent: assign(onResult(evidence.noteOwnFileAbsent)),
    noteStamp: assign(onResult(evidence.noteStamp)),
    noteReading: assign(onResult(evidence.noteReading)),
    noteHeader: assign(onResult(evidence.noteHeader)),
    queueByHeader: assign(({ context }) => evidence.queueByHeader(context)),
    forgetFilesPassed: assign(({ context }) => evidence.forgetFilesPassed(context)),
    noteRecheck: assign(onResult(evidence.noteRecheck)),
    giveVerdicts: assign(({ context }) => evidence.giveVerdicts(context)),
    makeUpVerdict: assign({ entries: ({ context }) => [{ ...context.entries[0], verdict: 'unusable' }] }),
    notePlan: assign({ plan: ({ context }) => evidence.droppable(context).map(({ name }) => name), entries: [] }),
    queuePrunable: assign({ queue: ({ context }) => evidence.prunable(context) }),
    forgetSurvey: assign({ entries: [], plan: null }),
    queueScratch: assign(onResult((_, { names = [] }) => ({ queue: names.filter(isScratch) }))),
    noteStale: assign({ stale: ({ context }) => [...context.stale, context.queue[0]] }),
    queueStale: assign({ queue: ({ context }) => context.stale, stale: [] }),
    chooseFileRead: assign(onResult(evidence.chooseFileRead)),
    chooseBestSeen: assign(({ context }) => evidence.chooseBestSeen(context)),

    auditRefusal: enqueueActions(({ event, enqueue }) => {
      if (resultOf(event).stamp) enqueue.emit(signal('prune-refused'));
    }),
    auditVerdicts: enqueueActions(({ context, enqueue }) => auditVerdicts(context).forEach(enqueue.emit)),
    auditUnlink: enqueueActions((args) => onResult(auditUnlink)(args).forEach(args.enqueue.emit)),
    auditServe: enqueueActions((args) => onResult(auditServe)(args).forEach(args.enqueue.emit)),
    auditBoot: enqueueActions(({ context, enqueue }) => auditBoot(context).forEach(enqueue.emit)),
  },
});

export type Chart = Parameters<typeof processSetup.createStateConfig>[0];

/** A state that makes one system call, or has it fail. Either way, the directory answers `returned`. */
export function calling(name: CallName, returned: NonNullable<Chart['on']>['returned']): Chart {
  const attempt = { actions: { type: 'makeCall', params: name } } as const;
  return { on: { [name]: attempt, 'io-error': attempt, returned } };
}
