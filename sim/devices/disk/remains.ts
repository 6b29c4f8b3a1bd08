// What a power loss can leave of one file. Its length and each of its pages fall back on their own, each to what it was
// after some of the unsynced changes, and a write may be torn.
import type { Bytes } from '../device.ts';
import {
  changedFile,
  type FileLog,
  PAGE,
  pageAfter,
  pageCuts,
  pagesOf,
  resized,
  SECTOR,
  type Write,
  withPage,
} from './pages.ts';

/** Past this many combinations of a file's pages and length, one of them at a time falls behind the rest. */
const MAX_COMBINATIONS = 256;

/** How a scenario spells it. A number is how many changes stay, and .5 adds half of one more write. */
export type Remains =
  | number
  | {
      readonly changes: number;
      /** So much of one more write stays. */
      readonly bytes?: number;
      /** By the number of a page, from 0: how many changes have reached it, if not `changes`. */
      readonly pages?: Readonly<Record<string, number>>;
    };

export function contentLeft(log: FileLog, remains: Remains): Bytes {
  const { changes, bytes = 0, pages = {} } = typeof remains === 'number' ? { changes: remains } : remains;
  const whole = log.changes.slice(0, Math.floor(changes));
  const next = log.changes[whole.length];
  if (next && 'data' in next) {
    const data = next.data.slice(0, Number.isInteger(changes) ? bytes : next.data.length >> 1);
    if (data !== '') whole.push({ ...next, data });
  }
  return Object.entries(pages).reduce(
    (content, [page, writes]) => withPage(content, Number(page), pageAfter(log, Number(page), changes, writes)),
    whole.reduce(changedFile, log.synced),
  );
}

/** Where a write is torn, beside its middle: between its pages, and at its first and last boundary of a sector. */
function tearsOf(write: Write): number[] {
  const { position, data } = write;
  const [end, half] = [position + data.length, data.length >> 1];
  const sectors = [SECTOR - (position % SECTOR), data.length - (end % SECTOR || SECTOR)];
  // Halves that begin or end alike may be two records, which a cut in the middle would leave whole.
  const mayBeRecords = data[0] === data[half] || data[half - 1] === data.at(-1);
  const cuts = [...pageCuts(write), ...sectors, ...(mayBeRecords ? [half + 1] : [])];
  return [...new Set(cuts)].filter((cut) => cut > 0 && cut < data.length);
}

function inOrder({ changes }: FileLog): Remains[] {
  const writes = changes.map((change) => ('data' in change && change.data.length > 1 ? change : undefined));
  return [
    ...writes.flatMap((write, index) => (write ? [index, index + 0.5] : [index])),
    ...writes.flatMap((write, index) => (write ? tearsOf(write).map((bytes) => ({ changes: index, bytes })) : [])),
  ];
}

/** By page, the counts of changes after which it may have been written: the first page of each piece of each write. */
function writtenPages({ changes }: FileLog): Map<number, number[]> {
  const counts = new Map<number, number[]>();
  for (const write of changes.filter((change) => 'data' in change)) {
    for (const cut of [0, ...pageCuts(write)]) counts.set(Math.floor((write.position + cut) / PAGE), [0]);
  }
  for (const [index, change] of changes.entries()) {
    for (const page of pagesOf(change)) counts.get(page)?.push(index + 1);
  }
  return counts;
}

/** The file's length after each count of changes. */
function lengthsOf({ synced, changes }: FileLog): number[] {
  const lengths = [synced.length];
  for (const [index, change] of changes.entries()) {
    lengths.push('length' in change ? change.length : Math.max(lengths[index], change.position + change.data.length));
  }
  return lengths;
}

function outOfOrder(log: FileLog): Remains[] {
  const [written, lengths, all] = [[...writtenPages(log)], lengthsOf(log), log.changes.length];
  // Of the counts that give one length, the last stands for all.
  const settling = [...lengths.keys()].filter(
    (count) => count === all || lengths[count] !== lengths[count + 1] || 'length' in log.changes[count],
  );
  /** For each page inside the file, one count for each other content that it may have. */
  const versionsAt = (changes: number): [page: number, counts: number[]][] =>
    written.flatMap(([page, counts]) => {
      const size = Math.min(PAGE, lengths[changes] - page * PAGE);
      if (size <= 0) return [];
      const bytesAfter = (writes: number): Bytes => resized(pageAfter(log, page, changes, writes), size);
      const versions = new Map(counts.map((writes) => [bytesAfter(writes), writes]));
      versions.delete(bytesAfter(changes));
      return [[page, [...versions.values()]]];
    });

  const combinations: Remains[] = [];
  for (const changes of settling.toReversed()) {
    let choices: Record<string, number>[] = [{}];
    for (const [page, counts] of versionsAt(changes)) {
      choices = choices.flatMap((pages) => [pages, ...counts.map((writes) => ({ ...pages, [page]: writes }))]);
      if (combinations.length + choices.length <= MAX_COMBINATIONS) continue;
      const newest = Object.fromEntries(written.map(([number]) => [number, all]));
      return [
        ...versionsAt(all).flatMap(([number, older]) =>
          older.map((writes) => ({ changes: all, pages: { [number]: writes } })),
        ),
        ...settling.map((count) => ({ changes: count, pages: newest })),
      ];
    }
    combinations.push(...choices.map((pages) => ({ changes, pages })));
  }
  return combinations;
}

/** One spelling of each content that the file may be left with, other than `content`, which it has. */
export function remainsOf(content: Bytes, log: FileLog): Remains[] {
  const seen = new Set([content]);
  return [...inOrder(log), ...outOfOrder(log)].filter((remains) => {
    const left = contentLeft(log, remains);
    return !seen.has(left) && seen.add(left);
  });
}
