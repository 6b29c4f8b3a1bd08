import { brief, collectionOf } from '../../../sim/viewer.ts';

/** The key of a leaf that is already text: a date, bytes, an error or a reference. */
export const TEXT = '$text';
const ROOM = 200;

// Kept, as the view tells an unchanged part by its identity.
const known = new WeakMap<object, unknown>();

function convert(value: object): unknown {
  const collection = collectionOf(value);
  if (!collection) return { [TEXT]: brief(value, ROOM) };
  const entries = collection.entries.map(([key, item]) => [key, shownOf(item)]);
  return collection.named ? Object.fromEntries(entries) : entries.map(([, item]) => item);
}

/** A value as plain records and lists, which a Map and a Set become too. */
export function shownOf(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (!known.has(value)) known.set(value, convert(value));
  return known.get(value);
}
