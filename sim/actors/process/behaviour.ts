// A process as an actor of the kernel. Its steps (rules.ts) arrive here as events. A call goes to the actor of its
// device, which replies within the same step, and the runner then hands the answer to the program's code.
import type { Answer } from '../../devices/device.ts';
import { host, START_TIME } from '../../devices/host/host.ts';
import type { Behaviour } from '../../kernel/behaviour.ts';
import type { CoveragePoint } from '../../kernel/coverage/record.ts';
import { reused } from '../../kernel/stamps.ts';
import { type Activity, announce, FAULT, survey } from '../../kernel/survey.ts';
import { call, reply } from '../../model/effects.ts';
import type { AnyEvent } from '../../model/state.ts';
import { activityOf, hasDrawnExtreme, isAtRest, mayVerify, serversAreReady } from './activity.ts';
import { footprintOf, hasRacingTimer } from './footprint.ts';
import { owedAgain, turnsAfter } from './heartbeats.ts';
import { hearing } from './mailbox.ts';
import { fromEvent, isInternal } from './messages.ts';
import {
  afterAnswer,
  blockerOf,
  canHear,
  isImmediate,
  NOTHING,
  type PendingCall,
  type Ready,
  readyFor,
  receiverOf,
  type Timer,
  withCall,
} from './pending.ts';
import { remembered } from './remembered.ts';
import { processRules } from './rules.ts';
import { type ProcessReaction, ProcessRunner } from './runner.ts';
import type { Code } from './runtime/bundle.ts';
import { wordWaits } from './sentences.ts';
import {
  actorFor,
  boundOf,
  isAlive,
  isOver,
  type Making,
  type Phase,
  type ProcessCode,
  type ProcessContext,
  type ProcessControl,
  type ProcessEvent,
  type ProcessSpec,
  type ProcessState,
} from './state.ts';

const staying = ({ control, context, hidden }: ProcessState, ...effects: AnyEvent[]): ProcessReaction => ({
  control,
  context,
  hidden,
  effects,
});

const at = (state: ProcessState, now: number): ProcessState => ({ ...state, context: { ...state.context, now } });

const answerIn = remembered(({ type: _, ...answer }: AnyEvent): Answer => answer);

const NEVER_VERIFIED: CoveragePoint = {
  kind: 'trigger',
  name: 'verified',
  property: 'verified',
  reason:
    'verify never ran to its end. It starts once every export has returned, so give a process that need not return ' +
    'as { run, server: true }.',
  coveredBy: ['verify ended'],
  needsSearch: true,
  isNeverMeant: true,
};

