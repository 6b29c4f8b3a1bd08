import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { importsHash } from './imports.ts';
import type { Output } from './output.ts';
import { type Block, type Piece, parseNotebook } from './parse.ts';
import { render } from './render.ts';
import { type Saved, unseal } from './seal.ts';
import { Session } from './session.ts';

export interface Options {
  /** Which slow blocks to rerun. */
  rerun?(name: string): boolean;
  /** Change no file. */
  check?: boolean;
  onSlowBlock?(name: string): void;
}

export interface Staleness {
  /** Files that differed from what the blocks produce, by path from the notebook's folder. */
  changed: string[];
  /** Slow blocks with no saved output for their present code. */
  staleSlow: string[];
  /** Slow blocks whose imports have changed since they ran. The notebook says so under each. */
  outdated: string[];
}

function readText(path: string): string | undefined {
  return existsSync(path) ? new TextDecoder().decode(readFileSync(path)).replaceAll('\r\n', '\n') : undefined;
}

const piecesOf = (path: string): Piece[] => parseNotebook(readText(path) ?? '', basename(path));
const blocksIn = (pieces: readonly Piece[]): Block[] => pieces.flatMap(({ block }) => block ?? []);

export function slowBlocksOf(path: string): string[] {
  return blocksIn(piecesOf(path)).flatMap(({ slow }) => slow ?? []);
}

/** Reads the notebook afresh, as it may have been edited during a long run, and matches results to it by their code. */
function save(path: string, results: readonly [Block, Saved][], check: boolean): Staleness {
  const read = (file: string): string | undefined => readText(join(dirname(path), file));
  const pieces = piecesOf(path);
  const unclaimed = [...results];
  const outputs = new Map<Block, Saved>();
  for (const block of blocksIn(pieces)) {
    const index = unclaimed.findIndex(([ran]) => ran.code === block.code && ran.slow === block.slow);
    const output = index >= 0 ? unclaimed.splice(index, 1)[0][1] : block.slow && unseal(block, read);
    if (!output) continue;
    const isOutdated =
      block.slow !== undefined && (!output.imports || output.imports !== importsHash(block, dirname(path)));
    outputs.set(block, { ...output, isOutdated });
  }
  const files = [
    ...[...outputs.values()].flatMap(({ figures }) => Object.entries(figures)),
    [basename(path), render(pieces, outputs, basename(path))],
  ].filter(([file, text]) => read(file) !== text);
  for (const [file, text] of check ? [] : files) {
    mkdirSync(dirname(join(dirname(path), file)), { recursive: true });
    writeFileSync(join(dirname(path), file), text);
  }
  const staleSlow = blocksIn(pieces).flatMap((block) => (block.slow && !outputs.has(block) ? block.slow : []));
  const outdated = [...outputs].flatMap(([{ slow }, { isOutdated }]) => (slow && isOutdated ? slow : []));
  return { changed: files.map(([file]) => file), staleSlow, outdated };
}

/** Runs no block, and says under each slow one whether its imports have changed. */
export const markStale = (path: string, check = false): Staleness => save(path, [], check);

function captioned(output: Output, name: string, path: string): Output {
  const command = `npm run notebooks -- ${basename(path).split(/[-.]/)[0]} --slow ${name}`;
  return {
    ...output,
    body: `${output.body}\n\n<sub>Saved from a slow block. Rerun it with \`${command}\`.</sub>`.trim(),
  };
}

/** Runs a notebook's quick blocks, and the slow ones asked for, and brings it and its figures up to date. */
export async function refresh(path: string, { rerun, check = false, onSlowBlock }: Options = {}): Promise<Staleness> {
  const session = new Session(dirname(path));
  const results: [Block, Saved][] = [];
  const changed: string[] = [];
  try {
    for (const block of blocksIn(piecesOf(path))) {
      if (!block.slow) results.push([block, await session.run(block)]);
      else if (rerun?.(block.slow)) {
        onSlowBlock?.(block.slow);
        const imports = importsHash(block, dirname(path));
        results.push([block, { ...captioned(await session.run(block), block.slow, path), imports }]);
        // At once, so that a later failure does not lose it.
        if (!check) changed.push(...save(path, results, check).changed);
      }
    }
  } finally {
    session.close();
  }
  const last = save(path, results, check);
  return { ...last, changed: [...new Set([...changed, ...last.changed])] };
}
