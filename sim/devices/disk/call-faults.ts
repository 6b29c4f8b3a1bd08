// The ways in which one call on the disk can go wrong.
import type { CallFault } from '../device.ts';
import { type DiskCall, failureOf, type WriteCall } from './calls.ts';
import { FLAGS, flagBits } from './flags.ts';
import { pageCuts } from './pages.ts';

const NEEDS_SPACE = ['write', 'fsync', 'close', 'mkdir', 'rename', 'link', 'symlink'];

/** A disk that fills up takes the bytes that fit: half of them, the first, all but the last, or whole pages. */
function shortened(call: WriteCall): CallFault<DiskCall>[] {
  const { data, position = 0 } = call;
  const half = data.length >> 1;
  const cuts = data.length < 2 ? [] : new Set([half, 1, data.length - 1, ...pageCuts({ position, data })]);
  return [...cuts].map((bytes) => ({
    instead: { ...call, data: data.slice(0, bytes) },
    data: bytes === half ? { half: true } : { bytes },
    remark:
      bytes === half ? 'only half of what it was given' : `only ${bytes} of the ${data.length} bytes it was given`,
  }));
}

export function callFaults(call: DiskCall): CallFault<DiskCall>[] {
  // What a fault between two pages leaves, a fault of the whole write leaves too.
  if (call.call === 'write' && call.part) return [];
  const creates = call.call === 'open' && (flagBits(call.flags) ?? 0) & FLAGS.O_CREAT;
  const codes = creates || NEEDS_SPACE.includes(call.call) ? ['EIO', 'ENOSPC'] : ['EIO'];
  const failures = codes.map((code) => ({ error: failureOf(call, code) }));
  switch (call.call) {
    case 'close':
      // A close that fails has closed all the same.
      return failures.map((failure) => ({ ...failure, instead: call }));
    case 'fsync': {
      const remark = 'and its unsynced pages go back to what the disk holds';
      const reverting = { instead: { ...call, fails: 'reverting' }, data: { reverts: true }, remark } as const;
      return failures.flatMap((failure) => [
        { ...failure, instead: { ...call, fails: 'caching' } },
        { ...failure, ...reverting },
      ]);
    }
    case 'write': {
      const short = shortened(call);
      return [...failures, ...short.map((fault) => ({ ...fault, error: failureOf(call, 'ENOSPC') })), ...short];
    }
    default:
      return failures;
  }
}
