// Paths are relative to the snapshot directory, unless they begin with a slash.

export const SNAPSHOT_FOLDER = 'snapshots';

export function fileOf(actor: string): string {
  return `snap-${actor}.bin`;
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
