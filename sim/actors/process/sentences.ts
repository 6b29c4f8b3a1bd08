import { describeFault } from '../../devices/actor.ts';
import type { Answer, Call } from '../../devices/device.ts';
import { deviceOf, isRequest } from '../../devices/registry.ts';
import { shortPath } from '../../devices/wording.ts';
import type { StepRecord } from '../../model/model.ts';
import type { AnyEvent } from '../../model/state.ts';
import { isInternal } from './messages.ts';
import { blockerOf, readyFor, subjectOf } from './pending.ts';
import type { Place } from './runtime/bundle.ts';
import { LOG_SIGNAL, type ProcessContext, type ProcessEvent, STUCK, wordCrash, wordPlace } from './state.ts';

const MAX_VALUE = 60;

function wordValue(value: unknown): string {
  const text = JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? String(part) : part)) ?? 'undefined';
  return text.length > MAX_VALUE ? `${text.slice(0, MAX_VALUE)}…` : text;
}

const wordAnswer = (call: Call, { value, error }: Answer, now: number): string | undefined =>
  error ? error.code : deviceOf(call).describeValue?.(call, value, now);

export const isProcess = (context: object): context is ProcessContext => 'calls' in context && 'restarts' in context;

/** The user's own line that a process's step belongs to. */
export function placeOfStep({ step, event, before }: StepRecord): Place | undefined {
  const { context } = before.actor(step.actor);
  if (!event || !isProcess(context)) return undefined;
  if (!isInternal(event)) return context.calls.find(({ ask }) => ask.call === 'receive')?.place;
  if (event.type === 'process.draw') return blockerOf(context)?.place;
  if (event.type === 'process.idle') return context.calls.find(({ ask }) => ask.call === 'idle')?.place;
  const waits = [...context.calls, ...context.timers];
  return (event.type === 'process.kill' ? waits[0] : waits.find(({ id }) => id === event.id))?.place;
}

function wordEvent(record: StepRecord, context: ProcessContext, event: ProcessEvent): string {
  const { actor, with: data } = record.step;
  switch (event.type) {
    case 'process.make': {
      const { instead, error, remark } = event.fault ?? {};
      const call = instead ?? readyFor(context, event).call;
      const answer = error
        ? `fails with ${error.code}`
        : wordAnswer(call, record.calls[0].reply as Answer, context.now);
      const doing = `${actor} ${deviceOf(call).describe(call)}${remark ? `, ${remark}` : ''}`;
      return `${doing}${answer ? `: ${answer}` : ''}${event.late ? ', and has yet to hear' : ''}`;
    }
    case 'process.hear': {
      const [{ ask }] = context.calls.filter(({ id }) => id === event.id);
      if (ask.call === 'exit') return `${actor} exits`;
      if (ask.call === 'readClock') return `${actor} reads the clock again`;
      const { path, key } = subjectOf(ask);
      return `${actor} hears back${(path ?? key) === undefined ? '' : ` about ${shortPath(String(path ?? key))}`}`;
    }
    case 'process.event': {
      const heard = context.mailbox.slice(event.index, event.index + event.count);
      return `${actor} ${heard.map(({ says }) => says).join(' and, in the same chunk, ')}`;
    }
    case 'process.fire':
      return data?.ms === undefined ? `${actor}'s immediates run` : `${actor}'s timer of ${data.ms} ms fires`;
    case 'process.choose':
      return `${actor} chooses ${wordValue(data?.value)}`;
    case 'process.draw':
      if (event.value === undefined) return `${actor} draws at random`;
      return `${actor} draws ${typeof event.value === 'number' ? event.value : `a very ${event.value} number`} at random`;
    case 'process.idle':
      return `The system is at rest, and ${actor} goes on`;
    case 'process.race':
      return `The calls that ${actor} has in flight may take effect in any order`;
    case 'process.kill':
      return `${actor} is killed`;
    case 'process.exit':
      return `${actor} exits`;
    case 'process.restart':
      return `${actor} starts again`;
    default:
      return `${actor} starts`;
  }
}

