// The steps that a process offers. A scenario names each by its call and its path or key, never by a line.
import QuickLRU from 'quick-lru';
import { DEVICES, deviceOf } from '../../devices/registry.ts';
import type { Rule } from '../../kernel/behaviour.ts';
import type { Task } from '../../kernel/footprint.ts';
import { reused } from '../../kernel/stamps.ts';
import type { ChoiceData } from '../../model/actor.ts';
import { activityOf } from './activity.ts';
import { AT_REST, answerTask, callTask, eventTask, timerTask } from './footprint.ts';
import { turnsAfter } from './heartbeats.ts';
import {
  answeredCalls,
  blockerOf,
  isExiting,
  nextAlone,
  type PendingCall,
  type Ready,
  readyCalls,
  readyEvents,
  readyTimers,
  subjectOf,
  type Timer,
} from './pending.ts';
import { RACE, requestsIn } from './races.ts';
import { remembered } from './remembered.ts';
import type { Draw } from './runtime/turn.ts';
import type { Making, ProcessContext, ProcessControl, ProcessEvent, ProcessSpec, ProcessState } from './state.ts';

const RECENT_STATES = 1000;
const MAX_SEED = 2 ** 31 - 1;

interface Option extends ChoiceData {
  readonly shown: ChoiceData;
  readonly event: ProcessEvent;
  readonly task?: Task;
}

const spellingOf = remembered(({ shown }: Option) => ({
  text: JSON.stringify(shown, (_, value) => (typeof value === 'bigint' ? String(value) : value)),
}));

/** Tells apart options that would be spelled alike, in the order in which the process asked for them. */
function numbered(options: readonly Option[]): readonly Option[] {
  if (options.length < 2) return options;
  const counts = new Map<string, number>();
  return options.map((option) => {
    const spelling = spellingOf(option).text;
    const nth = (counts.get(spelling) ?? 0) + 1;
    counts.set(spelling, nth);
    return nth === 1 ? option : { ...option, shown: { ...option.shown, nth } };
  });
}

function rule(
  name: string,
  optionsOf: (state: ProcessState) => Option[],
  rest: Partial<Rule<ProcessControl>> = {},
): Rule<ProcessControl> {
  return {
    name,
    role: 'progress',
    possible: (local) => optionsOf(local as ProcessState).length > 0,
    options: (_, local) => numbered(optionsOf(local as ProcessState)),
    // The kernel takes two moves with one event for the same move, and ids alone recur with other meanings.
    eventOf: remembered(({ event, shown }: ChoiceData) =>
      reused({ ...(event as ProcessEvent), spelled: [name, shown] }),
    ),
    shown: (option) => (option as Option).shown,
    fairnessOf: (option) => `${name} ${JSON.stringify((option as Option).event, ['id', 'branch'])}`,
    taskOf: (option) => (option as Option).task,
    ...rest,
  };
}

/** Every rule asks in turn about the same state, and the shrinker comes back to the states of one run many times. */
function remembering<TResult>(compute: (state: ProcessState) => TResult): (state: ProcessState) => TResult {
  const known = new QuickLRU<ProcessState, TResult>({ maxSize: RECENT_STATES });
  let latest: { state: ProcessState; result: TResult } | undefined;
  return (state) => {
    if (latest?.state !== state) {
      latest = { state, result: known.get(state) ?? compute(state) };
      known.set(state, latest.result);
    }
    return latest.result;
  };
}

const drawOf = ({ context }: { context: object }): Draw | undefined => {
  const ask = blockerOf(context as ProcessContext)?.ask;
  return ask?.call === 'draw' ? ask : undefined;
};

const pauseOf = ({ context }: { context: object }): Task =>
  answerTask(blockerOf(context as ProcessContext) as PendingCall);

/** Lets a fraction or a token fall as the process's generator has it. A simulated run gives that a seed of its own. */
const drawRule: Rule<ProcessControl> = {
  name: 'draw',
  role: 'progress',
  possible: (local) => drawOf(local) !== undefined && drawOf(local)?.range === undefined,
  options: (_, local) => [{ task: pauseOf(local) }],
  shown: ({ task: _, ...data }) => data,
  taskOf: ({ task }) => task as Task,
  sample: (random) => ({ seed: random.int(0, MAX_SEED) }),
  allows: (_, { seed = 0, ...others }) => Number.isSafeInteger(seed) && Object.keys(others).length === 0,
  eventOf: ({ task: _, ...data }) => ({ ...data, type: 'process.draw' }),
};

const hearing = remembered(
  (pending: PendingCall): Option => ({
    shown: subjectOf(pending.ask),
    event: { type: 'process.hear', id: pending.id },
    task: pending.ask.call === 'exit' ? undefined : answerTask(pending),
  }),
);

function picks(state: ProcessState): Option[] {
  const { range = 0, extremes } = drawOf(state) ?? {};
  const values = extremes ? (['low', 'high'] as const) : Array.from({ length: range }, (_, value) => value);
  return values.map((value) => ({ shown: { value }, event: { type: 'process.draw', value }, task: pauseOf(state) }));
}

