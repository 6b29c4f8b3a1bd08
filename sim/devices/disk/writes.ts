// The system call `write`. Linux copies a write into the file page by page: readers see it grow, and a kill stops it
// between two pages. It holds the file's lock meanwhile, so another write or a truncation waits for its end. No call
// waits here. The call that would have to wait ends the write under way first, which comes to the same.
import type { WriteCall } from './calls.ts';
import { canWrite, FLAGS } from './flags.ts';
import { fail } from './lookup.ts';
import { pageCuts } from './pages.ts';
import { changeFile, type File, sync, type Volume, type Writing, withHandle } from './volume.ts';

/** Every version of every file is kept for as long as the search lasts. */
const MAX_FILE_BYTES = 2 ** 26;

export function withinLimit(length: number): void {
  if (length > MAX_FILE_BYTES) throw new Error(`A file of ${length} bytes is over the limit of ${MAX_FILE_BYTES}.`);
}

/** Takes a write on, until `upTo` of its bytes are in the file. */
function advance(volume: Volume, name: string, writing: Writing, upTo: number, now: number): Volume {
  const { writing: _, ...handle } = volume.handles[name];
  const { position, data, written } = writing;
  const piece = { position: position + written, data: data.slice(written, upTo) };
  const changed = changeFile(volume, handle.inode, piece, now, written > 0);
  if (upTo < data.length) return withHandle(changed, name, { ...handle, writing: { ...writing, written: upTo } });
  return withHandle(handle.flags & FLAGS.O_DSYNC ? sync(changed, handle.inode) : changed, name, handle);
}

/** Ends the write that is under way on a file, if there is one. */
export function unlocked(volume: Volume, key: string, now: number): Volume {
  for (const [name, { inode, writing }] of Object.entries(volume.handles)) {
    if (writing && inode === key) return advance(volume, name, writing, writing.data.length, now);
  }
  return volume;
}

function nextPiece(volume: Volume, name: string, writing: Writing, now: number): [Volume, written: number] {
  const upTo = pageCuts(writing).find((cut) => cut > writing.written) ?? writing.data.length;
  return [advance(volume, name, writing, upTo, now), upTo];
}

function resume(volume: Volume, name: string, { data, written }: WriteCall, now: number): [Volume, written: number] {
  const { inode, writing } = volume.handles[name] ?? {};
  if (writing && writing.written === written && writing.data === data) return nextPiece(volume, name, writing, now);
  return [unlocked(volume, inode, now), data.length];
}

export function write(before: Volume, name: string, call: WriteCall, now: number): [Volume, written: number] {
  if (call.written) return resume(before, name, call, now);
  const { data } = call;
  const { inode: key, flags } = before.handles[name] ?? fail('EBADF');
  if (!canWrite(flags)) fail('EBADF');
  if (data === '' || (before.inodes[key] as File).special) return [before, data.length];
  const volume = unlocked(before, key, now);
  const handle = volume.handles[name];
  // On Linux, a handle that appends does so whatever position is asked for.
  const position = flags & FLAGS.O_APPEND ? volume.inodes[key].content.length : (call.position ?? handle.position);
  const end = position + data.length;
  withinLimit(end);
  const moved = call.position === undefined ? withHandle(volume, name, { ...handle, position: end }) : volume;
  const writing = { position, data, written: 0 };
  return call.part
    ? nextPiece(moved, name, writing, now)
    : [advance(moved, name, writing, data.length, now), data.length];
}
