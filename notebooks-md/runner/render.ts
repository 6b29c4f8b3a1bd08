import { unknownName, WeftError } from '../../sim/model/errors.ts';
import type { Output } from './output.ts';
import { type Block, CLOSING, type Piece } from './parse.ts';
import { OUTDATED, type Saved, seal } from './seal.ts';

// Inline code comes first, so that a name inside it is left alone.
const QUOTATION = /`[^`]*`|\{\{([\w-]+)\}\}|<span data-result="([\w-]+)">[^<]*<\/span>/g;

function region(note: string, body: string): string {
  return `\n\n${['<!-- output', note, '-->'].filter(Boolean).join(' ')}\n\n${body}\n\n${CLOSING}`;
}

function below(block: Block, output: Saved | undefined): string {
  // A stale output stays until a new one replaces it: it may have taken long to make.
  if (!output) return block.saved ? region(block.saved.note, block.saved.body) : '';
  return output.body
    ? region(block.slow ? seal(block, output) : '', output.body + (output.isOutdated ? OUTDATED : ''))
    : '';
}

function allQuotes(outputs: ReadonlyMap<Block, Output>): Map<string, string> {
  const quotes = new Map<string, string>();
  for (const [block, output] of outputs) {
    for (const [name, value] of Object.entries(output.quotes)) {
      if (quotes.has(name)) throw new WeftError(`${block.place}: an earlier block also quotes "${name}".`);
      quotes.set(name, value);
    }
  }
  return quotes;
}

/** The notebook with these outputs under their blocks, and their values in its prose. */
export function render(pieces: readonly Piece[], outputs: ReadonlyMap<Block, Output>, file: string): string {
  const quotes = allQuotes(outputs);
  const complete = pieces.every(({ block }) => !block || outputs.has(block));
  const fill = (whole: string, fresh?: string, filled?: string): string => {
    const name = fresh ?? filled;
    if (name === undefined) return whole;
    const value = quotes.get(name)?.replace(/[<>&*_`[\]]/g, (sign) => `&#${sign.charCodeAt(0)};`);
    if (value !== undefined) return `<span data-result="${name}">${value}</span>`;
    if (complete) throw new WeftError(`${file}: ${unknownName('value', name, [...quotes.keys()])}`);
    return whole;
  };
  return pieces
    .map(({ text, prose, block }) => {
      if (prose) return text.replace(QUOTATION, fill);
      return block ? text + below(block, outputs.get(block)) : text;
    })
    .join('');
}
