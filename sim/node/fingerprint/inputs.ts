// The kinds of thing that a model can read from outside itself, and how each is digested.
import { createHash } from 'node:crypto';
import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';

const chunk = Buffer.allocUnsafe(2 ** 16);
const DIGEST_LENGTH = 24;

/** The digest of a file that is not there, or of a variable that is not set. */
export const MISSING = 'missing';
/** The digest of what cannot be read a second time, such as a pipe or the output of a command. */
export const UNKNOWABLE = 'unknowable';

export const digestOf = (text: string): string =>
  createHash('sha256').update(text).digest('hex').slice(0, DIGEST_LENGTH);

function contentOf(path: string): string {
  const stats = statSync(path);
  if (!stats.isFile()) return stats.isDirectory() ? 'folder' : UNKNOWABLE;
  const hash = createHash('sha256');
  const file = openSync(path, 'r');
  try {
    for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk)) hash.update(chunk.subarray(0, size));
  } finally {
    closeSync(file);
  }
  return hash.digest('hex').slice(0, DIGEST_LENGTH);
}

const listingOf = (names: string[]): string => digestOf(JSON.stringify(names.sort()));

const READERS = {
  file: contentOf,
  entry: (path: string) => (statSync(path).isDirectory() ? 'folder' : 'file'),
  folder: (path: string) => listingOf(readdirSync(path)),
  tree: (path: string) => listingOf(readdirSync(path, { recursive: true, encoding: 'utf8' })),
  variable: (name: string) => (name in process.env ? digestOf(`${process.env[name]}`) : MISSING),
  environment: () => listingOf(Object.keys(process.env)),
  /** Only its name is compared, which says where it lies beside the model. */
  cwd: (path: string) => (path === process.cwd() ? 'current' : MISSING),
  call: () => UNKNOWABLE,
};

export type Kind = keyof typeof READERS;

export const isPath = (kind: Kind): boolean => !['variable', 'environment', 'call'].includes(kind);

/** What a reader would find at this moment. */
export function currentDigest(kind: Kind, subject: string): string {
  try {
    return READERS[kind](subject);
  } catch {
    return MISSING;
  }
}
