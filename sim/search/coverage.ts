import { distance } from 'fastest-levenshtein';
import type { Judge } from '../kernel/judge.ts';
import { isInbox } from '../kernel/slots.ts';
import type { System } from '../kernel/system.ts';
import type { Configuration } from '../model/configure.ts';

const TYPO_DISTANCE = 2;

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
    .flatMap(({ events }) => events)
    .filter((type) => !handled.has(type) && !type.endsWith('*'))
    .map((type) => type.replace(/^xstate\.error\.actor\./, 'onError of '))
    .filter((type) => !type.startsWith('xstate.'));
  return [...new Set([...idle.map(({ kind }) => kind), ...unhandled])];
}

/** Signs that a "holds" may mean less than it seems to: a message or a signal mistyped, or a property left out. */
export function caveats(system: System, judge: Judge, { properties, judged }: Configuration): string[] {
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
      .filter((other) => !emitted.has(name) && distance(name.toLowerCase(), other.toLowerCase()) <= TYPO_DISTANCE)
      .map((other) => `The signal "${name}" is watched and never emitted, but "${other}" is emitted.`),
  );
  const skipped = properties.filter((property) => property.optIn && !judged.includes(property)).map(({ name }) => name);
  const optIns = skipped.length > 0 ? [`Judged only when named: ${skipped.join(', ')}.`] : [];
  return [...new Set([...strays, ...typos, ...optIns])];
}
