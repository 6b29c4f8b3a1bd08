// This folder words steps and values for people. A trace carries a sentence for each step: the model's own, if it has
// a describe(), or else the default one that is made here from the step's record.
import type { AnyEventObject, StateValue } from 'xstate';
import { fromJson, toJson } from '../../kernel/codec.ts';
import type { Configuration } from '../../model/configure.ts';
import { blameModel } from '../../model/errors.ts';
import type { StepRecord } from '../../model/model.ts';
import type { Network } from '../../model/network.ts';
import type { Step } from '../../model/scenario.ts';
import { spellAddress, spellDelay, spellInvoke } from './addresses.ts';
import { brief, briefEntries } from './brief.ts';

const PAYLOAD_ROOM = 56;

function spell({ type, ...data }: AnyEventObject): string {
  // The short fields first, so that one long payload does not crowd them out.
  const isLong = ([, value]: [string, unknown]): number => Number(brief(value).length > 16);
  const entries = Object.entries(data)
    .filter(([key, value]) => value !== undefined && key !== '$child')
    .sort((first, second) => isLong(first) - isLong(second));
  return entries.length === 0 ? type : `${type}(${briefEntries({ entries, named: true }, PAYLOAD_ROOM)})`;
}

export function labelOf(network: Network, message: AnyEventObject): string {
  return network.label ? network.label(message) : spell(message);
}

/** A step as it is written, for messages about steps that could not be taken. */
export function spellStep({ actor, do: kind, with: data = {} }: Step): string {
  const fields = Object.entries(data).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}: ${JSON.stringify(toJson(value, true))}`,
  );
  return `${actor} ${kind}${fields.length === 0 ? '' : `(${fields.join(', ')})`}`;
}

export function spellState(value: StateValue): string {
  if (typeof value === 'string') return value;
  const parts = Object.entries(value).map(([key, inner = '']) => [key, spellState(inner)].filter(Boolean).join('.'));
  return parts.length > 1 ? `(${parts.join(', ')})` : parts.join('');
}

/** How a sentence names what travels: a message, or a call and its reply. */
interface Naming {
  message(message: AnyEventObject): string;
  call(event: AnyEventObject): string;
}

/** The step's actor, or the child of it in which the step happens. */
function performerOf({ actor, do: kind, with: data = {} }: Step): string {
  return spellAddress([actor, (kind === 'after' ? data.child : data.$child) ?? []].flat().join('/'));
}

function mainClause({ step, carried, event }: StepRecord, naming: Naming): string {
  const { actor, with: data = {} } = step;
  if (carried) {
    const message = `${naming.message(carried.message)} from ${carried.from}`;
    if (step.do === 'drop') return `The network loses ${message} to ${actor}`;
    if (step.do === 'resend') return `${carried.from} sends ${naming.message(carried.message)} to ${actor} again`;
    return `${actor} receives ${step.do === 'duplicate' ? 'a duplicate of ' : ''}${message}`;
  }
  if (!event) return `The link from ${data.from} to ${actor} ${step.do === 'heal' ? 'heals' : 'is partitioned'}`;
  if (step.do === 'after')
    return `${performerOf(step)}'s timer ${data.event ? data.timer : spellDelay(String(data.timer))} fires`;
  const invoke = spellInvoke(actor, String(data.invoke));
  if (step.do === 'sendBack') return `${invoke} sends ${brief(fromJson(data.value))}`;
  if (event.type === step.do) return `${performerOf(step)} does ${spell(event)}`;
  const outcome = step.do === 'resolve' ? data.output : data.error;
  return `${invoke} ${step.do}s${outcome === undefined ? '' : ` with ${brief(fromJson(outcome))}`}`;
}

function childClauses({ before, after, step }: StepRecord): string[] {
  const [was, is] = [before, after].map(
    (state) => new Map(state.actor(step.actor).children.map(({ id, value }) => [spellAddress(id), spellState(value)])),
  );
  return [...new Set([...was.keys(), ...is.keys()])].flatMap((id) => {
    if (was.get(id) === is.get(id)) return [];
    if (!is.has(id)) return `${id} ends`;
    return was.has(id) ? `${id} is now ${is.get(id)}` : `${id} starts${is.get(id) ? ` in ${is.get(id)}` : ''}`;
  });
}

function defaultSentence(record: StepRecord, naming: Naming): string {
  const { actor, do: kind, with: data } = record.step;
  if (kind === 'start' && (data?.inputs || data?.draws)) {
    return `The run starts with ${briefEntries({ entries: Object.entries(fromJson(data) as object), named: true }, 2 * PAYLOAD_ROOM)}`;
  }
  const [before, after] = [record.before, record.after].map((state) => spellState(state.actor(actor).value));
  // After a child's step, a clause with no subject would seem to be about the child.
  const isOwn = performerOf(record.step) === actor && !String(data?.invoke).includes('/');
  const subject = (id: string): string => (id === actor && isOwn ? '' : `${id} `);
  const clauses = [
    ...record.calls.map(
      ({ from, to, event, reply }) =>
        `${subject(from)}calls ${to} with ${naming.call(event)}${reply ? ` and gets ${naming.call(reply)}` : ''}`,
    ),
    ...record.sent.map(({ from, to, message }) => `${subject(from)}sends ${naming.message(message)} to ${to}`),
    ...(record.step.with?.$random ? [`draws ${[record.step.with.$random].flat().join(', ')}`] : []),
    ...(before === after ? [] : [`${subject(actor)}is now ${after}`]),
    ...childClauses(record),
  ];
  return [mainClause(record, naming), ...clauses].join('; ');
}

/** The text with the model's names for people. */
export function spelledBy({ model, parsed: params }: Configuration, text: string): string {
  try {
    return model.spell?.(text, params) ?? text;
  } catch (error) {
    throw blameModel(`The spell() of model ${model.name}`, error);
  }
}

export function sentenceOf(record: StepRecord, configuration: Configuration, network: Network): string {
  const { model, parsed: params } = configuration;
  const naming: Naming = { message: (message) => labelOf(network, message), call: spell };
  try {
    return spelledBy(configuration, model.describe?.(record, params) ?? defaultSentence(record, naming));
  } catch (error) {
    throw blameModel(`The describe() of model ${model.name}`, error);
  }
}

/** The default sentence without payloads, for a list that is skimmed. */
export function gistOf(record: StepRecord, configuration: Configuration, { label }: Network): string {
  const typeOf = ({ type }: AnyEventObject): string => type;
  return spelledBy(configuration, defaultSentence(record, { message: label ?? typeOf, call: typeOf }));
}
