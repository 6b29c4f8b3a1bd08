import { hasParts, isKeyed, speciesOf, Token, toJson } from '../../kernel/codec.ts';
import { count } from '../../model/printable.ts';

const ROOM = 48;
/** What is left of a string, however little room there is. */
const SHORTEST_STRING = 12;

/** A record, a list, a Map or a Set, as what it holds. */
export interface Collection {
  readonly brackets: readonly [string, string];
  /** Whether the keys mean anything: those of a list or a Set are only positions. */
  readonly named: boolean;
  readonly entries: readonly (readonly [key: string, value: unknown])[];
}

export function collectionOf(value: unknown): Collection | undefined {
  if (!hasParts(value) || isKeyed(value)) return undefined;
  if (Array.isArray(value)) return { brackets: ['[', ']'], named: false, entries: Object.entries(value) };
  if (!speciesOf(value)) return { brackets: ['{', '}'], named: true, entries: Object.entries(value) };
  // By name, as a program's values come from another realm.
  const kind = value.constructor?.name;
  const items = kind === 'Map' || kind === 'Set' ? [...(value as Iterable<unknown>)] : undefined;
  if (!items) return undefined;
  const named = kind === 'Map';
  const entries = named
    ? (items as [unknown, unknown][]).map(([key, item]) => [brief(key, Number.POSITIVE_INFINITY), item] as const)
    : Object.entries(items);
  return { brackets: [`${kind} {`, '}'], named, entries };
}

export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : text;
}

function leafText(value: unknown, room: number): string {
  const shortened = (text: string): string => clip(text, Math.max(SHORTEST_STRING, room));
  if (typeof value === 'string') {
    // A string that does not fit is seldom prose, and its start is enough to tell it from another.
    return JSON.stringify(
      value.length > Math.max(SHORTEST_STRING, room) ? clip(value, Math.max(SHORTEST_STRING, room / 3)) : value,
    );
  }
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
  const json = toJson(value) as Record<string, unknown>;
  if (value instanceof Token || isKeyed(value)) return `<${shortened(String(Object.values(json)[0]))}>`;
  if (ArrayBuffer.isView(value)) {
    const shown = Math.max(4, room / 8);
    const start = [...(value as Uint8Array).subarray(0, shown)].map((byte) => byte.toString(16).padStart(2, '0'));
    const hex = start.length > 0 ? `: ${start.join('')}${value.byteLength > start.length ? '…' : ''}` : '';
    return `<${count(value.byteLength, 'byte')}${hex}>`;
  }
  if ('$date' in json) return String(json.$date ?? 'Invalid Date');
  return 'message' in json ? `${json.name}(${JSON.stringify(shortened(String(json.message)))})` : '<object>';
}

/** As many entries as fit in `room`, and always the first. */
export function briefEntries({ entries, named }: Omit<Collection, 'brackets'>, room = ROOM): string {
  let text = '';
  for (const [index, [key, item]] of entries.entries()) {
    if (text.length >= room) return `${text}${text ? ', ' : ''}…${named ? '' : `${entries.length - index} more`}`;
    const label = `${text ? ', ' : ''}${named ? `${clip(key, Math.max(24, room))}: ` : ''}`;
    text += label + brief(item, room - text.length - label.length);
  }
  return text;
}

/** Any value of a model on one line, given up soon after `room` characters. */
export function brief(value: unknown, room = ROOM): string {
  const collection = collectionOf(value);
  if (!collection) return leafText(value, room);
  const [open, close] = collection.brackets;
  return `${open}${briefEntries(collection, room - 2)}${close}`;
}
