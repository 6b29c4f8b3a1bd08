// A process as an actor of the kernel. Its steps (rules.ts) arrive here as events. A call goes to the actor of its
// device, which replies within the same step, and the runner then hands the answer to the program's code.
import type { Answer } from '../../devices/device.ts';
import { host, START_TIME } from '../../devices/host/host.ts';
import { deviceOf } from '../../devices/registry.ts';
import type { Behaviour } from '../../kernel/behaviour.ts';
import { call, reply } from '../../model/effects.ts';
import { ModelError } from '../../model/errors.ts';
import type { AnyEvent } from '../../model/state.ts';
import { fromEvent, isInternal } from './messages.ts';
import { blockerOf, canHear, NOTHING, type PendingCall, readyFor, withCall, withProgress } from './pending.ts';
import { processRules } from './rules.ts';
import { type ProcessReaction, ProcessRunner } from './runner.ts';
import type { Code } from './runtime/bundle.ts';
import {
  actorFor,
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

const receiverOf = (context: ProcessContext): PendingCall | undefined =>
  blockerOf(context) ? undefined : context.calls.find(({ ask }) => ask.call === 'receive');

const staying = (state: ProcessState, ...effects: AnyEvent[]): ProcessReaction => ({ ...state, effects });

const at = (state: ProcessState, now: number): ProcessState => ({ ...state, context: { ...state.context, now } });

/** One export of a program, as an actor of the kernel. */
export function processBehaviour(
  id: string,
  ids: readonly string[],
  code: Code,
  spec: ProcessSpec,
): Behaviour<ProcessControl> {
  const runner = new ProcessRunner(id, ids, code, spec);

  function make(state: ProcessState, making: Making): ProcessReaction {
    const made = making.fault ? making.fault.instead : readyFor(state.context, making).call;
    if (!made) return conclude(state, making, {});
    const device = deviceOf(made);
    const actor = actorFor(spec, device);
    if (!ids.includes(actor)) throw new ModelError(`${id} calls ${made.call}, but the system has no actor "${actor}".`);
    const event = { type: device.event, owner: id, ...made };
    return staying({ ...state, hidden: { ...state.hidden, making } }, call(actor, event));
  }

  function conclude(during: ProcessState, making: Making, given: Answer): ProcessReaction {
    const { making: _, ...hidden } = during.hidden;
    const { pending: before, branch } = readyFor(during.context, making);
    const pending = withProgress(before, branch, making.fault?.error ? { error: making.fault.error } : given);
    const state = { ...during, hidden, context: { ...during.context, ...withCall(during.context, pending) } };
    const couldHear = pending.answer !== undefined && canHear(state.context, pending);
    if (!making.late) return couldHear ? runner.resume(state, pending.id, pending.answer) : staying(state);
    // Only the answer shows whether a late one differs. If not, a call that nobody takes withdraws the step.
    return couldHear && runner.mayHearLate(state, pending)
      ? staying(state)
      : staying(state, call(id, { type: 'process.never' }));
  }

  function fire(state: ProcessState, timer: number): ProcessReaction {
    const { now, timers } = state.context;
    const due = Math.max(now, timers.find((one) => one.id === timer)?.due ?? now);
    const next = runner.resume(at(state, due), timer);
    return due === now
      ? next
      : { ...next, effects: [...next.effects, ...runner.notify({ type: 'weft.advance', now: due })] };
  }

  const boot = (state: ProcessState): ProcessReaction => (spec.awaits ? staying(state) : runner.launch(state, 0));

  function obey(state: ProcessState, event: ProcessEvent): ProcessReaction | undefined {
    const { control, context, hidden } = state;
    switch (event.type) {
      case 'process.make':
        return make(state, event);
      case 'process.hear':
        return runner.resume(state, event.id, context.calls.find((pending) => pending.id === event.id)?.answer);
      case 'process.choose':
        return runner.resume(state, event.id, { value: event.index });
      case 'process.fire':
        return fire(state, event.id);
      case 'process.exit':
      case 'process.kill':
      case 'process.powerLoss':
        return isAlive(control.value) ? runner.strike(state) : staying(state);
      case 'process.restart':
        return runner.launch(state, context.restarts + 1);
      case 'process.clock':
        return staying(at(state, event.now));
      case 'process.boot':
        return boot(at(state, event.now));
      case 'process.start': {
        const reports = (spec.awaits ?? []).map((other) => call(other, { type: 'process.report' }));
        return staying(
          state,
          ...reports,
          ...runner.notify({ type: 'weft.endFaults' }),
          call(id, { type: 'process.launch' }),
        );
      }
      case 'process.report': {
        const result = { status: control.value, value: hidden.returned };
        return isOver(control.value) ? staying(state, reply({ type: 'process.result', id, result })) : undefined;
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

  return {
    code: { bundle: code.bundle, entry: spec.entry } satisfies ProcessCode,
    rules: processRules(spec),
    cutShort: () => runner.cutShort,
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
    react(local, event) {
      const state = local as ProcessState;
      const { type: _, ...answer } = event;
      if (state.hidden.making) return conclude(state, state.hidden.making, answer);
      if (isInternal(event)) return obey(state, event as ProcessEvent);
      const receiver = receiverOf(state.context);
      return receiver && runner.resume(state, receiver.id, { value: fromEvent(event) });
    },
    accepts: ({ value, context }, event) =>
      isInternal(event) || isOver(value as Phase) || receiverOf(context as ProcessContext) !== undefined,
  };
}
