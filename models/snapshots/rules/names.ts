// Paths are relative to the snapshot directory, unless they begin with a slash.

export const SNAPSHOT_FOLDER = 'snapshots';

export function fileOf(actor: string): string {
  return `snap-${actor}.bin`;
}

/** Under `per-write`, no name is ever used twice. */
export const NAMINGS = ['per-actor', 'per-write'] as const;

export type Naming = (typeof NAMINGS)[number];

/** The name under which one write publishes a snapshot of `actor`. No actor's name holds an `@`. */
export function publishedName(actor: string, unique: string, naming: Naming): string {
  return fileOf(naming === 'per-write' ? `${actor}@${unique}` : actor);
}

/** The same for all of one actor's files: `fileOf` that actor. */
export function actorsFile(name: string, naming: Naming): string {
  return naming === 'per-write' ? name.replace(/@[^@]*\.bin$/, '.bin') : name;
}

/** It is a scratch name, so that a file which a crash leaves there is collected in the end. */
export function quarantineName(name: string, unique: string): string {
  return `${name}.tmp.${unique}.quarantine`;
}

export function isChild(path: string): boolean {
  return !path.includes('/');
}

export function isCandidate(path: string): boolean {
  return isChild(path) && path.startsWith('snap-') && path.endsWith('.bin');
}

export function isScratch(path: string): boolean {
  return isChild(path) && path.startsWith('snap-') && path.includes('.bin.tmp');
}

/** By code unit, so that no locale changes a tie. */
export function compareNames(first: string, second: string): number {
  return first < second ? -1 : Number(first > second);
}

/** The one spelling of the file that `path` leads to from a directory named `folder`. */
export function resolvePath(path: string, folder: string): string {
  const parts: string[] = [];
  for (const part of path.split('/')) {
    if (part === '' || part === '.') continue;
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part === folder && parts.join('/') === '..') parts.pop();
    else parts.push(part);
  }
  return (path.startsWith('/') ? '/' : '') + parts.join('/');
}
