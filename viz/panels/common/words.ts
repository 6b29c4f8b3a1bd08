export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export { clip } from '../../../sim/viewer.ts';

const conjunction = new Intl.ListFormat('en-GB');

/** "a, b and c", with all past the first few only counted. */
export function listed(items: readonly string[], most = 4): string {
  return conjunction.format(items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items);
}
