import { toJson } from '../kernel/codec.ts';
import { sameJson } from '../kernel/json.ts';
import type { Signal, StepRecord } from '../model/model.ts';
import { count } from '../model/printable.ts';
import type { ActorState, SystemState } from '../model/state.ts';
import { spellAddress } from '../trace/words/addresses.ts';
import { brief, briefEntries, type Collection, collectionOf } from '../trace/words/brief.ts';

const ROOM = 40;
const LISTED_CHANGES = 5;

const isSame = (before: unknown, after: unknown): boolean =>
  Object.is(before, after) || sameJson(toJson(before, true), toJson(after, true));

const inFull = (value: unknown): string => brief(value, Number.POSITIVE_INFINITY);

/** The entries of `own` that `other` lacks, counting repeats. */
function surplus(own: Collection, other: Collection): Collection['entries'] {
  const left = new Map<string, number>();
  for (const text of other.entries.map(([, item]) => inFull(item))) left.set(text, (left.get(text) ?? 0) + 1);
  return own.entries.filter(([, item]) => {
    const text = inFull(item);
    const copies = left.get(text) ?? 0;
    left.set(text, copies - 1);
    return copies <= 0;
  });
}

function inRecord(path: string, was: Collection, is: Collection): string[] {
  const [before, after] = [new Map(was.entries), new Map(is.entries)];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((key) => {
    const inner = is.brackets[0] === '{' ? `${path}.${key}` : `${path}[${key}]`;
    if (!after.has(key)) return `${inner} is removed`;
    return before.has(key)
      ? changesIn(inner, before.get(key), after.get(key))
      : `${inner} = ${brief(after.get(key), ROOM)}`;
  });
}

function inList(path: string, was: Collection, is: Collection): string[] {
  const moved = { loses: surplus(was, is), gains: surplus(is, was) };
  const parts = Object.entries(moved).flatMap(([verb, entries]) =>
    entries.length > 0 ? `${verb} ${briefEntries({ entries, named: false }, ROOM)}` : [],
  );
  if (parts.length < 2 || was.entries.length !== is.entries.length)
    return [`${path} ${parts.join(' and ') || 'is reordered'}`];
  // The same length, with other items: a vector, or a list with an item edited in place.
  const edits = is.entries.flatMap(([key, item], at) => changesIn(`${path}[${key}]`, was.entries[at][1], item));
  return edits.length <= 2 * moved.gains.length ? edits : [`${path} ${parts.join(' and ')}`];
}

/** What became of a value, as phrases about its innermost parts: `seen.A: 1 → 2`, `nodes loses "b"`. */
export function changesIn(path: string, before: unknown, after: unknown): string[] {
  if (isSame(before, after)) return [];
  const [was, is] = [collectionOf(before), collectionOf(after)];
  if (!was || was.brackets[0] !== is?.brackets[0]) return [`${path}: ${brief(before, ROOM)} → ${brief(after, ROOM)}`];
  return is.named ? inRecord(path, was, is) : inList(path, was, is);
}

/** Every actor, each followed by its children. */
export function membersOf(state: SystemState): Omit<ActorState, 'children'>[] {
  return state.ids.flatMap((id) => [state.actor(id), ...state.actor(id).children]);
}

export const fieldsOf = (context: unknown): Map<string, unknown> => new Map(collectionOf(context)?.entries);

export function signalText({ name, value }: Signal): string {
  // A signal without a value counts one.
  return value === 1 ? name : `${name}(${brief(value, ROOM)})`;
}

/** The signals that a step emitted and the data that it changed, the acting actor's first. Empty if there are none. */
export function effectsOf({ step, before, after, signals }: StepRecord): string {
  const earlier = new Map(membersOf(before).map(({ id, context }) => [id, fieldsOf(context)]));
  const changes = membersOf(after)
    .sort((first, second) => Number(second.id === step.actor) - Number(first.id === step.actor))
    .flatMap(({ id, context }) => {
      const [was, is] = [earlier.get(id), fieldsOf(context)];
      const owner = id === step.actor ? '' : `${spellAddress(id)}'s `;
      const names = was ? [...new Set([...is.keys(), ...was.keys()])] : [];
      return names.flatMap((name) => changesIn(owner + name, was?.get(name), is.get(name)));
    });
  const listed = changes.length > LISTED_CHANGES + 1 ? LISTED_CHANGES : changes.length;
  return [
    ...signals.map((signal) => `${signal.actor === step.actor ? '' : `${signal.actor} `}signals ${signalText(signal)}`),
    ...changes.slice(0, listed),
    ...(listed < changes.length ? [`and ${count(changes.length - listed, 'more change')}`] : []),
  ].join('; ');
}
