import { visible } from '../../../models/marks/wording.ts';
import { align, pairsOf } from '../common/align.ts';
import { runsOf, windowAround } from '../common/lists.ts';
import { clip, listed } from '../common/words.ts';

export interface Letter {
  /** Tells equal glyphs apart, where the model can. */
  readonly id?: number;
  readonly char: string;
  readonly marks: readonly string[];
}

/** A place in the text, in a replica and in its twin. */
export interface Cell {
  readonly own?: Letter;
  readonly twin?: Letter;
  readonly differs: boolean;
}

export interface Comparison {
  readonly replica: string;
  readonly status: string;
  /** Those around the first difference. */
  readonly cells: readonly Cell[];
  readonly hiddenBefore: number;
  readonly hiddenAfter: number;
  /** Empty if the two read the same. */
  readonly differences: readonly string[];
}

const MAX_CELLS = 48;
const MAX_SENTENCES = 2;

const formatOf = ({ marks }: Letter): string => listed(marks) || 'plain';

function quoted(letters: readonly (Letter | undefined)[]): string {
  return `“${clip(letters.map((letter) => letter?.char ?? '').join(''), 24)}”`;
}

function kindOf({ own, twin, differs }: Cell): string {
  if (!differs) return 'same';
  if (!own || !twin || keyOf(own) !== keyOf(twin)) return 'text';
  return `${formatOf(own)} here, but ${formatOf(twin)} in the twin`;
}

function keyOf({ id, char }: Letter): unknown {
  return id ?? char;
}

function differencesIn(cells: readonly Cell[]): string[] {
  const [own, twin] = [cells.flatMap((cell) => cell.own ?? []), cells.flatMap((cell) => cell.twin ?? [])];
  const [ownKeys, twinKeys] = [own, twin].map((letters) => new Set(letters.map(keyOf)));
  const sentences = runsOf(cells, kindOf).flatMap((run) => {
    const kind = kindOf(run[0]);
    const [here, there] = [run.flatMap((cell) => cell.own ?? []), run.flatMap((cell) => cell.twin ?? [])];
    if (kind === 'same') return [];
    if (kind !== 'text') return `${quoted(here)} is ${kind}.`;
    const moved =
      own.length === twin.length &&
      here.every((letter) => twinKeys.has(keyOf(letter))) &&
      there.every((letter) => ownKeys.has(keyOf(letter)));
    if (moved) return 'The characters are in another order than in the twin.';
    if (here.length === 0) return `${quoted(there)} is missing here.`;
    return there.length === 0
      ? `${quoted(here)} is not in the twin.`
      : `${quoted(here)} is ${quoted(there)} in the twin.`;
  });
  const distinct = [...new Set(sentences)];
  const more = distinct.length - MAX_SENTENCES;
  return more > 0 ? [...distinct.slice(0, MAX_SENTENCES), `And ${more} more.`] : distinct;
}

export function compareTexts(
  replica: string,
  status: string,
  own: readonly Letter[],
  twin: readonly Letter[],
): Comparison {
  const cells = align(own, twin, keyOf).flatMap((stretch) =>
    pairsOf(stretch).map(([here, there]) => ({
      own: here,
      twin: there,
      differs: !stretch.same || here?.marks.join('\n') !== there?.marks.join('\n'),
    })),
  );
  const firstDifference = cells.findIndex(({ differs }) => differs);
  const [from, to] = windowAround(firstDifference, MAX_CELLS, cells.length);
  const shown = (letter?: Letter): Letter | undefined => letter && { ...letter, char: visible(letter.char) };
  return {
    replica,
    status,
    cells: cells.slice(from, to).map((cell) => ({ ...cell, own: shown(cell.own), twin: shown(cell.twin) })),
    hiddenBefore: from,
    hiddenAfter: cells.length - to,
    differences: differencesIn(cells),
  };
}
