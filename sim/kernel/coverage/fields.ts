// Whether a field that a condition has read, and not found, is a mistake. It is none if the field is optional, or if it
// is a key that a dictionary happens to lack.
import type { Configuration } from '../../model/configure.ts';
import { sourceOf } from '../code-reader.ts';
import { hasParts, partsOf, speciesOf, walk } from '../codec.ts';
import { runs } from '../inspect.ts';
import type { Question } from '../question.ts';
import type { System } from '../system.ts';
import { resembles } from './names.ts';
import type { Miss } from './reads.ts';
import type { Coverage, CoveragePoint } from './record.ts';

const isRecord = (value: object): boolean => !Array.isArray(value) && !speciesOf(value);

/** Every object that has stood where the read missed. Below the first field any key will do, as it may be a dictionary's. */
function ownersOf({ actors, outputs }: System, { path: [root, first, ...rest], actor, machine }: Miss): object[] {
  const contexts = (): unknown[] =>
    actors.flatMap(({ id, locals, behaviour }) =>
      locals.flatMap((local) => [
        ...(id === actor || (machine && runs(behaviour.outline?.chart.machine, machine)) ? [local.context] : []),
        ...(behaviour.childrenOf?.(local) ?? []).flatMap((child) =>
          machine && runs(child.machine, machine) ? [child.context] : [],
        ),
      ]),
    );
  const distinct = (values: unknown[]): object[] => [...new Set(values)].filter(hasParts);
  let owners = distinct(
    root === 'context' ? contexts() : root === 'message' ? outputs.lists.flat().map(({ sent }) => sent?.message) : [],
  );
  if (first !== undefined) owners = distinct(owners.map((owner) => Reflect.get(owner, first)));
  for (const _ of rest) owners = distinct(owners.flatMap(partsOf));
  return owners;
}

/** The keys of all records met so far, and the strings that have been data, and so could be a dictionary's keys. */
function vocabularyOf(
  { actors, events, ids }: System,
  { params }: Configuration,
): Record<'keys' | 'data', Set<unknown>> {
  const [keys, data] = [new Set<unknown>(), new Set<unknown>(ids)];
  const eventIds = new Set(actors.flatMap(({ memo }) => Array.from(memo.keys(), ([, key]) => key >> 1)));
  const states = actors.flatMap(({ locals }) => locals.map(({ context, hidden }) => [context, hidden]));
  walk([params, states, [...eventIds].map((id) => events.at(id)[0])], (found) => {
    const entries = isRecord(found) ? Object.entries(found) : partsOf(found).entries();
    for (const [key, value] of entries) {
      keys.add(key);
      if (typeof value === 'string' && key !== 'type') data.add(value);
    }
  });
  return { keys, data };
}

/** Whether the code seems to write the field: as `key:`, as `{ key }`, or as `.key =`. */
function isWrittenIn(code: string, key: string): boolean {
  const name = key.replace(/\W/g, '\\$&');
  return new RegExp(`[{,]\\s*["']?${name}["']?\\s*[:,}]|\\.${name}\\s*(\\?\\?|\\|\\|)?=[^=]`).test(code);
}

/** Undefined if the miss is no mistake. */
function suspicionOf(
  system: System,
  miss: Miss,
  configuration: Configuration,
): Pick<CoveragePoint, 'reason' | 'needsSearch'> | undefined {
  const { path, key, machine } = miss;
  const isNested = path.length > 1;
  // What lies deeper in a context may have come from another actor.
  const isOwn = path[0] === 'context' && !isNested;
  const charts = system.charts.filter((chart) => !isOwn || (machine && runs(chart.machine, machine)));
  if (isOwn && charts.some(({ assigned }) => assigned.has(key))) return undefined;
  const owners = ownersOf(system, miss);
  if (owners.some((owner) => key in owner)) return undefined;

  const shapes = owners.filter(isRecord).map((owner) => Object.keys(owner));
  const siblings = [...new Set(shapes.flat())];
  const { keys, data } = vocabularyOf(system, configuration);
  const code = path[0] === 'actor' ? '' : sourceOf(charts.flatMap((chart) => chart.code));
  const isWritten = (name: string): boolean => isWrittenIn(code, name);
  // A field that only a flaw sets is in the code, and in no state. If it is seen elsewhere, that explains the code.
  if (isWritten(key) && !keys.has(key)) return undefined;
  const meant = siblings.find((sibling) => resembles(key, sibling));
  const isDictionary =
    siblings.every((sibling) => data.has(sibling) || /[\W\d]/.test(sibling)) ||
    (!meant && shapes.some(({ length }) => length === 0) && !siblings.some(isWritten));
  if (shapes.length > 0 && (isNested ? data.has(key) || isDictionary : system.ids.includes(key))) return undefined;

  const others =
    siblings.length > 0
      ? `There ${siblings.length > 1 ? 'are' : 'is'}: ${siblings.slice(0, 12).join(', ')}.`
      : 'Read one that exists.';
  return {
    reason: `it reads "${[...path, key].join('.')}", which no ${path[0]} has. ${meant ? `Did you mean "${meant}"?` : others}`,
    needsSearch: !meant && (isWritten(key) || shapes.some(({ length }) => length < siblings.length)),
  };
}

export function fieldCoverage(system: System, { name, reads }: Question, configuration: Configuration): Coverage {
  const factOf = (field: string): string => `${name} may read ${field}`;
  const points: CoveragePoint[] = [];
  for (const [field, miss] of reads.missed) {
    const suspicion = reads.found.has(field) ? undefined : suspicionOf(system, miss, configuration);
    if (suspicion) points.push({ kind: 'field', name: miss.key, coveredBy: [factOf(field)], ...suspicion });
    else reads.found.add(field);
  }
  return { points, facts: [...reads.found].map(factOf) };
}
