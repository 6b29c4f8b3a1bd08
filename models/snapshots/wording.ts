import { fileOf } from './names.ts';
import type { Cutoff, Reading } from './snapshot.ts';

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
  if (entries.length === 1 && fileOf(entries[0][0]) === name) return `cutoff ${entries[0][1]}`;
  return `cutoff {${entries.map(([actor, hlc]) => `${actor}:${hlc}`).join(', ')}}`;
}

export function bodyText(reading: Reading, name?: string): string {
  return reading.kind === 'ok' ? cutoffText(reading.cutoff, name) : UNDECODED[reading.kind];
}
