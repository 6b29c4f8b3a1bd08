// The wording that the devices' sentences share.
import type { Bytes } from './device.ts';

const MAX_QUOTED = 48;
const MAX_LISTED = 4;

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

/** A UUID, or a longer run of letters and digits, such as a hash. */
const TOKEN = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-z]{33,}/gi;

/** Shortens each long token in a path to its two ends. The rest stays, as it may be all that tells two names apart. */
export function shortPath(path: string): string {
  return path.replace(TOKEN, (token) => `${token.slice(0, 4)}…${token.slice(-4)}`);
}

const DAY = 86_400_000;

export function wordDuration(ms: number): string {
  if (ms >= 2 * DAY) return `${Math.round(ms / DAY).toLocaleString('en')} days`;
  return ms < 1000 ? `${Math.round(ms)} ms` : `${Math.round(ms) / 1000} s`;
}

/** Undefined for bytes that are no text. */
export function printable(data: Bytes): string | undefined {
  const text = new TextDecoder().decode(Uint8Array.from(data, (character) => character.charCodeAt(0)));
  return /[^\P{C}\n\r\t]|\uFFFD/u.test(text) ? undefined : text;
}

/** In full, where `wordBytes` quotes only what is short. */
export const showBytes = (data: Bytes): string => printable(data) ?? count(data.length, 'byte');

export const isQuoted = (data: Bytes): boolean => data.length <= MAX_QUOTED && printable(data) !== undefined;

export function wordBytes(data: Bytes): string {
  if (!isQuoted(data)) return count(data.length, /[^\0]/.test(data) ? 'byte' : 'zero byte');
  const text = printable(data) as string;
  return text.includes('"') && !/['\n\r\t]/.test(text) ? `'${text}'` : JSON.stringify(text);
}

export function wordNames(names: readonly string[]): string {
  const rest = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : '';
  return names.length === 0 ? 'nothing' : names.slice(0, MAX_LISTED).map(shortPath).join(', ') + rest;
}
