import { type Inode, isDirectory, ROOT, type Volume } from './volume.ts';

const MAX_NAME_BYTES = 255;

/** No UTF-16 unit takes more than three bytes, so short names need no encoding. */
const isTooLong = (name: string): boolean =>
  name.length * 3 > MAX_NAME_BYTES && new TextEncoder().encode(name).length > MAX_NAME_BYTES;

/** Ends a system call with an error code. It is no Error, as a stack would cost more than the call. */
export class Errno {
  readonly code: string;

  constructor(code: string) {
    this.code = code;
  }
}

export function fail(code: string): never {
  throw new Errno(code);
}

export interface Location {
  /** The directories that lead to it, from the root. The last one holds it. */
  readonly ancestors: readonly string[];
  readonly parent: string;
  readonly name: string;
  /** Without `.`, `..` or doubled slashes. */
  readonly path: string;
  /** Undefined if nothing has that name. */
  readonly key: string | undefined;
  /** The path ends in a slash. */
  readonly wantsDirectory: boolean;
}

/** Walks a path as Linux does. All but its last name must exist. */
export function locate({ inodes }: Volume, path: string): Location {
  if (path === '') fail('ENOENT');
  const walked: { name: string; key: string | undefined }[] = [{ name: '', key: ROOT }];
  const names = path.split('/').filter(Boolean);
  for (const name of names) {
    const directory = inodes[walked[walked.length - 1].key ?? fail('ENOENT')];
    if (!isDirectory(directory)) return fail('ENOTDIR');
    if (isTooLong(name)) fail('ENAMETOOLONG');
    if (name === '..') walked.length = Math.max(walked.length - 1, 1);
    else if (name !== '.') walked.push({ name, key: directory.content.find(([entry]) => entry === name)?.[1] });
  }
  const ancestors = walked.slice(0, -1).map(({ key }) => key as string);
  return {
    ancestors,
    parent: ancestors.at(-1) ?? ROOT,
    name: names.at(-1) ?? '',
    path: walked.map(({ name }) => name).join('/') || ROOT,
    key: walked[walked.length - 1].key,
    wantsDirectory: path.endsWith('/'),
  };
}

export function existing(volume: Volume, path: string): Location & { key: string; inode: Inode } {
  const location = locate(volume, path);
  const key = location.key ?? fail('ENOENT');
  const inode = volume.inodes[key];
  if (location.wantsDirectory && !isDirectory(inode)) fail('ENOTDIR');
  return { ...location, key, inode };
}
