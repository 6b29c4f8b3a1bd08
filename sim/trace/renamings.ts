// What may have been renamed, for a scenario that its model no longer takes. Only a name that is gone is replaced.
import type { Move } from '../kernel/actions.ts';
import type { State } from '../kernel/slots.ts';
import type { System } from '../kernel/system.ts';
import { matchName } from '../model/errors.ts';
import { isRecord, type Shape, shapeOf } from '../model/input.ts';
import type { AnyModel } from '../model/model.ts';
import type { Scenario, Step } from '../model/scenario.ts';
import type { Edit } from './edit.ts';
import { inModelsCase, isNamed, kindsOf, offered, wholeData } from './match.ts';
import { differenceOf, hasPart } from './part.ts';

type Path = Edit['path'];

export interface Renaming {
  /** Such as `the action "trim" is now "compact"`. */
  readonly words: string;
  readonly edits: readonly Edit[];
}

/** The fields of a built-in step that hold a name from a chart. */
const NAMING_FIELDS = ['timer', 'invoke', 'child', '$child'];

const isNow = (what: string, old: unknown, name: unknown): string =>
  `the ${what} ${JSON.stringify(old)} is now ${JSON.stringify(name)}`;

/** Every value within `value`, with its path. */
function* placesIn(value: unknown, path: Path): Generator<[Path, unknown]> {
  yield [path, value];
  if (typeof value !== 'object' || value === null) return;
  for (const [key, part] of Object.entries(value))
    yield* placesIn(part, [...path, Array.isArray(value) ? Number(key) : key]);
}

const placesInSteps = (steps: readonly Step[], wanted: (step: Step) => boolean): [Path, unknown][] =>
  steps.flatMap((step, at) => (wanted(step) ? [...placesIn(step.with, ['steps', at, 'with'])].slice(1) : []));

/** For the first parameter that the model lacks, or whose word it no longer takes. */
export function parameterRenamings(model: AnyModel, params: Scenario['params'] = {}): Renaming[] {
  const fields = shapeOf(model.params).properties ?? {};
  const names = Object.keys(fields);
  for (const [old, value] of Object.entries(params)) {
    const path = ['params', old];
    const name = matchName(old, names);
    if (name === undefined) {
      const free = names.filter((other) => matchName(other, Object.keys(params)) === undefined);
      if (free.length === 0) return [{ words: `the parameter "${old}" is gone`, edits: [{ path, remove: true }] }];
      return free.map((key) => ({ words: isNow('parameter', old, key), edits: [{ path, key }] }));
    }
    const field = fields[name] as Shape;
    const { enum: listed = [] } = (Array.isArray(value) ? (field.items ?? {}) : field) as Shape;
    const words = listed.filter((word) => typeof word === 'string');
    for (const [place, word] of placesIn(value, path)) {
      if (typeof word !== 'string' || words.length === 0 || matchName(word, words) !== undefined) continue;
      return words.map((other) => ({
        words: isNow(`value of ${name}`, word, other),
        edits: [{ path: place, value: other }],
      }));
    }
  }
  return [];
}

function actorRenamings(system: System, steps: readonly Step[], old: string): Renaming[] {
  const free = system.ids.filter((id) => !steps.some(({ actor }) => actor === id));
  return free.map((id) => {
    const inData = placesInSteps(steps, () => true).flatMap(([path, value]): Edit[] => [
      ...(path.at(-1) === old ? [{ path, key: id }] : []),
      ...(typeof value === 'string' && `${value}/`.startsWith(`${old}/`)
        ? [{ path, value: id + value.slice(old.length) }]
        : []),
    ]);
    const named = steps.flatMap(({ actor }, at) => (actor === old ? { path: ['steps', at, 'actor'], value: id } : []));
    return { words: isNow('actor', old, id), edits: [...named, ...inData] };
  });
}

/** A choice is renamed for every actor that has lost it. The network's steps are never a new name for one. */
function actionRenamings(system: System, steps: readonly Step[], { actor, do: old }: Step): Renaming[] {
  const free = system.actions.filter(
    (action) =>
      action.actor === actor &&
      action.rule.declared &&
      !system.components[action.slot].behaviour.outline?.expects(old) &&
      system.actors.includes(system.components[action.slot]) &&
      !steps.some((step) => isNamed(action, step)),
  );
  const lost = steps.flatMap((step, at) => (step.do === old && !kindsOf(system, step.actor).includes(old) ? at : []));
  return free.map(({ kind }) => ({
    words: isNow('action', old, kind),
    edits: lost.map((at) => ({ path: ['steps', at, 'do'], value: kind })),
  }));
}

