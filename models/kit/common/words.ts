import stringWidth from 'string-width';

const conjunction = new Intl.ListFormat('en-GB');

export const listText = (items: readonly string[]): string => conjunction.format(items);

export const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).replace(/\p{Surrogate}$/u, '')}…` : text;

const CONTEXT_ROWS = 5;

/** Two columns under their headings, around the first row that differs. */
export function sideBySide(
  headings: readonly [string, string],
  rows: readonly (readonly [left: string, right: string, differs: boolean])[],
): string[] {
  const first = rows.findIndex(([, , differs]) => differs);
  const [from, to] = [Math.max(0, first - CONTEXT_ROWS), first + CONTEXT_ROWS + 1];
  const more = ['...', '...', ''];
  const table = [
    [...headings, ''],
    ...(from > 0 ? [more] : []),
    ...rows.slice(from, to).map(([left, right, differs]) => [left, right, differs ? '<- differs' : '']),
    ...(to < rows.length ? [more] : []),
  ];
  const widths = table[0].map((_, column) => Math.max(...table.map((row) => stringWidth(row[column]))));
  const pad = (text: string, column: number): string => text + ' '.repeat(widths[column] - stringWidth(text));
  return table.map((row) => `  ${row.map(pad).join('    ')}`.trimEnd());
}
