// A file's bytes reach readers, and the disk, a page at a time. This file says where a write can be divided, and what a
// page holds if only some of the file's unsynced changes have reached the disk.
import type { Bytes } from '../device.ts';

export const PAGE = 4096;
export const SECTOR = 512;
/** A longer write is divided into this many pieces, or a search would take a step for each page of a large file. */
const MAX_PIECES = 16;

export interface Write {
  readonly position: number;
  readonly data: Bytes;
}

export type FileChange = Write | { readonly length: number };

/** `changes` lead from `synced` to what a reader sees. */
export interface FileLog {
  readonly synced: Bytes;
  readonly changes: readonly FileChange[];
  /** So many of the first changes were there when a sync failed. No later sync writes their pages, unless they change. */
  readonly dropped?: number;
}

export const resized = (content: Bytes, length: number): Bytes => content.slice(0, length).padEnd(length, '\0');

export function changedFile(content: Bytes, change: FileChange): Bytes {
  if ('length' in change) return resized(content, change.length);
  const { position, data } = change;
  return resized(content, position) + data + content.slice(position + data.length);
}

/** The numbers of the pages that a change writes to. */
export function pagesOf(change: FileChange): number[] {
  if ('length' in change) return [];
  const first = Math.floor(change.position / PAGE);
  const end = Math.ceil((change.position + change.data.length) / PAGE);
  return Array.from({ length: end - first }, (_, index) => first + index);
}

/** After how many of its bytes a write can pause: between its pages, and always after the first and before the last. */
export function pageCuts(write: Write): number[] {
  const all = pagesOf(write)
    .slice(1)
    .map((page) => page * PAGE - write.position);
  if (all.length < MAX_PIECES) return all;
  const stride = (all.length - 1) / (MAX_PIECES - 2);
  return Array.from({ length: MAX_PIECES - 1 }, (_, index) => all[Math.round(index * stride)]);
}

/**
 * One page, if the first `resizes` changes have settled the file's length and the first `writes` have reached the page.
 * A truncation frees the page along with the length, so what is written after it cannot land on the old page.
 */
export function pageAfter({ synced, changes }: FileLog, page: number, resizes: number, writes: number): Bytes {
  const [start, end] = [page * PAGE, (page + 1) * PAGE];
  let bytes = synced.slice(start, end);
  for (const [index, change] of changes.entries()) {
    if ('length' in change) {
      const left = Math.max(change.length - start, 0);
      if (index >= resizes && left < bytes.length) break;
      bytes = bytes.slice(0, left);
    } else if (index < writes && change.position < end && change.position + change.data.length > start) {
      const data = change.data.slice(Math.max(start - change.position, 0), end - change.position);
      bytes = changedFile(bytes, { position: Math.max(change.position - start, 0), data });
    }
  }
  return bytes;
}

/** Replaces a page, and keeps the length. */
export function withPage(content: Bytes, page: number, bytes: Bytes): Bytes {
  const position = page * PAGE;
  const size = Math.min(PAGE, content.length - position);
  return size > 0 ? changedFile(content, { position, data: resized(bytes, size) }) : content;
}

/** What is still not on the disk after a sync that succeeds: the pages that an earlier one dropped. */
export function leftBySync(content: Bytes, log: FileLog): FileLog | undefined {
  const { changes, dropped = 0 } = log;
  if (dropped === 0) return undefined;
  const rewritten = new Set(changes.slice(dropped).flatMap(pagesOf));
  const stale = [...new Set(changes.slice(0, dropped).flatMap(pagesOf))].filter((page) => !rewritten.has(page));
  const pages = Array.from({ length: Math.ceil(content.length / PAGE) }, (_, page) =>
    content.slice(page * PAGE, (page + 1) * PAGE),
  );
  const left: Write[] = [];
  for (const page of stale.filter((page) => page < pages.length)) {
    const old = resized(pageAfter(log, page, changes.length, 0), pages[page].length);
    if (old !== pages[page]) left.push({ position: page * PAGE, data: pages[page] });
    pages[page] = old;
  }
  return left.length > 0 ? { synced: pages.join(''), changes: left, dropped: left.length } : undefined;
}
