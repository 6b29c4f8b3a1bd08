import { distance } from 'fastest-levenshtein';
import type { Judge } from '../kernel/judge.ts';
import { isInbox } from '../kernel/slots.ts';
import type { System } from '../kernel/system.ts';
import { leftOutOf, strayFields } from '../kernel/vacuity.ts';
import type { Configuration } from '../model/configure.ts';

const TYPO_DISTANCE = 2;
const DUPLICATES_ARE_PROMPT =
  'On an ordered link, a duplicate is assumed to arrive before the next message (1, 1, 2). ' +
  'For a link that sends its tail again (1, 2, 1, 2), use unordered().';

/**
 * The choices that no actor took, and the events in a machine's chart that it never handled.
 * Either is a part of the model that the verdict says nothing about.
 */
export function neverFired({ actions, actors }: System): string[] {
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

/** Signs that a "holds" may mean less than it seems to: a message or a signal mistyped, or a property left out. */
export function caveats(judge: Judge, { properties, judged }: Configuration): string[] {
  const { system } = judge;
  const outputs = system.outputs.lists.flat();
  const strays = outputs.flatMap(({ sent }) =>
    sent && system.actors[system.ids.indexOf(sent.to)].behaviour.outline?.expects(sent.message.type) === false
      ? [`${sent.to} is sent "${sent.message.type}", which none of its states handles.`]
      : [],
  );
  const emitted = new Set(outputs.flatMap(({ signal }) => signal?.name ?? []));
  const unwatched = [...emitted].filter((name) => !judge.onSignals.has(name));
  const typos = [...judge.onSignals.keys()].flatMap((name) =>
    unwatched
      .filter((other) => !emitted.has(name) && resembles(name, other))
      .map((other) => `The signal "${name}" is watched and never emitted, but "${other}" is emitted.`),
  );
  const skipped = properties.filter((property) => property.optIn && !judged.includes(property)).map(({ name }) => name);
  const optIns = skipped.length > 0 ? [`Judged only when named: ${skipped.join(', ')}.`] : [];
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
  return [...new Set([...strays, ...typos, ...lookalikes, ...absent, ...assumptions, ...optIns])];
}
