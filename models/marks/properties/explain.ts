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

type Row = readonly [wanted: ReadChar | undefined, found: ReadChar | undefined];

/** The ends that agree are lined up, so that one missing character does not make all after it differ. */
function rowsOf(expected: Read, actual: Read): Row[] {
  const shorter = Math.min(expected.length, actual.length);
  let [head, tail] = [0, 0];
  while (head < shorter && expected[head].id === actual[head].id) head++;
  while (head + tail < shorter && expected.at(-1 - tail)?.id === actual.at(-1 - tail)?.id) tail++;
  const length = Math.max(expected.length, actual.length);
  const at = (read: Read, row: number): ReadChar | undefined => {
    if (row >= length - tail) return read.at(row - length);
    return row < read.length - tail ? read[row] : undefined;
  };
  return Array.from({ length }, (_, row) => [at(expected, row), at(actual, row)]);
}

function summary(expected: Reader, actual: Reader, [wanted, found]: Row): string {
  if (wanted && found?.id === wanted.id) {
    const glyph = visible(found.char);
    return `${actual.name} reads ${glyph} as ${formatOf(found)}, but ${expected.name} reads it as ${formatOf(wanted)}.`;
  }
  const [lacked, read] = [wanted, found].map((char) => char && visible(char.char));
  if (!found) return `${actual.name} lacks the ${lacked} that ${expected.name} reads.`;
  if (!wanted) return `${actual.name} reads an extra ${read}, which ${expected.name} does not.`;
  return `${actual.name} reads ${read} where ${expected.name} reads ${lacked}.`;
}

/** A sentence, then two reads that differ, side by side around the first difference. */
export function explainDifference(expected: Reader, actual: Reader): string {
  const pairs = rowsOf(expected.read, actual.read);
  const rows = pairs.map(([left, right]) => [cell(left), cell(right), !sameChar(left, right)] as const);
  const first = pairs[rows.findIndex(([, , differs]) => differs)] ?? [];
  return [summary(expected, actual, first), ...sideBySide([expected.heading, actual.heading], rows)].join('\n');
}