export function processRules(spec: ProcessSpec): Rule<ProcessControl>[] {
  const { awaits, kills, ioErrors, shortWrites, restart } = spec;
  const next = remembering((state) => {
    const { context } = state;
    if (!awaits)
      return {
        ready: readyCalls(context),
        answered: answeredCalls(context),
        arrivals: readyEvents(context),
        timers: readyTimers(context),
      };
    const mayFire = (timer: Timer): boolean => turnsAfter(state, spec, timer, activityOf(state, spec)) !== undefined;
    const { ready = [], answered = [], arrival = [], timer = [] } = nextAlone(context, mayFire);
    const racing = state.hidden.isRacing && readyCalls(context).filter(({ order }) => order === 0);
    return {
      ready: racing || [ready].flat(),
      answered: [answered].flat(),
      arrivals: [arrival].flat(),
      timers: [timer].flat(),
    };
  });
  const making = ({ pending, branch, call, order }: Ready, how: Pick<Making, 'late' | 'fault'>): Option => {
    const { error, data } = how.fault ?? {};
    const subject = { ...subjectOf(call), ...(how.late && { late: true }) };
    return {
      shown: error ? { call: call.call, ...subject, code: error.code, ...data } : { ...subject, ...data },
      event: { type: 'process.make', id: pending.id, branch, ...how },
      task: { ...callTask(pending, order), ...(!how.fault && { [how.late ? 'way' : 'fuses']: branch }) },
    };
  };
  const makingAtOnce = remembered((ready: Ready) => making(ready, {}));
  const makingLate = remembered((ready: Ready) => making(ready, { late: true }));
  const callRule = (name: string): Rule<ProcessControl> =>
    rule(
      name,
      (state) => {
        const ready = next(state).ready.filter(({ call }) => call.call === name);
        const late = awaits
          ? []
          : ready.filter(({ call, pending }) => !deviceOf(call).isUnobservable?.(call, pending.ask));
        return [...ready.map(makingAtOnce), ...late.map(makingLate)];
      },
      { possible: (local) => next(local as ProcessState).ready.some(({ call }) => call.call === name) },
    );
  const timerRule = (name: string, isImmediate: boolean): Rule<ProcessControl> =>
    rule(name, (state) =>
      next(state)
        .timers.filter(({ delay }) => (delay === 0) === isImmediate)
        .map((timer, order) => ({
          shown: isImmediate ? {} : { ms: timer.delay },
          event: { type: 'process.fire', id: timer.id },
          task: timerTask(timer, order, spec),
        })),
    );
  // The answers that come from no device are steps with names of their own.
  const answers =
    (name: string) =>
    (state: ProcessState): Option[] =>
      next(state)
        .answered.filter(({ ask }) => (ask.call === 'readClock' || ask.call === 'exit' ? ask.call : 'answer') === name)
        .map(hearing);
  const events = (state: ProcessState): Option[] =>
    next(state).arrivals.map((arrival) => {
      const { mail, index, count, listener } = arrival;
      const { channel, overtakes } = mail;
      return {
        shown: { channel, ...(overtakes && { overtakes }), ...(count > 1 && { together: count }) },
        event: { type: 'process.event', id: listener.id, index, count },
        task: eventTask(arrival, state.context.mailbox),
      };
    });
  const exits = (state: ProcessState): Option[] =>
    isExiting(state.context) ? [{ shown: {}, event: { type: 'process.exit' } }] : answers('exit')(state);
  const rests = ({ context }: ProcessState): Option[] =>
    context.calls.some(({ ask }) => ask.call === 'idle') && !spec.isFormat1
      ? [{ shown: {}, event: { type: 'process.idle' }, task: AT_REST }]
      : [];
  const choices = (state: ProcessState): Option[] => {
    const { id = 0, ask } = blockerOf(state.context) ?? {};
    const options = ask?.call === 'choose' ? ask.options : [];
    return options.map((value, index) => ({
      shown: { value },
      event: { type: 'process.choose', id, index },
      task: pauseOf(state),
    }));
  };
  const faultsOf = (ready: Ready, withError: boolean): Option[] =>
    (deviceOf(ready.call).callFaults?.(ready.call) ?? [])
      .filter(({ error }) => (error !== undefined) === withError)
      .map((fault) => making(ready, { fault }));
  const failures = (state: ProcessState): Option[] => next(state).ready.flatMap((one) => faultsOf(one, true));
  // Only a call that the program makes itself can come up short: `writeFile` and its like go on until all is written.
  const shortfalls = (state: ProcessState): Option[] =>
    next(state).ready.flatMap((one) => (one.pending.ask.call === one.call.call ? faultsOf(one, false) : []));
  const when =
    (type: 'process.kill' | 'process.restart' | 'process.start', ...phases: string[]) =>
    ({ control }: ProcessState): Option[] =>
      phases.includes(control.value) ? [{ shown: {}, event: { type }, task: awaits ? AT_REST : undefined }] : [];

  const mayRace = awaits && !spec.isFormat1 && !spec.skips?.includes(RACE);
  const races = ({ context, hidden }: ProcessState): Option[] =>
    !hidden.isRacing && requestsIn(context).length > 1 ? [{ shown: {}, event: { type: 'process.race' } }] : [];

  const fault = (
    name: string,
    budget: string | undefined,
    optionsOf: (state: ProcessState) => Option[],
  ): Rule<ProcessControl>[] =>
    budget
      ? [rule(name, (state) => (state.hidden.isVerifying ? [] : optionsOf(state)), { role: 'fault', budget })]
      : [];

  return [
    rule('answer', answers('answer')),
    ...DEVICES.flatMap(({ calls }) => calls).map(callRule),
    rule('event', events),
    timerRule('immediate', true),
    timerRule('timer', false),
    rule('choose', choices),
    drawRule,
    rule('pick', picks),
    rule('readClock', answers('readClock')),
    rule('idle', rests),
    rule('exit', exits),
    rule('start', when('process.start', 'unstarted')),
    ...(restart ? [rule('restart', when('process.restart', 'down'))] : []),
    ...(mayRace ? [rule(RACE, races, { role: 'fault' })] : []),
    ...fault('kill', kills, when('process.kill', 'running', 'finishing')),
    ...fault('fail', ioErrors, failures),
    ...fault('shortWrite', shortWrites, shortfalls),
  ];
}
