import { createHash } from 'node:crypto';
import type { Output } from './output.ts';
import type { Block } from './parse.ts';

const SEALED = /^(\w+) (\{.*\})$/;

function digest(code: string, { body, quotes, figures }: Output): string {
  return createHash('sha256')
    .update(JSON.stringify([code, body, quotes, figures]))
    .digest('hex')
    .slice(0, 12);
}

/** What a slow output's opening comment holds: a hash that ties it to its code, and its values for the prose. */
export function seal(block: Block, output: Output): string {
  return `${digest(block.code, output)} ${JSON.stringify(output.quotes).replaceAll('>', '\\u003e')}`;
}

/** A slow block's saved output, unless it, a figure of it or the code has changed since the run. */
export function unseal(block: Block, readFigure: (path: string) => string | undefined): Output | undefined {
  const [, hash, quotes] = SEALED.exec(block.saved?.note ?? '') ?? [];
  if (!block.saved || !hash) return undefined;
  const { body } = block.saved;
  const paths = [...body.matchAll(/\]\((figures\/[\w-]+\.svg)\)/g)].map(([, path]) => path);
  const figures = Object.fromEntries(paths.map((path) => [path, readFigure(path) ?? '']));
  try {
    const output = { body, quotes: JSON.parse(quotes), figures };
    return digest(block.code, output) === hash ? output : undefined;
  } catch {
    return undefined;
  }
}
