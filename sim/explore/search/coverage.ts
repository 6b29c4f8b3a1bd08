import { distance } from 'fastest-levenshtein';
import type { Judge } from '../../kernel/judge.ts';
import { isInbox } from '../../kernel/slots.ts';
import type { System } from '../../kernel/system.ts';
import { leftOutOf, strayFields } from '../../kernel/vacuity.ts';
import type { Configuration } from '../../model/configure.ts';

const TYPO_DISTANCE = 2;
const DUPLICATES_ARE_PROMPT =
  'On an ordered link, a duplicate is assumed to arrive before the next message (1, 1, 2). ' +
  'For a link that sends its tail again (1, 2, 1, 2), use unordered().';

/**
 * The choices that no actor took, and the events in a machine's chart that it never handled.
 * Either is a part of the model that the verdict says nothing about.
 */
function neverFired({ actions, actors }: System): string[] {
  const outlines = actors.flatMap(({ behaviour }) => behaviour.outline ?? []);
  const fired = new Set(actions.filter((action) => action.fired).map(({ kind }) => kind));
  const handled = new Set(outlines.flatMap((outline) => [...outline.handled]));
  const idle = actions
    .filter(({ rule, kind }) => rule.declared && !fired.has(kind))
    .sort((a, b) => Number(isInbox(a.slot)) - Number(isInbox(b.slot)));
  const unhandled = outlines
    .flatMap(({ chart, started }) => [chart, ...started].flatMap(({ machine }): string[] => machine.events))
    .filter((type) => !handled.has(type) && !type.endsWith('*'))
    .map((type) => type.replace(/^xstate\.error\.actor\./, 'onError of '))
    .filter((type) => !/^(xstate|weft)\./.test(type));
  return [...new Set([...idle.map(({ kind }) => kind), ...unhandled])];
}

function resembles(name: string, other: string): boolean {
  const words = (text: string): string =>
    text
      .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase()
      .split(/[\W_]+/)
      .sort()
      .join('');
  return (
    Math.min(distance(name.toLowerCase(), other.toLowerCase()), distance(words(name), words(other))) <= TYPO_DISTANCE
  );
}

/** What a system's actors have emitted so far. */
export interface Traffic {
  readonly emitted: readonly string[];
  /** A sentence for each kind of message that its receiver cannot handle. */
  readonly strays: readonly string[];
}

export function trafficOf(system: System): Traffic {
  const outputs = system.outputs.lists.flat();
  const sent = new Map(outputs.flatMap(({ sent }) => (sent ? [[`${sent.to} ${sent.message.type}`, sent]] : [])));
  const strays = [...sent.values()].flatMap(({ to, message: { type } }) =>
    system.actors[system.ids.indexOf(to)].behaviour.outline?.expects(type) === false
      ? [`${to} is sent "${type}", which none of its states handles.`]
      : [],
  );
  return { emitted: [...new Set(outputs.flatMap(({ signal }) => signal?.name ?? []))], strays };
}

/** Signs that a "holds" may mean less than it seems to: a message or a signal mistyped, or an actor left out. */
function caveats(judge: Judge, traffic: Traffic): string[] {
  const { system } = judge;
  const emitted = new Set(traffic.emitted);
  const unwatched = [...emitted].filter((name) => !judge.onSignals.has(name));
  const typos = [...judge.onSignals.keys()].flatMap((name) =>
    unwatched
      .filter((other) => !emitted.has(name) && resembles(name, other))
      .map((other) => `The signal "${name}" is watched and never emitted, but "${other}" is emitted.`),
  );
  const lookalikes = judge.questions.flatMap((question) => {
    const ids = leftOutOf(system, question);
    return ids.length > 0
      ? `"${question.name}" leaves out ${ids.join(', ')}: the same code made another machine, without an "id".`
      : [];
  });
  const absent = judge.questions.flatMap((question) =>
    strayFields(system, question).map(
      (field) => `"${question.name}" reads "context.${field}", which no context has had.`,
    ),
  );
  const { order, duplicate } = system.network;
  const assumptions = [
    order !== 'unordered' && duplicate && DUPLICATES_ARE_PROMPT,
    judge.metSpentBudget &&
      'In some states, actors wait only because a budget is spent. That is the edge of the scope, and no deadlock.',
  ].filter((note) => typeof note === 'string');
  return [...new Set([...traffic.strays, ...typos, ...lookalikes, ...absent, ...assumptions])];
}

export function optInsOf({ properties, judged }: Configuration): string[] {
  const skipped = properties.filter((property) => property.optIn && !judged.includes(property)).map(({ name }) => name);
  return skipped.length > 0 ? [`Judged only when named: ${skipped.join(', ')}.`] : [];
}

/** What a search that has found no violation says of its own reach. */
export interface Coverage {
  /** The proven properties that have checked nothing, each with the reason. */
  readonly vacuous: readonly (readonly [name: string, reason: string])[];
  readonly neverFired: readonly string[];
  readonly caveats: readonly string[];
}

export function coverageOf(judge: Judge, proven: readonly string[], traffic: Traffic): Coverage {
  const vacuous = judge.properties.flatMap((property) => {
    const reason = proven.includes(property.name) ? judge.vacuity(property) : undefined;
    return reason ? [[property.name, reason] as const] : [];
  });
  return { vacuous, neverFired: neverFired(judge.system), caveats: caveats(judge, traffic) };
}
