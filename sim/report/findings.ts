// What one run shows, in the words of the terminal, the viewer and the exports alike.
import type { Trace, Violation } from '../kernel/trace.ts';
import { matchName } from '../model/errors.ts';
import { isLiveness } from '../model/properties.ts';
import { spellAddress } from '../trace/words/addresses.ts';
import { brief } from '../trace/words/brief.ts';
import { spelledBy, spellState } from '../trace/words/sentences.ts';
import { annotationsOf } from './annotations.ts';
import { effectsOf, fieldsOf, signalText } from './changes.ts';
import { propertyOf, readsOf } from './reads.ts';

export interface WordedViolation extends Violation {
  /** Follows "is violated". */
  readonly when: string;
  readonly endless: boolean;
  /** Without an explanation: the values that the property read, a line an actor. */
  readonly evidence?: string;
  /** What actors are still waiting for, a line each. */
  readonly pending?: string;
}

/** What a step signalled and changed. A model that words its own steps says what matters itself. */
export function effectsAt(trace: Trace, at: number): string {
  const { configuration, frames, system } = trace;
  const { record } = frames[at];
  const note = annotationsOf(trace).notes.get(at)?.text;
  if (note !== undefined) return spelledBy(configuration, note);
  if (!record || configuration.model.describe || !system.hasStarted(frames[at - 1].vector)) return '';
  return spelledBy(configuration, effectsOf(record));
}

/** A signal's value is seldom a sentence, unless the model takes care of its words. */
function signalled(trace: Trace, { property: name, at, explanation }: Violation): string | undefined {
  const property = propertyOf(trace, name);
  if (!property || isLiveness(property) || !('signal' in property.condition)) return undefined;
  if (explanation && trace.configuration.model.describe) return undefined;
  const watched = property.condition.signal;
  const signal = (trace.frames[at].record?.signals ?? trace.system.initialSignals).find((it) => it.name === watched);
  if (!signal) return undefined;
  const isProse = explanation?.includes(' ');
  const place = at === 0 ? 'as it starts' : `in step ${at}`;
  const line = `${signal.actor} signals ${isProse ? signal.name : signalText(signal)} ${place}, which must never happen.`;
  return isProse ? `${explanation}\n${line}` : line;
}

const LISTED_ACTORS = 6;
const LISTED_WAITS = 3;

/** Stands in for the explanation of a property that only says false. */
function evidence(trace: Trace, violation: Violation): string | undefined {
  const reads = readsOf(trace, violation);
  const ids = [...new Set([...(reads?.states ?? []), ...(reads?.fields.keys() ?? [])])];
  const lines = ids.slice(0, LISTED_ACTORS).map((id, index) => {
    const { value, context } = trace.frames[violation.at].state.actor(id);
    const fields = [...(reads?.fields.get(id) ?? [])].map((name) => `${name} = ${brief(fieldsOf(context).get(name))}`);
    const state = reads?.states.has(id) ? [`in ${spellState(value) || 'its only state'}`] : [];
    return `${index === 0 ? 'It read' : 'and'} ${spellAddress(id)}: ${[...state, ...fields].join(', ')}`;
  });
  const more = ids.length > LISTED_ACTORS ? [`and ${ids.length - LISTED_ACTORS} more`] : [];
  return [...lines, ...more].join('\n') || undefined;
}

function pendingAt({ system, frames }: Trace, at: number): string | undefined {
  const lines = system.actors.flatMap(({ id, behaviour }) => {
    const waits = behaviour.waitsFor?.(frames[at].state.actor(id).context) ?? [];
    const more = waits.length > LISTED_WAITS ? [`and ${waits.length - LISTED_WAITS} more`] : [];
    return waits.length > 0 ? `${id} still waits for ${[...waits.slice(0, LISTED_WAITS), ...more].join('; ')}` : [];
  });
  return lines.join('\n') || undefined;
}

export function worded(trace: Trace, violation: Violation): WordedViolation {
  const property = propertyOf(trace, violation.property);
  const endless = property !== undefined && isLiveness(property);
  const when = endless ? 'by this run' : violation.at === 0 ? 'from the start' : `at step ${violation.at}`;
  const explanation = signalled(trace, violation) ?? violation.explanation;
  const spelled = (text: string | undefined): string | undefined => text && spelledBy(trace.configuration, text);
  const read = explanation ? undefined : evidence(trace, violation);
  return {
    ...violation,
    when,
    endless,
    explanation: spelled(explanation),
    evidence: spelled(read),
    pending: spelled(pendingAt(trace, violation.at)),
  };
}

/** The one that the run is about comes first: the expected one, or else the earliest, an opt-in before others. */
export function violationsOf(trace: Trace, expected?: string | null): WordedViolation[] {
  const names = trace.violations.map(({ property }) => property);
  const isExpected = ({ property }: Violation): number => Number(property === matchName(expected ?? '', names));
  const isOptIn = ({ property }: Violation): number => Number(propertyOf(trace, property)?.optIn);
  return trace.violations
    .toSorted((a, b) => isExpected(b) - isExpected(a) || a.at - b.at || isOptIn(b) - isOptIn(a))
    .map((violation) => worded(trace, violation));
}

/** How a lasso goes on after its last step. */
export function loopNote(loop: number, last: number): string {
  return loop === last
    ? 'Nothing more has to happen: this state stays for ever.'
    : `Back to step ${loop + 1}, for ever.`;
}
