import stringWidth from 'string-width';
import { type Read, type ReadChar, sameChar } from '../document/read.ts';
import { visible } from '../document/wording.ts';

export interface Reader {
  /** As in a sentence. */
  readonly name: string;
  readonly heading: string;
  readonly read: Read;
}

const CONTEXT_ROWS = 5;

const formatOf = ({ marks }: ReadChar): string => marks.join(' and ') || 'plain';

const cell = (char: ReadChar | undefined): string => (char ? `${visible(char.char)}  ${formatOf(char)}` : '');

function summary(expected: Reader, actual: Reader, row: number): string {
  const [wanted, found] = [expected.read.at(row), actual.read.at(row)];
  if (wanted && found?.id === wanted.id) {
    const glyph = visible(found.char);
    return `${actual.name} reads ${glyph} as ${formatOf(found)}, but ${expected.name} reads it as ${formatOf(wanted)}.`;
  }
  const glyph = (char: ReadChar | undefined): string => (char ? visible(char.char) : 'nothing');
  return `${actual.name} reads ${glyph(found)} where ${expected.name} reads ${glyph(wanted)}.`;
}

/** A sentence, then two reads that differ, side by side around the first difference. */
export function explainDifference(expected: Reader, actual: Reader): string {
  const length = Math.max(expected.read.length, actual.read.length);
  const rows = Array.from({ length }, (_, row) => {
    const [left, right] = [expected.read[row], actual.read[row]];
    return [cell(left), cell(right), sameChar(left, right) ? '' : '<- differs'];
  });
  const first = rows.findIndex(([, , pointer]) => pointer);
  const [from, to] = [Math.max(0, first - CONTEXT_ROWS), first + CONTEXT_ROWS + 1];
  const more = ['...', '...', ''];
  const table = [
    [expected.heading, actual.heading, ''],
    ...(from > 0 ? [more] : []),
    ...rows.slice(from, to),
    ...(to < length ? [more] : []),
  ];
  const widths = table[0].map((_, column) => Math.max(...table.map((row) => stringWidth(row[column]))));
  const pad = (text: string, column: number): string => text + ' '.repeat(widths[column] - stringWidth(text));
  return [summary(expected, actual, first), ...table.map((row) => `  ${row.map(pad).join('    ')}`.trimEnd())].join(
    '\n',
  );
}
