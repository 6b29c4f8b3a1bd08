import { createHash } from 'node:crypto';
import type { Output } from './output.ts';
import type { Block } from './parse.ts';

const SEALED = /^(\w+)(?: (\w+))? (\{.*\})$/;
export const OUTDATED = '\n\n<sub>**Stale:** code that this block imports has changed since it ran.</sub>';

export interface Saved extends Output {
  /** The hash of the code that a slow block imported when it ran. */
  readonly imports?: string;
  readonly isOutdated?: boolean;
}

function digest(code: string, { body, quotes, figures }: Output): string {
  return createHash('sha256')
    .update(JSON.stringify([code, body, quotes, figures]))
    .digest('hex')
    .slice(0, 12);
}

/** What a slow output's opening comment holds: a hash that ties it to its code, that of its imports, and its values for the prose. */
export function seal(block: Block, output: Saved): string {
  const hashes = [digest(block.code, output), output.imports ?? []].flat().join(' ');
  return `${hashes} ${JSON.stringify(output.quotes).replaceAll('>', '\\u003e')}`;
}

/** A slow block's saved output, unless it, a figure of it or the code has changed since the run. */
export function unseal(block: Block, readFigure: (path: string) => string | undefined): Saved | undefined {
  const [, hash, imports, quotes] = SEALED.exec(block.saved?.note ?? '') ?? [];
  if (!block.saved || !hash) return undefined;
  const body = block.saved.body.replace(OUTDATED, '');
  const paths = [...body.matchAll(/\]\((figures\/[\w-]+\.svg)\)/g)].map(([, path]) => path);
  const figures = Object.fromEntries(paths.map((path) => [path, readFigure(path) ?? '']));
  try {
    const output = { body, quotes: JSON.parse(quotes), figures, imports };
    return digest(block.code, output) === hash ? output : undefined;
  } catch {
    return undefined;
  }
}
