import { assertEvent, assign, emit, enqueueActions, setup } from 'xstate';
import { call, type Effect, signal } from '../../../sim/index.ts';
import type { Result } from '../directory/calls.ts';
import { isScratch, SNAPSHOT_FOLDER } from '../rules/names.ts';
import { decodes } from '../rules/snapshot.ts';
import * as audit from './audit.ts';
import {
  BLANK,
  currentEntry,
  type Identity,
  isOwnIn,
  type Job,
  NO_TALLY,
  ownFile,
  type ProcessContext,
  rulesFor,
} from './context.ts';
import * as evidence from './evidence.ts';
import { type CallName, publication, requestOf } from './requests.ts';
import { hasRunsLeft, markStarted, nextRun } from './runs.ts';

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
  return ({ context, event }) => use(context, evidence.asSeenBy(context, resultOf(event)));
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
    hasRunsLeft: ({ context }) => hasRunsLeft(context),
    replayed: ({ context }) => !context.outcome?.adopted,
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
    ownIsDead: onResult((context, result) => isOwnIn(context)(context.queue[0]) && provesDead(context, result)),
    mayDropOwn: onResult(
      (context, result) => provesDead(context, result) && rulesFor(context).dropsOwn(result.stamped !== false),
    ),
    ownWasJudgedUnusable: ({ context }) => evidence.ownUnusable(context) !== undefined,
  },
  actions: {
    makeCall: enqueueActions(({ context, event, enqueue }, name: CallName) => {
      const attempt = requestOf(context, name);
      const request = event.type === 'io-error' ? { type: 'fail', by: attempt.by, attempt } : attempt;
      enqueue.assign(markStarted(context));
      enqueue.emit(call(context.self.directory, request));
    }),
    releaseHandleAndLock: emit(({ context: { self } }) => call(self.directory, { type: 'exit', by: self.id })),
    takeJob: assign(({ event }) => {
      assertEvent(event, 'start');
      return { job: event.job };
    }),
    forgetWork: assign(BLANK),
    nextRun: assign(({ context }) => nextRun(context)),
    forgetJob: assign({ job: null, outcome: null, tally: NO_TALLY }),
    forgetBoot: assign({ ...BLANK, started: true }),
    forgetOutcome: assign({ outcome: null }),
    /** A model that starts processes itself provides this, to hear that one has finished and to take its job away. */
    report: enqueueActions(() => {}),

    nextFile: assign({ queue: ({ context }) => context.queue.slice(1), quarantined: false }),
    noteQuarantined: assign({ quarantined: true }),
    lookAtOwnUnusable: assign(({ context }) => evidence.lookAt([evidence.ownUnusable(context) ?? ''])),
    lookAtOwnFile: assign(({ context }) => evidence.lookAt([ownFile(context) ?? ''])),
    lookAtGivenPath: assign(({ context }) => evidence.lookAt([context.job?.path ?? ''])),
    lookAtScratch: assign({ queue: ({ context }) => [publication(context).scratch] }),
    noteListing: assign(onResult(evidence.noteListing)),
    keepOwnNames: assign(({ context }) => evidence.keepOwnNames(context)),
    forgetListing: assign(({ context }) => evidence.forgetListing(context)),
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
    auditVerdicts: enqueueActions(({ context, enqueue }) => audit.auditVerdicts(context).forEach(enqueue.emit)),
    auditUnlink: enqueueActions((args) => {
      onResult(audit.auditUnlink)(args).forEach(args.enqueue.emit);
      args.enqueue.assign({ tally: onResult(audit.tallyUnlink)(args) });
    }),
    auditServe: enqueueActions((args) => onResult(audit.auditServe)(args).forEach(args.enqueue.emit)),
    auditServeByListing: enqueueActions(({ context, enqueue }) =>
      audit.auditServeByListing(context).forEach(enqueue.emit),
    ),
    auditBoot: enqueueActions(({ context, enqueue }) => {
      audit.auditBoot(context).forEach(enqueue.emit);
      enqueue.assign({ tally: audit.tallyBoot(context) });
    }),
    tallyOwnUnusable: assign({ tally: ({ context }) => ({ ...context.tally, ownUnusableIn: context.run }) }),
    noteCrowd: assign(onResult(({ ghost }, result) => ({ ghost: { ...ghost, crowd: audit.crowdIn(result) } }))),
    auditSurvivors: enqueueActions((args) => {
      onResult(audit.auditSurvivors)(args).forEach(args.enqueue.emit);
      args.enqueue.assign({ ghost: { ...args.context.ghost, crowd: [] } });
    }),
  },
});

export type Chart = Parameters<typeof processSetup.createStateConfig>[0];

/** A state that makes one system call, or has it fail. Either way, the directory answers `returned`. */
export function calling(name: CallName, returned: NonNullable<Chart['on']>['returned']): Chart {
  const attempt = { actions: { type: 'makeCall', params: name } } as const;
  return { on: { [name]: attempt, 'io-error': attempt, returned } };
}
