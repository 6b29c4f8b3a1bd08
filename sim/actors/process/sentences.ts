import { describeFault } from '../../devices/actor.ts';
import type { Answer, Call } from '../../devices/device.ts';
import { deviceOf } from '../../devices/registry.ts';
import { shortPath } from '../../devices/wording.ts';
import type { StepRecord } from '../../model/model.ts';
import { isInternal } from './messages.ts';
import { readyFor } from './pending.ts';
import { subjectOf } from './rules.ts';
import type { Place } from './runtime/bundle.ts';
import { type ProcessContext, type ProcessEvent, wordCrash, wordPlace } from './state.ts';

const MAX_VALUE = 60;

function wordValue(value: unknown): string {
  const text = JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? String(part) : part)) ?? 'undefined';
  return text.length > MAX_VALUE ? `${text.slice(0, MAX_VALUE)}…` : text;
}

const wordAnswer = (call: Call, { value, error }: Answer, now: number): string | undefined =>
  error ? error.code : deviceOf(call).describeValue?.(call, value, now);

const isProcess = (context: object): context is ProcessContext => 'calls' in context && 'restarts' in context;

/** The user's own line that a process's step belongs to. */
export function placeOfStep({ step, event, before }: StepRecord): Place | undefined {
  const { context } = before.actor(step.actor);
  if (!event || !isProcess(context)) return undefined;
  if (!isInternal(event)) return context.calls.find(({ ask }) => ask.call === 'receive')?.place;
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
      const { path, key } = subjectOf(context.calls.filter(({ id }) => id === event.id)[0].ask);
      return `${actor} hears back${(path ?? key) === undefined ? '' : ` about ${shortPath(String(path ?? key))}`}`;
    }
    case 'process.fire':
      return data?.ms === undefined ? `${actor}'s immediate runs` : `${actor}'s timer of ${data.ms} ms fires`;
    case 'process.choose':
      return `${actor} chooses ${wordValue(data?.value)}`;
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

function wordEnding({ step: { actor }, before, after }: StepRecord): string[] {
  const [earlier, later] = [before.actor(actor), after.actor(actor)];
  const { value, error } = later.context as ProcessContext;
  if (error && !earlier.context.error) return [wordCrash('it', error).split('\n')[0]];
  if (later.value === 'truncated') return ['it has reached a bound'];
  const returns = 'value' in later.context && !('value' in earlier.context);
  return returns ? [value === undefined ? 'it returns' : `it returns ${wordValue(value)}`] : [];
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
  const sends = record.sent.map(({ to, message }) => `it sends ${spell(message)} to ${to}`);
  return [main + wordPlace(placeOfStep(record)), ...sends, ...wordEnding(record)].join('; ');
}
