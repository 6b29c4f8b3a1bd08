import { type Loss, lossesBetween } from '../../devices/disk/losses.ts';
import type { DiskContext } from '../../devices/disk/machine.ts';
import type { StepRecord } from '../../model/model.ts';
import type { Answer } from './calls/calls.ts';
import { callOf } from './process/agenda.ts';
import { isInternal } from './process/messages.ts';
import { subjectOf } from './process/rules.ts';
import { type ProcessContext, type ProcessEvent, wordCrash, wordPlace } from './process/state.ts';
import type { Place } from './runtime/bundle.ts';
import { shortPath, wordAnswer, wordBytes, wordCall } from './wording.ts';

const MAX_VALUE = 60;

function wordValue(value: unknown): string {
  const text = JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? String(part) : part)) ?? 'undefined';
  return text.length > MAX_VALUE ? `${text.slice(0, MAX_VALUE)}…` : text;
}

function wordLoss({ path, before, after }: Loss): string {
  const name = shortPath(path);
  if (after === undefined) return `${name} is gone`;
  if (before === undefined || after === null) return `${name} is back`;
  return after === '' ? `${name} is left empty` : `${name} is left with ${wordBytes(after)}`;
}

function wordPowerLoss({ step, before, after }: StepRecord): string {
  const [earlier, later] = [before, after].map((state) => (state.actor(step.actor).context as DiskContext).volume);
  return `The power fails: ${lossesBetween(earlier, later).map(wordLoss).join('; ') || 'no file changes'}`;
}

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
      const call = callOf(context, event);
      const answer = event.code ? `fails with ${event.code}` : wordAnswer(call, record.calls[0].reply as Answer);
      return `${actor} ${wordCall(call)}${event.half ? ', only half of what it was given' : ''}${answer ? `: ${answer}` : ''}${event.late ? ', and has yet to hear' : ''}`;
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
  if (later.value === 'cut') return ['it has reached a bound'];
  const returns = 'value' in later.context && !('value' in earlier.context);
  return returns ? [value === undefined ? 'it returns' : `it returns ${wordValue(value)}`] : [];
}

/** A step of a process or a power loss, as a sentence. Undefined for any other step. */
export function describeStep(record: StepRecord): string | undefined {
  const { step, event, carried, before } = record;
  const { context } = before.actor(step.actor);
  if (step.do === 'powerLoss' && 'lossesLeft' in context) return wordPowerLoss(record);
  if (step.do === 'stall' && 'lossesLeft' in context) return `The computer stands still for ${context.stallMs} ms`;
  if (!event || !isProcess(context)) return undefined;
  const spell = (message: Record<string, unknown>): string =>
    wordValue('wrapped' in message ? message.wrapped : message);
  const main = carried
    ? `${step.actor} receives ${step.do === 'duplicate' ? 'a duplicate of ' : ''}${spell(event)} from ${carried.from}`
    : wordEvent(record, context, event as ProcessEvent);
  const sends = record.sent.map(({ to, message }) => `it sends ${spell(message)} to ${to}`);
  return [main + wordPlace(placeOfStep(record)), ...sends, ...wordEnding(record)].join('; ');
}