/** For the first step whose actor or action the model lacks. */
export function nameRenamings(system: System, written: readonly Step[]): Renaming[] {
  const steps = written.map((step) => inModelsCase(system, step));
  const step = steps.find((one) => !system.actions.some((action) => isNamed(action, one)));
  if (!step) return [];
  return system.ids.includes(step.actor)
    ? actionRenamings(system, steps, step)
    : actorRenamings(system, steps, step.actor);
}

const typeOf = ({ with: data }: Step): unknown => (isRecord(data?.message) ? data.message.type : data?.message);
const valueAt = (data: unknown, path: Path): Record<string, unknown> =>
  path.reduce((part, key) => part[key] as Record<string, unknown>, data as Record<string, unknown>);

/** What would have to be renamed for the step to mean this move, at the first place where they differ. */
function renamingsToward(
  system: System,
  steps: readonly Step[],
  step: Step,
  move: Move,
  pinsOutcome: boolean,
): Renaming[] {
  const { $nth: _, $random: __, ...data } = step.with ?? {};
  const actual = typeof data.message === 'string' ? { ...move.shown, message: labelIn(move) } : wholeData(move);
  const { path = [], given, actual: found } = differenceOf(actual, data) ?? {};
  const [place, key] = [path.join('.'), path.at(-1)];
  const alike = (other: Step): boolean => other.do === step.do && typeOf(other) === typeOf(step);

  if (typeof given === 'string' && typeof found === 'string') {
    const isType = place === 'message.type' || place === 'message';
    const outline = system.actors[system.ids.indexOf(step.actor)].behaviour.outline;
    if (isType ? outline?.expects(given) !== false : !NAMING_FIELDS.includes(place) || move.action.rule.declared)
      return [];
    // Another label or timer may be other behaviour, and only an outcome that comes about again shows that it is not.
    if (place !== 'message.type' && !pinsOutcome) return [];
    const places = placesInSteps(steps, () => true).filter(
      ([at, value]) => value === given && at.slice(3).join('.') === place,
    );
    return [
      {
        words: isNow(isType ? 'message' : place.replace('$', ''), given, found),
        edits: places.map(([at]) => ({ path: at, value: found })),
      },
    ];
  }
  if (typeof key !== 'string' || found !== undefined) return [];
  const [old, now] = [valueAt(data, path.slice(0, -1)), valueAt(actual, path.slice(0, -1))];
  const shapeOfPath = (at: Path): string => at.map((part) => (typeof part === 'number' ? '' : part)).join('.');
  const paths = placesInSteps(steps, alike).flatMap(([at]) =>
    shapeOfPath(at.slice(3)) === shapeOfPath(path) ? [at] : [],
  );
  const added = Object.keys(now).filter((name) => !(name in old));
  const renamed = added.filter(
    (name) => hasPart(now[name], given) || (typeof given === 'object' && typeof now[name] === 'object'),
  );
  if (renamed.length > 0) {
    return renamed.map((name) => ({
      words: isNow('field', key, name),
      edits: paths.map((at) => ({ path: at, key: name })),
    }));
  }
  // Deeper down, a key that is missing is more likely data than a field.
  const isField = move.envelope ? path.length === 2 : path.length === 1 && move.action.rule.declared;
  if (!isField || added.length > 0) return [];
  return [{ words: `the field "${key}" is gone`, edits: paths.map((at) => ({ path: at, remove: true })) }];
}

function labelIn({ shown, envelope }: Move): unknown {
  return typeof shown.message === 'string' ? shown.message : envelope?.message.type;
}

/** For a step that is not enabled in `state`, although the model has its actor and action. */
export function dataRenamings(system: System, state: State, { steps = [], expect }: Scenario, at: number): Renaming[] {
  const step = inModelsCase(system, steps[at]);
  const pinsOutcome = Boolean(expect?.violates) || expect?.final !== undefined;
  return offered(system, state, (action) => isNamed(action, step))
    .filter(
      (move) =>
        system.take(state, move) && (!move.envelope || (step.with?.from ?? move.envelope.from) === move.envelope.from),
    )
    .flatMap((move) => renamingsToward(system, steps, { ...step, do: steps[at].do }, move, pinsOutcome));
}
