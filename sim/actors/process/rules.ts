// The steps that a process offers. A scenario names each by its call and its path or key, never by a line.
import type { Call } from '../../devices/device.ts';
import { DEVICES, deviceOf, isRequest } from '../../devices/registry.ts';
import type { Rule } from '../../kernel/behaviour.ts';
import type { ChoiceData } from '../../model/actor.ts';
import {
  answeredCalls,
  blockerOf,
  isExiting,
  nextAlone,
  type PendingOperations,
  type Ready,
  readyCalls,
  readyTimers,
} from './pending.ts';
import type { Making, ProcessControl, ProcessEvent, ProcessSpec, ProcessState } from './state.ts';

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
    dutyOf: (option) => `${name} ${JSON.stringify((option as Option).event, ['id', 'branch'])}`,
    ...rest,
  };
}

/** Every rule asks in turn about the same state. */
function rememberingLast<TResult>(
  compute: (operations: PendingOperations) => TResult,
): (operations: PendingOperations) => TResult {
  let last: { operations: PendingOperations; result: TResult } | undefined;
  return (operations) => {
    if (last?.operations !== operations) last = { operations, result: compute(operations) };
    return last.result;
  };
}

export function processRules({ awaits, kills, ioErrors, shortWrites, restart }: ProcessSpec): Rule<ProcessControl>[] {
  const next = rememberingLast((operations) => {
    if (!awaits)
      return { ready: readyCalls(operations), answered: answeredCalls(operations), timers: readyTimers(operations) };
    const { ready = [], answered = [], timer = [] } = nextAlone(operations);
    return { ready: [ready].flat(), answered: [answered].flat(), timers: [timer].flat() };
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
    rule(name, ({ context }) => {
      const ready = next(context).ready.filter(({ call }) => call.call === name);
      const late = awaits
        ? []
        : ready.filter(({ call, pending }) => !deviceOf(call).isUnobservable?.(call, pending.ask));
      return [...ready.map((one) => making(one, {})), ...late.map((one) => making(one, { late: true }))];
    });
  const timerRule = (name: string, isImmediate: boolean): Rule<ProcessControl> =>
    rule(name, ({ context }) =>
      next(context)
        .timers.filter(({ delay }) => (delay === 0) === isImmediate)
        .map(({ id, delay }) => ({ shown: isImmediate ? {} : { ms: delay }, event: { type: 'process.fire', id } })),
    );
  const answers = ({ context }: ProcessState): Option[] =>
    next(context).answered.map(({ id, ask }) => ({ shown: subjectOf(ask), event: { type: 'process.hear', id } }));
  const choices = ({ context }: ProcessState): Option[] => {
    const { id = 0, ask } = blockerOf(context) ?? {};
    const options = ask?.call === 'choose' ? ask.options : [];
    return options.map((value, index) => ({ shown: { value }, event: { type: 'process.choose', id, index } }));
  };
  const faultsOf = (ready: Ready, withError: boolean): Option[] =>
    (deviceOf(ready.call).callFaults?.(ready.call) ?? [])
      .filter(({ error }) => (error !== undefined) === withError)
      .map((fault) => making(ready, { fault }));
  const failures = ({ context }: ProcessState): Option[] => next(context).ready.flatMap((one) => faultsOf(one, true));
  // Only a call that the program makes itself can come up short: `writeFile` and its like go on until all is written.
  const shortfalls = ({ context }: ProcessState): Option[] =>
    next(context).ready.flatMap((one) => (one.pending.ask.call === one.call.call ? faultsOf(one, false) : []));
  const when =
    (type: 'process.kill' | 'process.restart' | 'process.start', ...phases: string[]) =>
    ({ control }: ProcessState): Option[] =>
      phases.includes(control.value) ? [{ shown: {}, event: { type } }] : [];

  return [
    rule('answer', answers),
    ...DEVICES.flatMap(({ calls }) => calls).map(callRule),
    timerRule('immediate', true),
    timerRule('timer', false),
    rule('choose', choices),
    rule('exit', ({ context }) => (isExiting(context) ? [{ shown: {}, event: { type: 'process.exit' } }] : [])),
    ...(awaits ? [rule('start', when('process.start', 'unstarted'))] : []),
    ...(restart ? [rule('restart', when('process.restart', 'down'))] : []),
    ...(kills ? [rule('kill', when('process.kill', 'running', 'finishing'), { role: 'fault', budget: kills })] : []),
    ...(ioErrors ? [rule('fail', failures, { role: 'fault', budget: ioErrors })] : []),
    ...(shortWrites ? [rule('shortWrite', shortfalls, { role: 'fault', budget: shortWrites })] : []),
  ];
}
