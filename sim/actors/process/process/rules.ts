// The steps that a process offers. A scenario names each by its call and its path or key, never by a line.
import type { Rule } from '../../../kernel/behaviour.ts';
import type { ChoiceData } from '../../../model/actor.ts';
import { type DeviceCall, STORE_CALLS, SYSCALLS } from '../calls/calls.ts';
import { FLAGS, flagBits } from '../calls/flags.ts';
import { isPart, type OnFile } from '../calls/routines.ts';
import type { Ask } from '../runtime/turn.ts';
import {
  type Agenda,
  answeredCalls,
  blockerOf,
  isExiting,
  isPrivateClose,
  nextAlone,
  type Ready,
  readyCalls,
  readyTimers,
} from './agenda.ts';
import type { Making, ProcessControl, ProcessEvent, ProcessSpec, ProcessState } from './state.ts';

const NEEDS_SPACE = ['write', 'fsync', 'close', 'mkdir', 'rename', 'link', 'put', 'batch'];

interface Option extends ChoiceData {
  readonly shown: ChoiceData;
  readonly event: ProcessEvent;
}

export function subjectOf(ask: Ask | OnFile): ChoiceData {
  if (ask.call === 'probe') return { pid: ask.pid };
  if (ask.call === 'copyFile') return { path: ask.from.path, to: ask.to.path };
  if (ask.call === 'sequence') return ask.calls.length > 0 ? subjectOf(ask.calls[0]) : {};
  if (ask.call === 'batch') return { keys: ask.changes.map(({ key }) => key) };
  const to = 'to' in ask && ask.to !== undefined && { to: ask.to };
  return { ...('path' in ask && { path: ask.path }), ...('key' in ask && { key: ask.key }), ...to };
}

type Manner = Pick<Making, 'late' | 'code' | 'half'>;

const canBeHalved = (call: DeviceCall): boolean => call.call === 'write' && call.data.length > 1;

function failuresOf(call: DeviceCall): Manner[] {
  if (call.call === 'probe') return [];
  const creates = call.call === 'open' && (flagBits(call.flags) ?? 0) & FLAGS.O_CREAT;
  const codes = creates || NEEDS_SPACE.includes(call.call) ? ['EIO', 'ENOSPC'] : ['EIO'];
  // A disk that fills up takes the bytes that fit.
  return [...codes.map((code) => ({ code })), ...(canBeHalved(call) ? [{ code: 'ENOSPC', half: true }] : [])];
}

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
function rememberingLast<TResult>(compute: (agenda: Agenda) => TResult): (agenda: Agenda) => TResult {
  let last: { agenda: Agenda; result: TResult } | undefined;
  return (agenda) => {
    if (last?.agenda !== agenda) last = { agenda, result: compute(agenda) };
    return last.result;
  };
}

export function processRules({ awaits, kills, ioErrors, shortWrites, restart }: ProcessSpec): Rule<ProcessControl>[] {
  const next = rememberingLast((agenda) => {
    if (!awaits) return { ready: readyCalls(agenda), answered: answeredCalls(agenda), timers: readyTimers(agenda) };
    const { ready = [], answered = [], timer = [] } = nextAlone(agenda);
    return { ready: [ready].flat(), answered: [answered].flat(), timers: [timer].flat() };
  });
  const making = ({ pending: { id }, branch, call }: Ready, how: Manner): Option => ({
    shown: { ...(how.code && { call: call.call }), ...subjectOf(call), ...(isPart(branch) && { part: true }), ...how },
    event: { type: 'process.make', id, branch, ...how },
  });
  const callRule = (name: string): Rule<ProcessControl> =>
    rule(name, ({ context }) => {
      const ready = next(context).ready.filter(({ call }) => call.call === name);
      const late = awaits ? [] : ready.filter((one) => !isPrivateClose(one));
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
  const failures = ({ context }: ProcessState): Option[] =>
    next(context).ready.flatMap((one) => failuresOf(one.call).map((how) => making(one, how)));
  // `writeFile` and its like go on until all is written.
  const halves = ({ context }: ProcessState): Option[] =>
    next(context)
      .ready.filter(({ pending, call }) => pending.ask.call === 'write' && canBeHalved(call))
      .map((one) => making(one, { half: true }));
  const when =
    (type: 'process.kill' | 'process.restart' | 'process.start', ...phases: string[]) =>
    ({ control }: ProcessState): Option[] =>
      phases.includes(control.value) ? [{ shown: {}, event: { type } }] : [];

  return [
    rule('answer', answers),
    ...[...SYSCALLS, ...STORE_CALLS].map(callRule),
    timerRule('immediate', true),
    timerRule('timer', false),
    rule('choose', choices),
    rule('exit', ({ context }) => (isExiting(context) ? [{ shown: {}, event: { type: 'process.exit' } }] : [])),
    ...(awaits ? [rule('start', when('process.start', 'unstarted'))] : []),
    ...(restart ? [rule('restart', when('process.restart', 'down'))] : []),
    ...(kills ? [rule('kill', when('process.kill', 'running', 'finishing'), { role: 'fault', budget: kills })] : []),
    ...(ioErrors ? [rule('fail', failures, { role: 'fault', budget: ioErrors })] : []),
    ...(shortWrites ? [rule('shortWrite', halves, { role: 'fault', budget: shortWrites })] : []),
  ];
}
