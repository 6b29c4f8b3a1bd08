// A cut renumbers coordinates, so it defines a map from those before it to those after it. The ops of this model carry
// ids and need no such map. A runtime whose ops carry coordinates does: it translates an op that is several cuts behind
// through the composition of their maps. With `composeMaps`, a document keeps that composition, so that it can be judged.
import type { Coordinate, CoordinateMap, Document } from '../document/document.ts';

export function coordinatesOf({ levels }: Document): Map<number, Coordinate> {
  const path: number[] = [];
  const coordinates = new Map<number, Coordinate>();
  for (const { id, depth, delta, char } of levels) {
    path.splice(depth, path.length, delta);
    if (char !== null) coordinates.set(id, [...path]);
  }
  return coordinates;
}

const startsWith = (whole: Coordinate, prefix: Coordinate): boolean =>
  prefix.every((delta, depth) => delta === whole[depth]);

export const sameCoordinate = (first: Coordinate, second: Coordinate): boolean =>
  first.length === second.length && startsWith(first, second);

/** -1 if the first comes first in birth order, 1 if the second does, and 0 if they are the same. */
export function birthOrder(first: Coordinate, second: Coordinate): number {
  const fork = first.findIndex((delta, depth) => depth < second.length && delta !== second[depth]);
  return Math.sign(fork < 0 ? first.length - second.length : second[fork] - first[fork]);
}

/** The longest prefix that the map knows is rewritten, and the rest stays as it is. */
export function translate(map: CoordinateMap, coordinate: Coordinate): Coordinate {
  let known: Pick<CoordinateMap[number], 'from' | 'to'> = { from: [], to: [] };
  for (const entry of map) {
    if (entry.from.length > known.from.length && startsWith(coordinate, entry.from)) known = entry;
  }
  return [...known.to, ...coordinate.slice(known.from.length)];
}

/** Chooses the entries of the earlier cuts' map that go on into its composition with the latest cut's. */
export type DomainRule = (earlier: CoordinateMap, latest: CoordinateMap) => CoordinateMap;

export const survivingEntries: DomainRule = (earlier, latest) =>
  earlier.filter(({ to }) => latest.some(({ from }) => sameCoordinate(from, to)));

/** The map of all earlier cuts, followed by that of the cut which made `compacted` of `settled`. */
export function compose(
  earlier: CoordinateMap,
  settled: Document,
  compacted: Document,
  domain: DomainRule,
): CoordinateMap {
  const before = coordinatesOf(settled);
  const latest = [...coordinatesOf(compacted)].map(([id, to]) => ({ id, from: before.get(id) as Coordinate, to }));
  const back = earlier.map(({ id, from, to }) => ({ id, from: to, to: from }));
  const newlySettled = latest
    .filter(({ id }) => !earlier.some((entry) => entry.id === id))
    .map(({ id, from }) => ({ id, from: translate(back, from), to: from }));
  return [...domain(earlier, latest), ...newlySettled]
    .map((entry) => ({ ...entry, to: translate(latest, entry.to) }))
    .sort((first, second) => first.id - second.id);
}

/** The dead records of `base` whose coordinates belong to other records in `compacted`. */
export function succeededIn(base: Document, compacted: Document): number[] {
  const [before, after] = [coordinatesOf(base), coordinatesOf(compacted)];
  const isTaken = (id: number): boolean => [...after.values()].some((to) => sameCoordinate(to, before.get(id) ?? []));
  return base.deleted.filter((id) => !after.has(id) && isTaken(id));
}
