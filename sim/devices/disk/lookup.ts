import { type Inode, isDirectory, kindOf, ROOT, type Volume } from './volume.ts';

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
  /** Without `.`, `..`, doubled slashes or the links that were followed. */
  readonly path: string;
  /** Undefined if nothing has that name. */
  readonly key: string | undefined;
  /** The path ends in a slash. */
  readonly wantsDirectory: boolean;
}

const MAX_LINKS = 40;

const namesOf = (path: string): string[] => path.split('/').filter(Boolean);

/** Walks a path as Linux does. All but its last name must exist. A symbolic link there is followed if `follows`. */
export function locate(
  { inodes }: Volume,
  path: string,
  follows = false,
  onLookup?: (directory: string, name: string) => void,
): Location {
  if (path === '') fail('ENOENT');
  const walked: { name: string; key: string | undefined }[] = [{ name: '', key: ROOT }];
  const ahead = namesOf(path);
  let [name, wantsDirectory, links] = ['', path.endsWith('/'), 0];
  while (ahead.length > 0) {
    name = ahead.shift() as string;
    const directory = inodes[walked[walked.length - 1].key ?? fail('ENOENT')];
    if (!isDirectory(directory)) return fail('ENOTDIR');
    if (isTooLong(name)) fail('ENAMETOOLONG');
    onLookup?.(walked[walked.length - 1].key as string, name);
    const key = directory.content.find(([entry]) => entry === name)?.[1];
    if (key !== undefined && kindOf(inodes[key]) === 'link' && (follows || ahead.length > 0)) {
      if (++links > MAX_LINKS) fail('ELOOP');
      const target = inodes[key].content as string;
      wantsDirectory ||= ahead.length === 0 && target.endsWith('/');
      if (target.startsWith('/')) walked.length = 1;
      ahead.unshift(...namesOf(target));
    } else if (name === '..') walked.length = Math.max(walked.length - 1, 1);
    else if (name !== '.') walked.push({ name, key });
  }
  const ancestors = walked.slice(0, -1).map(({ key }) => key as string);
  return {
    ancestors,
    parent: ancestors.at(-1) ?? ROOT,
    name,
    path: walked.map((step) => step.name).join('/') || ROOT,
    key: walked[walked.length - 1].key,
    wantsDirectory,
  };
}

/** By default, a slash at the end makes a call follow a link that it would otherwise act on. */
export function existing(
  volume: Volume,
  path: string,
  follows = path.endsWith('/'),
): Location & { key: string; inode: Inode } {
  const location = locate(volume, path, follows);
  const key = location.key ?? fail('ENOENT');
  const inode = volume.inodes[key];
  if (location.wantsDirectory && !isDirectory(inode)) fail('ENOTDIR');
  return { ...location, key, inode };
}
