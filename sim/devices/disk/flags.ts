/** Linux's values, on every host. */
export const FLAGS = {
  O_RDONLY: 0,
  O_WRONLY: 1,
  O_RDWR: 2,
  O_CREAT: 64,
  O_EXCL: 128,
  O_NOCTTY: 256,
  O_TRUNC: 512,
  O_APPEND: 1024,
  O_NONBLOCK: 2048,
  O_DSYNC: 4096,
  O_DIRECT: 16384,
  O_DIRECTORY: 65536,
  O_NOFOLLOW: 131072,
  O_NOATIME: 262144,
  O_SYNC: 1052672,
} as const;

const SPELLED = /^(?:(?:r|rs|sr)|(?:w|wx|xw)|(?:a|ax|xa|as|sa))\+?$/;

/** Undefined for a string that Node does not take. */
export function flagBits(flags: string | number): number | undefined {
  if (typeof flags === 'number') return flags;
  if (!SPELLED.test(flags)) return undefined;
  const bit = (letter: string, bits: number): number => (flags.includes(letter) ? bits : 0);
  const access = flags.includes('+') ? FLAGS.O_RDWR : flags.includes('r') ? FLAGS.O_RDONLY : FLAGS.O_WRONLY;
  const creation = bit('w', FLAGS.O_CREAT | FLAGS.O_TRUNC) | bit('a', FLAGS.O_CREAT | FLAGS.O_APPEND);
  return access | creation | bit('x', FLAGS.O_EXCL) | bit('s', FLAGS.O_SYNC);
}

export const canRead = (bits: number): boolean => (bits & 3) !== FLAGS.O_WRONLY;
export const canWrite = (bits: number): boolean => (bits & 3) !== FLAGS.O_RDONLY;
