import { actorsFile, fileOf } from './names.ts';

/** For each actor, the HLC of its latest op in a snapshot. */
export type Cutoff = Readonly<Record<string, number>>;

export const UNDECODABLE = [
  'garbage',
  'bad-hash',
  'older-schema',
  'newer-schema',
  'newer-undecodable',
  'unreadable',
] as const;

export interface Snapshot {
  readonly kind: 'ok';
  readonly cutoff: Cutoff;
  /** The version of its format, if that is not the first. */
  readonly schema?: number;
  /** The state that it holds. The directory's processes carry it and never look inside. */
  readonly payload?: unknown;
}

/** What a file holds. A `torn` one is unfinished, or mixes two writes. It has a cutoff if its header parses. */
export type Body = Snapshot | { readonly kind: (typeof UNDECODABLE)[number] | 'torn'; readonly cutoff?: Cutoff };

/** The result of trying to read and decode a file. */
export type Reading = Body | { readonly kind: 'absent' };

/** What a file seems to be, to one who reads only its header. No hash covers that. */
export function headerOf(body: Body): Body {
  return body.cutoff ? { kind: 'ok', cutoff: body.cutoff } : body;
}

export function decodes(reading: Reading | undefined): reading is Snapshot {
  return reading?.kind === 'ok';
}

/** It decodes and holds at least one op, so any actor's boot may select it. */
export function isUsable(reading: Reading | undefined): reading is Snapshot {
  return decodes(reading) && Object.keys(reading.cutoff).length > 0;
}

/** An actor without an entry is below every HLC. */
export function entryOf(cutoff: Cutoff, actor: string): number {
  return Object.hasOwn(cutoff, actor) ? cutoff[actor] : -1;
}

export function greatestHlc(cutoff: Cutoff): number {
  return Math.max(-1, ...Object.values(cutoff));
}

export function covers(cutoff: Cutoff, other: Cutoff): boolean {
  return Object.entries(other).every(([actor, hlc]) => entryOf(cutoff, actor) >= hlc);
}

/** The clock counts whole seconds. */
export const HOUR = 3600;

export interface Stamp {
  readonly length: number;
  readonly mtime: number;
  /** Only under a rule that re-checks it. */
  readonly inode?: number | string;
}

export function sameStamp(first: Stamp | undefined, second: Stamp | undefined): boolean {
  if (!first || !second) return false;
  return first.length === second.length && first.mtime === second.mtime && first.inode === second.inode;
}

const UNDECODED: Record<Exclude<Reading['kind'], 'ok'>, string> = {
  garbage: 'garbage',
  'bad-hash': 'a body with a bad hash',
  'older-schema': 'a body of an older schema',
  'newer-schema': 'a body of a newer schema',
  'newer-undecodable': 'a newer body that does not parse',
  unreadable: 'unreadable',
  torn: 'a torn body',
  absent: 'gone',
};

/** A cutoff whose only actor is that of the file `name` is just a number. */
function cutoffText(cutoff: Cutoff, name = ''): string {
  const entries = Object.entries(cutoff);
  if (entries.length === 0) return 'an empty cutoff';
  if (entries.length === 1 && fileOf(entries[0][0]) === actorsFile(name, 'per-write')) return `cutoff ${entries[0][1]}`;
  return `cutoff {${entries.map(([actor, hlc]) => `${actor}:${hlc}`).join(', ')}}`;
}

export function bodyText(reading: Reading, name?: string): string {
  if (reading.kind !== 'ok') return UNDECODED[reading.kind];
  return `${cutoffText(reading.cutoff, name)}${reading.schema ? ` in schema ${reading.schema}` : ''}`;
}
