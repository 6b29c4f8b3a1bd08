// The steps that a process offers. A scenario names each by its call and its path or key, never by a line.
import QuickLRU from 'quick-lru';
import type { Call } from '../../devices/device.ts';
import { DEVICES, deviceOf, isRequest } from '../../devices/registry.ts';
import type { Rule } from '../../kernel/behaviour.ts';
import type { ChoiceData } from '../../model/actor.ts';
import { activityOf } from './activity.ts';
import { turnsAfter } from './heartbeats.ts';
import {
  answeredCalls,
  blockerOf,
  isExiting,
  nextAlone,
  type Ready,
  readyCalls,
  readyEvents,
  readyTimers,
  type Timer,
} from './pending.ts';
import type { Draw } from './runtime/turn.ts';
import type { Making, ProcessContext, ProcessControl, ProcessEvent, ProcessSpec, ProcessState } from './state.ts';

const RECENT_STATES = 1000;
const MAX_SEED = 2 ** 31 - 1;

interface Option extends ChoiceData {
  readonly shown: ChoiceData;
  readonly event: ProcessEvent;
}

export const subjectOf = (ask: Call): ChoiceData => (isRequest(ask) ? deviceOf(ask).subject(ask) : {});

/** Tells apart options that would be spelled alike, in the order in which the process asked for them. */
function numbered(options: readonly Option[]): Option[] {
  const counts = new Map<string, number>();
  return options.map((option) => {
    const spelling = JSON.stringify(option.shown, (_, value) => (typeof value === 'bigint' ? String(value) : value));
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
    eventOf: ({ event, shown }) => ({ ...(event as ProcessEvent), spelled: [name, shown] }),
    shown: (option) => (option as Option).shown,
    fairnessOf: (option) => `${name} ${JSON.stringify((option as Option).event, ['id', 'branch'])}`,
    ...rest,
  };
}

/** Every rule asks in turn about the same state, and the shrinker comes back to the states of one run many times. */
function remembering<TResult>(compute: (state: ProcessState) => TResult): (state: ProcessState) => TResult {
  const known = new QuickLRU<ProcessState, TResult>({ maxSize: RECENT_STATES });
  return (state) => {
    if (!known.has(state)) known.set(state, compute(state));
    return known.get(state) as TResult;
  };
}

const drawOf = ({ context }: { context: object }): Draw | undefined => {
  const ask = blockerOf(context as ProcessContext)?.ask;
  return ask?.call === 'draw' ? ask : undefined;
};

/** Lets a fraction or a token fall as the process's generator has it. A simulated run gives that a seed of its own. */
const drawRule: Rule<ProcessControl> = {
  name: 'draw',
  role: 'progress',
  possible: (local) => drawOf(local) !== undefined && drawOf(local)?.range === undefined,
  options: () => [{}],
  sample: (random) => ({ seed: random.int(0, MAX_SEED) }),
  allows: (_, { seed = 0, ...others }) => Number.isSafeInteger(seed) && Object.keys(others).length === 0,
  eventOf: (data) => ({ ...data, type: 'process.draw' }),
};

function picks(state: ProcessState): Option[] {
  const { range = 0, extremes } = drawOf(state) ?? {};
  const values = extremes ? (['low', 'high'] as const) : Array.from({ length: range }, (_, value) => value);
  return values.map((value) => ({ shown: { value }, event: { type: 'process.draw', value } }));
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
    return { ready: [ready].flat(), answered: [answered].flat(), arrivals: [arrival].flat(), timers: [timer].flat() };
  });
  const making = ({ pending: { id }, branch, call }: Ready, how: Pick<Making, 'late' | 'fault'>): Option => {
    const { error, data } = how.fault ?? {};
    const subject = { ...subjectOf(call), ...(how.late && { late: true }) };
    return {
      shown: error ? { call: call.call, ...subject, code: error.code, ...data } : { ...subject, ...data },
      event: { type: 'process.make', id, branch, ...how },
    };
  };
  const callRule = (name: string): Rule<ProcessControl> =>
    rule(
      name,
      (state) => {
        const ready = next(state).ready.filter(({ call }) => call.call === name);
        const late = awaits
          ? []
          : ready.filter(({ call, pending }) => !deviceOf(call).isUnobservable?.(call, pending.ask));
        return [...ready.map((one) => making(one, {})), ...late.map((one) => making(one, { late: true }))];
      },
      { possible: (local) => next(local as ProcessState).ready.some(({ call }) => call.call === name) },
    );
  const timerRule = (name: string, isImmediate: boolean): Rule<ProcessControl> =>
    rule(name, (state) =>
      next(state)
        .timers.filter(({ delay }) => (delay === 0) === isImmediate)
        .map(({ id, delay }) => ({ shown: isImmediate ? {} : { ms: delay }, event: { type: 'process.fire', id } })),
    );
  // The answers that come from no device are steps with names of their own.
  const answers =
    (name: string) =>
    (state: ProcessState): Option[] =>
      next(state)
        .answered.filter(({ ask }) => (ask.call === 'readClock' || ask.call === 'exit' ? ask.call : 'answer') === name)
        .map(({ id, ask }) => ({ shown: subjectOf(ask), event: { type: 'process.hear', id } }));
  const events = (state: ProcessState): Option[] =>
    next(state).arrivals.map(({ mail: { channel, overtakes }, index, count, listener: { id } }) => ({
      shown: { channel, ...(overtakes && { overtakes }), ...(count > 1 && { together: count }) },
      event: { type: 'process.event', id, index, count },
    }));
  const exits = (state: ProcessState): Option[] =>
    isExiting(state.context) ? [{ shown: {}, event: { type: 'process.exit' } }] : answers('exit')(state);
  const rests = ({ context }: ProcessState): Option[] =>
    context.calls.some(({ ask }) => ask.call === 'idle') && !spec.isFormat1
      ? [{ shown: {}, event: { type: 'process.idle' } }]
      : [];
  const choices = ({ context }: ProcessState): Option[] => {
    const { id = 0, ask } = blockerOf(context) ?? {};
    const options = ask?.call === 'choose' ? ask.options : [];
    return options.map((value, index) => ({ shown: { value }, event: { type: 'process.choose', id, index } }));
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
      phases.includes(control.value) ? [{ shown: {}, event: { type } }] : [];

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
    ...fault('kill', kills, when('process.kill', 'running', 'finishing')),
    ...fault('fail', ioErrors, failures),
    ...fault('shortWrite', shortWrites, shortfalls),
  ];
}
