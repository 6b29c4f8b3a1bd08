import type { AnyStateMachine } from 'xstate';
import { type Answer, always, each, type Property } from '../../../sim/index.ts';
import { birthOrder, coordinatesOf, sameCoordinate, translate } from '../compaction/maps.ts';
import { type Coordinate, type CoordinateMap, type Document, isInsert } from '../document/document.ts';
import { charText } from '../document/wording.ts';
import { current, editsOf } from '../protocol/durable.ts';
import type { Replica } from '../replica/datatype.ts';

const coordinateText = (coordinate: Coordinate): string => `[${coordinate.join(' ')}]`;

/** What the map does wrong to the order of one coordinate and those in its domain, if anything. */
function disorderOf(entry: CoordinateMap[number], map: CoordinateMap, twin: Document): string | undefined {
  const other = map.find(({ from, to }) => birthOrder(entry.from, from) !== birthOrder(entry.to, to));
  if (!other) return undefined;
  const [first, second] = [entry, other].map(({ id, from }) => `${charText(twin, id)} ${coordinateText(from)}`);
  return sameCoordinate(entry.to, other.to)
    ? `sends both ${first} and ${second} to ${coordinateText(entry.to)}`
    : `sends ${first} to ${coordinateText(entry.to)} and ${second} to ${coordinateText(other.to)}, which reverses them`;
}

function composes({ id, context: { durable, ghost } }: Replica): Answer {
  const { composedMap = [] } = durable.base;
  const disorder = composedMap.map((entry) => disorderOf(entry, composedMap, ghost.twin)).find(Boolean);
  return !disorder || `${id}'s composed map ${disorder}.`;
}

/** The twin never renumbers, so its coordinates are those that an op from before all cuts would carry. */
function extendsToNewInserts({ id: replica, context: { durable, ghost } }: Replica): Answer {
  const { composedMap = [] } = durable.base;
  const inserts = editsOf(durable.log).filter(isInsert);
  if (inserts.length === 0) return true;
  const [original, derived] = [coordinatesOf(ghost.twin), coordinatesOf(current(durable).document)];
  for (const { id } of inserts) {
    const from = original.get(id) as Coordinate;
    const [to, own] = [translate(composedMap, from), derived.get(id)];
    if (!own || !sameCoordinate(to, own)) {
      const found = own ? `its anchor's record gives ${coordinateText(own)}` : 'its anchor has no record';
      return `${replica}'s composed map sends ${charText(ghost.twin, id)} to ${coordinateText(to)}, but ${found}.`;
    }
    const disorder = disorderOf({ id, from, to }, composedMap, ghost.twin);
    if (disorder) return `Extended to a new insert, ${replica}'s composed map ${disorder}.`;
  }
  return true;
}

export const mapProperties = (chart: AnyStateMachine): Property[] => [
  // The design note's H1 and H2, for the composition of its O3.
  always('maps-compose', each(chart, composes), {
    description: "The composition of all cuts' maps keeps its coordinates distinct, and in their order.",
  }),
  // Its H3.
  always('extension-law', each(chart, extendsToNewInserts), {
    description:
      "The composed map takes an unsettled insert to its anchor's new coordinate and its own delta, in its right order.",
  }),
];