/** One export of a program, as an actor of the kernel. */
export function processBehaviour(
  id: string,
  ids: readonly string[],
  code: Code,
  spec: ProcessSpec,
): Behaviour<ProcessControl> {
  const runner = new ProcessRunner(id, ids, code, spec);

  const callFor = remembered((ready: Ready) => reused(runner.callOn(ready.call)));
  const withdrawal = reused(call(id, { type: 'process.never' }));

  function make(state: ProcessState, making: Making): ProcessReaction {
    const { fault } = making;
    const effect = fault ? fault.instead && runner.callOn(fault.instead) : callFor(readyFor(state.context, making));
    if (!effect) return conclude(state, making, {});
    return { control: state.control, context: state.context, hidden: { ...state.hidden, making }, effects: [effect] };
  }

  function conclude(during: ProcessState, making: Making, given: Answer): ProcessReaction {
    const { making: _, ...hidden } = during.hidden;
    const { control, context } = during;
    const pending = afterAnswer(readyFor(context, making), making.fault?.error ? { error: making.fault.error } : given);
    const state = { control, context: { ...context, calls: withCall(context, pending).calls }, hidden };
    const couldHear = pending.answer !== undefined && canHear(state.context, pending);
    if (!making.late) return couldHear ? runner.resume(state, pending.id, pending.answer) : staying(state);
    // Only the answer shows whether a late one differs. If not, a call that nobody takes withdraws the step.
    return couldHear && runner.mayHearLate(state, pending) ? staying(state) : staying(during, withdrawal);
  }

  function fire(state: ProcessState, timer: Timer, all: Activity): ProcessReaction | undefined {
    const counts = turnsAfter(state, spec, timer, all);
    if (!counts) return undefined;
    const now = Math.max(state.context.now, timer.due);
    const fired = runner.resume(at(state, now), timer.id);
    const advance = now > state.context.now ? runner.notify({ type: 'weft.advance', now }) : [];
    const next = { ...fired, effects: [...fired.effects, ...advance] };
    // The first turn of a timeout is counted if its callback has set it again. Other timers leave nothing in the state.
    const chain = timer.chain ?? next.context.timers.find((other) => other.chain === timer.id)?.chain;
    if (chain === undefined || !isAlive(next.control.value)) return next;
    if (counts.awaited > boundOf(spec, 'timers')) return runner.truncate(next, 'timers');
    return { ...next, hidden: { ...next.hidden, turns: { ...next.hidden.turns, [chain]: counts } } };
  }

  function draw(state: ProcessState, event: ProcessEvent & { type: 'process.draw' }): ProcessReaction | undefined {
    const { id: asked, ask } = blockerOf(state.context) as PendingCall;
    const { value, seed, activity } = event;
    if ('range' in ask) return runner.resume(state, asked, { value });
    if (value === undefined) return runner.resume(state, asked, { value: { seed } });
    // A skipped pick is still offered, as the parts of a search must agree on what a process could do next.
    if (spec.skips?.includes('pick')) return undefined;
    if (!activity) return staying(state, survey(event));
    const drawn = { ...state, hidden: { ...state.hidden, drewExtreme: true as const } };
    return hasDrawnExtreme(activity) ? undefined : runner.resume(drawn, asked, { value: { value } });
  }

  /** Gathers the results of the others, ends the faults, and launches `verify`. */
  function startVerifying(state: ProcessState, awaits: readonly string[]): ProcessReaction {
    return staying(
      state,
      ...awaits.map((other) => call(other, { type: 'process.report' })),
      announce({ type: 'process.verifying' }),
      ...runner.notify({ type: 'weft.endFaults' }),
      call(id, { type: 'process.launch' }),
    );
  }

  function boot(state: ProcessState): ProcessReaction {
    if (spec.awaits) return staying(state);
    return spec.server ? runner.launch(state, 0) : staying(state, survey({ type: 'process.begin' }));
  }

  /** The steps that wait for the whole system, once it has been surveyed. */
  function proceed(state: ProcessState, type: ProcessEvent['type'], all: Activity): ProcessReaction | undefined {
    if (type === 'process.begin') return serversAreReady(all) ? runner.launch(state, 0) : staying(state);
    if (type === 'process.idle') return isAtRest(all) ? staying(state, announce({ type: 'process.rest' })) : undefined;
    if (spec.awaits) return mayVerify(all) ? startVerifying(state, spec.awaits) : undefined;
    return serversAreReady(all) ? staying(state, announce({ type: 'process.open' })) : undefined;
  }

  function obey(state: ProcessState, event: ProcessEvent): ProcessReaction | undefined {
    const { control, context, hidden } = state;
    switch (event.type) {
      case 'process.make':
        return make(state, event);
      case 'process.hear':
        return runner.resume(state, event.id, context.calls.find((pending) => pending.id === event.id)?.answer);
      case 'process.event': {
        const { answer, mailbox } = hearing(context, event);
        return runner.resume({ ...state, context: { ...context, mailbox } }, event.id, answer);
      }
      case 'process.choose':
        return runner.resume(state, event.id, { value: event.index });
      case 'process.draw':
        return draw(state, event);
      case 'process.fire': {
        const timer = context.timers.find((one) => one.id === event.id) as Timer;
        if (isImmediate(timer)) return runner.resume(state, timer.id);
        return event.activity
          ? fire(state, timer, event.activity)
          : staying(state, survey({ type: event.type, id: timer.id }));
      }
      case 'process.begin':
      case 'process.start':
      case 'process.idle':
        return event.activity
          ? proceed(state, event.type, event.activity)
          : staying(state, survey({ type: event.type }));
      case FAULT:
      case 'process.open':
      case 'process.rest': {
        const renewed = { ...state, hidden: owedAgain(hidden) };
        const idle = event.type === 'process.rest' && context.calls.find(({ ask }) => ask.call === 'idle');
        if (idle) return runner.resume(renewed, idle.id, {});
        const starts = event.type === 'process.open' && control.value === 'unstarted' && !spec.awaits;
        return starts ? runner.launch(state, 0) : staying(renewed);
      }
      case 'process.verifying':
        return isAlive(control.value) ? staying({ ...state, hidden: { ...hidden, isVerifying: true } }) : undefined;
      case 'process.race':
        return staying({ ...state, hidden: { ...hidden, isRacing: true } });
      case 'process.exit':
      case 'process.kill':
      case 'process.powerLoss':
        return isAlive(control.value) ? runner.strike(state, event.type === 'process.exit') : staying(state);
      case 'process.restart':
        return runner.launch(state, context.restarts + 1);
      case 'process.clock':
        return staying(at(state, event.now));
      case 'process.boot':
        return boot(at(state, event.now));
      case 'process.report': {
        const result = { status: hidden.returned === undefined ? control.value : 'returned', value: hidden.returned };
        return staying(state, reply({ type: 'process.result', id, result }));
      }
      case 'process.result':
        return staying({ ...state, hidden: { results: { ...hidden.results, [event.id]: event.result } } });
      case 'process.launch': {
        const results = Object.fromEntries((spec.awaits ?? []).map((other) => [other, hidden.results?.[other]]));
        return runner.launch({ ...state, hidden: { results } as ProcessState['hidden'] }, 0);
      }
      default:
        return undefined;
    }
  }

  function react(state: ProcessState, event: AnyEvent): ProcessReaction | undefined {
    if (event.type === 'process.never') return undefined;
    if (event.type === 'process.post') return staying(runner.post(state, event.mail));
    if (state.hidden.making) return conclude(state, state.hidden.making, answerIn(event));
    if (isInternal(event)) return obey(state, event as ProcessEvent);
    const receiver = receiverOf(state.context);
    return receiver && runner.resume(state, receiver.id, { value: fromEvent(event) });
  }

  return {
    code: { bundle: code.bundle, entry: spec.entry } satisfies ProcessCode,
    rules: processRules(spec),
    whyTruncated: () => runner.whyTruncated,
    waitsFor: (context) => wordWaits(context as ProcessContext),
    missed: (isComplete, keepTime) => runner.variations.missed(isComplete, keepTime),
    listens: true,
    activity: (local) => activityOf(local as ProcessState, spec),
    coverage: () => ({
      points: spec.awaits ? [NEVER_VERIFIED] : [],
      facts: spec.awaits && runner.hasEverEnded ? NEVER_VERIFIED.coveredBy : [],
    }),
    start() {
      const state = {
        control: runner.control('unstarted'),
        context: { ...NOTHING, now: START_TIME, restarts: 0 },
        hidden: {},
      };
      // Its host replies with the time, and boots it. In a system that has no host, it boots by itself.
      const hasHost = ids.includes(actorFor(spec, host));
      return hasHost
        ? staying(state, ...runner.notify({ type: 'weft.attach', callsCanFail: spec.ioErrors !== undefined }))
        : boot(state);
    },
    react: (local, event) => react(local as ProcessState, event),
    footprint(local, event) {
      // A call on its way to its device runs no code.
      const runsCode = event.type !== 'process.make' || event.fault;
      const [after, history] = runsCode ? runner.watching(() => react(local as ProcessState, event)) : [];
      return footprintOf(local as ProcessState, event, spec, after && history && { history, after });
    },
    isExposed: (local) => hasRacingTimer(local as ProcessState, spec),
    accepts: ({ value, context }, event) =>
      isInternal(event) || isOver(value as Phase) || receiverOf(context as ProcessContext) !== undefined,
  };
}
