import type { ReadChar } from '../../../models/marks/document/read.ts';
import { visible } from '../../../models/marks/document/wording.ts';
import { align, pairsOf } from '../common/align.ts';
import { runsOf, windowAround } from '../common/lists.ts';
import { clip, listed } from '../common/words.ts';
import type { Card } from './card.ts';

/** A place in the text, in a replica and in its twin. */
export interface Cell {
  readonly own?: ReadChar;
  readonly twin?: ReadChar;
  readonly differs: boolean;
}

export interface Comparison extends Card {
  /** Those around the first difference. */
  readonly cells: readonly Cell[];
  readonly hiddenBefore: number;
  readonly hiddenAfter: number;
  /** Empty if the two read the same. */
  readonly differences: readonly string[];
}

const MAX_CELLS = 48;
const MAX_SENTENCES = 2;

const formatOf = ({ marks }: ReadChar): string => listed(marks) || 'plain';

function quoted(letters: readonly (ReadChar | undefined)[]): string {
  return `“${clip(letters.map((letter) => letter?.char ?? '').join(''), 24)}”`;
}

function kindOf({ own, twin, differs }: Cell): string {
  if (!differs) return 'same';
  if (!own || !twin || own.id !== twin.id) return 'text';
  return `${formatOf(own)} here, but ${formatOf(twin)} in the twin`;
}

const idOf = ({ id }: ReadChar): number => id;

function differencesIn(cells: readonly Cell[]): string[] {
  const sentences = runsOf(cells, kindOf).flatMap((run) => {
    const kind = kindOf(run[0]);
    const [here, there] = [run.flatMap((cell) => cell.own ?? []), run.flatMap((cell) => cell.twin ?? [])];
    if (kind === 'same') return [];
    if (kind !== 'text') return `${quoted(here)} is ${kind}.`;
    if (here.length === 0) return `${quoted(there)} is missing here.`;
    if (there.length === 0) return `${quoted(here)} is not in the twin.`;
    return `It reads ${quoted(here)} where the twin reads ${quoted(there)}.`;
  });
  const distinct = [...new Set(sentences)];
  const more = distinct.length - MAX_SENTENCES;
  return more > 0 ? [...distinct.slice(0, MAX_SENTENCES), `And ${more} more.`] : distinct;
}

export function compareTexts(card: Card, own: readonly ReadChar[], twin: readonly ReadChar[]): Comparison {
  const [ownKeys, twinKeys] = [own, twin].map((letters) => letters.map(idOf).sort().join());
  // The same characters in another order are plainest place by place, without gaps.
  const pairs =
    ownKeys === twinKeys
      ? pairsOf({ same: false, first: [...own], second: [...twin] })
      : align(own, twin, idOf).flatMap(pairsOf);
  const cells = pairs.map(([here, there]) => ({
    own: here,
    twin: there,
    differs: here?.id !== there?.id || here?.marks.join('\n') !== there?.marks.join('\n'),
  }));
  const firstDifference = cells.findIndex(({ differs }) => differs);
  const [from, to] = windowAround(firstDifference, MAX_CELLS, cells.length);
  const shown = (letter?: ReadChar): ReadChar | undefined => letter && { ...letter, char: visible(letter.char) };
  return {
    ...card,
    cells: cells.slice(from, to).map((cell) => ({ ...cell, own: shown(cell.own), twin: shown(cell.twin) })),
    hiddenBefore: from,
    hiddenAfter: cells.length - to,
    differences: differencesIn(cells),
  };
}
