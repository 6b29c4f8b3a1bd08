// Control characters, line separators, and the marks that reorder text on a screen.
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

const asEscape = (character: string): string =>
  character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Users' text as one line that a terminal shows, and never obeys. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, asEscape);
}

/** The same for text of several lines. */
export function printableLines(text: string): string {
  return text.split(/\r?\n/).map(printable).join('\n');
}

/** JSON.stringify leaves some of these characters raw. The escapes mean the same, so the value is unchanged. */
export const escapeJson = printableLines;

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}

/** The sentences of a run's last steps, which end with step `last`, numbered and aligned. */
export function numbered(sentences: readonly string[], last = sentences.length): string[] {
  const numberOf = (at: number): string => String(last - sentences.length + at + 1).padStart(String(last).length);
  return sentences.map((sentence, at) => `  ${numberOf(at)}. ${printable(sentence)}`);
}

/** Rows of cells as lines, with the cells aligned. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = cells[0]?.map((_, at) => cells.reduce((widest, row) => Math.max(widest, row[at].length), 0));
  return cells.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at]))
      .join('  ')
      .trimEnd(),
  );
}
