// The wording that the devices' sentences share.
import type { Bytes } from './device.ts';

const MAX_QUOTED = 48;
const MAX_NAME = 24;
const MAX_LISTED = 4;

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

/** Shortens each long name in a path, such as a hash, to its two ends. */
export function shortPath(path: string): string {
  return path.replace(/[^/]+/g, (name) =>
    name.length > MAX_NAME + 8 ? `${name.slice(0, 4)}…${name.slice(-4)}` : name,
  );
}

/** Undefined for bytes that are no text. */
function printable(data: Bytes): string | undefined {
  const text = new TextDecoder().decode(Uint8Array.from(data, (character) => character.charCodeAt(0)));
  return /[^\P{C}\n\r\t]|\uFFFD/u.test(text) ? undefined : text;
}

/** In full, where `wordBytes` quotes only what is short. */
export const showBytes = (data: Bytes): string => printable(data) ?? count(data.length, 'byte');

export function wordBytes(data: Bytes): string {
  const text = data.length <= MAX_QUOTED ? printable(data) : undefined;
  if (text === undefined) return count(data.length, 'byte');
  return text.includes('"') && !/['\n\r\t]/.test(text) ? `'${text}'` : JSON.stringify(text);
}

export function wordNames(names: readonly string[]): string {
  const rest = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : '';
  return names.length === 0 ? 'nothing' : names.slice(0, MAX_LISTED).map(shortPath).join(', ') + rest;
}
