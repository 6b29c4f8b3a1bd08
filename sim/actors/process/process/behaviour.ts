import { START_TIME } from '../../../devices/disk/volume.ts';
import type { Behaviour } from '../../../kernel/behaviour.ts';
import { call, reply } from '../../../model/effects.ts';
import { ModelError } from '../../../model/errors.ts';
import type { AnyEvent } from '../../../model/state.ts';
import { type Answer, failureOf, isStoreCall } from '../calls/calls.ts';
import type { Code } from '../runtime/bundle.ts';
import { blockerOf, callOf, canHear, NOTHING, type Pending, readyFor, withCall, withProgress } from './agenda.ts';
import { Life, type ProcessReaction } from './life.ts';
import { fromEvent, isInternal } from './messages.ts';
import { processRules } from './rules.ts';
import {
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

const receiverOf = (context: ProcessContext): Pending | undefined =>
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
  const life = new Life(id, ids, code, spec);
  const { disk } = life;

  function make(state: ProcessState, making: Making): ProcessReaction {
    const made = callOf(state.context, making);
    // A close that fails has closed all the same.
    if (making.code && !making.half && made.call !== 'close') return conclude(state, making, {});
    const [device, event] = isStoreCall(made)
      ? [spec.store ?? 'store', { type: 'request', ...made }]
      : [spec.disk ?? 'disk', { type: 'syscall', owner: id, ...made }];
    if (!ids.includes(device))
      throw new ModelError(`${id} calls ${made.call}, but the system has no actor "${device}".`);
    return staying({ ...state, hidden: { ...state.hidden, making } }, call(device, event));
  }

  function conclude(during: ProcessState, making: Making, given: Answer): ProcessReaction {
    const { making: _, ...hidden } = during.hidden;
    const { pending: before, branch, call: made } = readyFor(during.context, making);
    const pending = withProgress(before, branch, making.code ? { error: failureOf(made, making.code) } : given);
    const state = { ...during, hidden, context: { ...during.context, ...withCall(during.context, pending) } };
    const couldHear = pending.answer !== undefined && canHear(state.context, pending);
    if (!making.late) return couldHear ? life.resume(state, pending.id, pending.answer) : staying(state);
    // Only the answer shows whether a late one differs. If not, a call that nobody takes withdraws the step.
    return couldHear && life.mayHearLate(state, pending)
      ? staying(state)
      : staying(state, call(id, { type: 'process.never' }));
  }

  function fire(state: ProcessState, timer: number): ProcessReaction {
    const { now, timers } = state.context;
    const due = Math.max(now, timers.find((one) => one.id === timer)?.due ?? now);
    const next = life.resume(at(state, due), timer);
    return due === now
      ? next
      : { ...next, effects: [...next.effects, ...life.toDisk({ type: 'weft.advance', now: due })] };
  }

  const boot = (state: ProcessState): ProcessReaction => (spec.awaits ? staying(state) : life.launch(state, 0));

  function obey(state: ProcessState, event: ProcessEvent): ProcessReaction | undefined {
    const { control, context, hidden } = state;
    switch (event.type) {
      case 'process.make':
        return make(state, event);
      case 'process.hear':
        return life.resume(state, event.id, context.calls.find((pending) => pending.id === event.id)?.answer);
      case 'process.choose':
        return life.resume(state, event.id, { value: event.index });
      case 'process.fire':
        return fire(state, event.id);
      case 'process.exit':
      case 'process.kill':
      case 'process.powerLoss':
        return isAlive(control.value) ? life.strike(state) : staying(state);
      case 'process.restart':
        return life.launch(state, context.restarts + 1);
      case 'process.clock':
        return staying(at(state, event.now));
      case 'process.boot':
        return boot(at(state, event.now));
      case 'process.start': {
        const reports = (spec.awaits ?? []).map((other) => call(other, { type: 'process.report' }));
        return staying(
          state,
          ...reports,
          ...life.toDisk({ type: 'weft.endFaults' }),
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
        return life.launch({ ...state, hidden: { results } as ProcessState['hidden'] }, 0);
      }
      default:
        return undefined;
    }
  }

  return {
    code: { bundle: code.bundle, entry: spec.entry } satisfies ProcessCode,
    rules: processRules(spec),
    cutShort: () => life.cutShort,
    start() {
      const state = {
        control: life.control('unstarted'),
        context: { ...NOTHING, now: START_TIME, restarts: 0 },
        hidden: {},
      };
      return disk === undefined ? boot(state) : staying(state, call(disk, { type: 'weft.attach', owner: id }));
    },
    react(local, event) {
      const state = local as ProcessState;
      const { type: _, ...answer } = event;
      if (state.hidden.making) return conclude(state, state.hidden.making, answer);
      if (isInternal(event)) return obey(state, event as ProcessEvent);
      const receiver = receiverOf(state.context);
      return receiver && life.resume(state, receiver.id, { value: fromEvent(event) });
    },
    accepts: ({ value, context }, event) =>
      isInternal(event) || isOver(value as Phase) || receiverOf(context as ProcessContext) !== undefined,
  };
}