const wordFunction = (place: Place): string => `${place.within ?? 'the top level'}${wordPlace(place)}`;

/** The steps that do nothing but run a callback. */
export const runsCallback = ({ event }: StepRecord): boolean =>
  event?.type === 'process.fire' || event?.type === 'process.hear';

function wordRan(record: StepRecord): string[] {
  const { ran = [] } = record.after.actor(record.step.actor).context as ProcessContext;
  return runsCallback(record) && ran.length > 0 ? [`that runs ${ran.map(wordFunction).join(', then ')}`] : [];
}

const OTHER_WAITS: Readonly<Record<string, string>> = {
  compute: 'work on the thread pool',
  readClock: 'its next reading of the clock',
  draw: 'a random draw',
  choose: 'a choice',
  receive: 'a message',
};

/** What a process waits for, as phrases: its calls that are under way or, with none, its `await`s. */
export function wordWaits({ calls, awaiting = [] }: ProcessContext): string[] {
  const underWay = calls.flatMap(({ ask, answer, place }) => {
    if (!isRequest(ask)) return Object.hasOwn(OTHER_WAITS, ask.call) ? OTHER_WAITS[ask.call] + wordPlace(place) : [];
    const subject = Object.values(subjectOf(ask)).find((part) => typeof part === 'string');
    const name = subject === undefined ? ask.call : `${ask.call} ${shortPath(subject)}`;
    return `${answer ? `the answer to ${name}, which has taken effect` : name}${wordPlace(place)}`;
  });
  return underWay.length > 0 ? underWay : awaiting.map((place) => `the await in ${wordFunction(place)}`);
}

/** A step can run other processes than its own: at rest, and once the servers are ready. */
const subjectIn = ({ step }: StepRecord, actor: string): string => (actor === step.actor ? 'it' : actor);

function wordEnding(record: StepRecord, actor: string): string[] {
  const { before, after } = record;
  const it = subjectIn(record, actor);
  const [earlier, later] = [before.actor(actor), after.actor(actor)];
  const { value, error } = later.context as ProcessContext;
  if (error && !earlier.context.error) return [wordCrash(it, error).split('\n')[0]];
  if (later.value !== earlier.value && later.value === 'truncated') return [`${it} has reached a bound`];
  if (later.value !== earlier.value && later.value === 'stuck') return [`${it} ${STUCK}`];
  const returns = 'value' in later.context && !('value' in earlier.context);
  return returns ? [value === undefined ? `${it} returns` : `${it} returns ${wordValue(value)}`] : [];
}

/** A step of a process or a fault of a device, as a sentence. Undefined for any other step. */
export function describeStep(record: StepRecord): string | undefined {
  const { step, event, carried, before } = record;
  const { context } = before.actor(step.actor);
  if (!event || !isProcess(context)) return event && describeFault(record);
  const spell = (message: Record<string, unknown>): string =>
    wordValue('wrapped' in message ? message.wrapped : message);
  const main = carried
    ? `${step.actor} receives ${step.do === 'duplicate' ? 'a duplicate of ' : ''}${spell(event)} from ${carried.from}`
    : wordEvent(record, context, event as ProcessEvent);
  const sends = record.sent.map(
    ({ from, to, message }) => `${subjectIn(record, from)} sends ${spell(message)} to ${to}`,
  );
  const told = record.calls.flatMap(({ from, event: call }) => {
    const doing = call.isTold && deviceOf(call as AnyEvent & Call).describe(call as AnyEvent & Call);
    return doing ? `${subjectIn(record, from)} ${doing}` : [];
  });
  const logs = record.signals.flatMap(({ name, actor, value }) =>
    name === LOG_SIGNAL ? `${subjectIn(record, actor)} logs ${JSON.stringify(value)}` : [],
  );
  const endings = before.ids.flatMap((id) => (isProcess(before.actor(id).context) ? wordEnding(record, id) : []));
  return [main + wordPlace(placeOfStep(record)), ...wordRan(record), ...logs, ...told, ...sends, ...endings].join('; ');
}
