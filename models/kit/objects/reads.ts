import { clipped, sideBySide } from '../common/words.ts';
import { type Encoded, type Json, unordered } from './codec.ts';

export interface Reader {
  /** As in a sentence. */
  readonly name: string;
  readonly heading: string;
  readonly read: Encoded;
}

const LINE = 44;

/** A read as an outline, with a line for each item, so that two can be set side by side. A dash would look like a diff's. */
export function outlineOf(json: Json, room = LINE, indent = ''): string[] {
  if (typeof json !== 'object' || json === null || Object.keys(json).length === 0)
    return [indent + JSON.stringify(json)];
  return Object.entries(json).flatMap(([key, part]) => {
    const lead = `${indent}${Array.isArray(json) ? '•' : `${/^#?[\w$]+$/.test(key) ? key : JSON.stringify(key)}:`}`;
    const whole = `${lead} ${JSON.stringify(part)}`;
    const isShort = typeof part !== 'object' || part === null || whole.length <= room || Object.keys(part).length === 0;
    return isShort ? whole : [lead, ...outlineOf(part, room, `${indent}  `)];
  });
}

export function differsOnlyInOrder(first: Encoded, second: Encoded): boolean {
  const [one, other] = [first, second].map((read) => JSON.stringify(unordered(JSON.parse(read), true)));
  return first !== second && one === other;
}

/** A sentence, then two reads that differ, side by side around the first difference. */
export function explainReads(expected: Reader, actual: Reader): string {
  const [left, right] = [expected, actual].map(({ read }) => outlineOf(JSON.parse(read)));
  const rows = Array.from({ length: Math.max(left.length, right.length) }, (_, row) => {
    return [clipped(left[row] ?? '', 2 * LINE), clipped(right[row] ?? '', 2 * LINE), left[row] !== right[row]] as const;
  });
  const isShort = expected.read.length + actual.read.length <= 2 * LINE;
  return [
    isShort
      ? `${actual.name} reads ${actual.read}, but ${expected.name} reads ${expected.read}.`
      : `${actual.name} and ${expected.name} read differently.`,
    ...(isShort ? [] : sideBySide([expected.heading, actual.heading], rows)),
    ...(differsOnlyInOrder(expected.read, actual.read)
      ? ['Only the order of keys or members differs. If no user can see that order, sort them in read.']
      : []),
  ].join('\n');
}
