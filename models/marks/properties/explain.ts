import { sideBySide } from '../../kit/common/words.ts';
import { type Read, type ReadChar, sameChar } from '../document/read.ts';
import { visible } from '../document/wording.ts';

export interface Reader {
  /** As in a sentence. */
  readonly name: string;
  readonly heading: string;
  readonly read: Read;
}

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
    return [cell(left), cell(right), !sameChar(left, right)] as const;
  });
  const first = rows.findIndex(([, , differs]) => differs);
  return [summary(expected, actual, first), ...sideBySide([expected.heading, actual.heading], rows)].join('\n');
}
