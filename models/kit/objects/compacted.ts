// `compact` may return a new document, and shipped code often returns statistics instead. This tells them apart.
import { WeftError } from '../../../sim/index.ts';

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

const isPlain = (value: object): boolean => [Object.prototype, null].includes(Object.getPrototypeOf(value));

/** Its fields and methods, each with its class. No getter is run. */
function membersOf(value: object): Map<string, unknown> {
  const members = new Map<string, unknown>();
  for (let owner = value; owner && owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
    for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      if ('value' in member && name !== 'constructor' && !members.has(name))
        members.set(name, member.value?.constructor);
    }
  }
  return members;
}

const COLLECTIONS = [Array, Set, Map];
const SIMPLE: readonly unknown[] = [Number, String, Boolean, BigInt, undefined];

function likeness(document: object, value: unknown): 'same' | 'partial' | 'none' {
  if (!isObject(value) || COLLECTIONS.some((kind) => value instanceof kind && !(document instanceof kind)))
    return 'none';
  if (!isPlain(document) && Object.getPrototypeOf(value) === Object.getPrototypeOf(document)) return 'same';
  const [all, theirs] = [[...membersOf(document)], membersOf(value)];
  // Statistics may well share a number with the document, such as its epoch.
  const telling = all.filter(([, kind]) => !SIMPLE.includes(kind));
  const wanted = telling.length > 0 ? telling : all;
  const shared = wanted.filter(
    ([name, kind]) => theirs.has(name) && (telling.length === 0 || theirs.get(name) === kind),
  );
  if (shared.length === wanted.length) return 'same';
  return wanted.some(([name]) => theirs.has(name) && !SIMPLE.includes(theirs.get(name))) || shared.length > 0
    ? 'partial'
    : 'none';
}

function canRead(read: (document: unknown) => unknown, value: unknown): boolean {
  try {
    return read(value) !== undefined;
  } catch {
    return false;
  }
}

/** The document after `compact` has returned this. */
export function documentAfter(document: object, returned: unknown, read: (document: unknown) => unknown): unknown {
  if (!isObject(returned)) return document;
  const like = likeness(document, returned);
  if (like === 'same' || (like === 'partial' && canRead(read, returned))) return returned;
  if (like === 'partial') {
    throw new WeftError(
      'What compact returns has only some of the fields of a document, and cannot be read. Return a whole document, or nothing.',
    );
  }
  // To pass over this one would leave the compaction untested.
  const holder = Object.keys(returned).find(
    (key) => returned[key] !== document && likeness(document, returned[key]) === 'same',
  );
  if (holder === undefined) return document;
  throw new WeftError(`What compact returns is no document, but has one in "${holder}". Return that, or nothing.`);
}
