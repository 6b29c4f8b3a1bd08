import { expect, test } from 'vitest';
import { explainDifference } from '../../../../models/marks/properties/explain.ts';

const reader = (name, chars, bold = []) => ({
  name,
  heading: name,
  read: chars.map((char, id) => ({ id, char, marks: bold.includes(id) ? ['bold'] : [] })),
});

test('columns line up across wide characters, and control characters are spelt out', () => {
  const chars = ['😀', 'n', '\x1b'];
  expect(explainDifference(reader('twin', chars, [1]), reader('B', chars)).split('\n')).toEqual([
    'B reads n as plain, but twin reads it as bold.',
    '  twin             B',
    '  😀  plain        😀  plain',
    '  n  bold          n  plain         <- differs',
    '  U+001B  plain    U+001B  plain',
  ]);
});

test('a missing character is pointed out', () => {
  const lines = explainDifference(reader('twin', ['a', 'b']), reader('B', ['a'])).split('\n');
  expect(lines[0]).toBe('B lacks the b that twin reads.');
  expect(lines.at(-1)).toMatch(/^ {2}b {2}plain +<- differs$/);
});

test('a long read is shown only around its first difference', () => {
  const chars = new Array(100).fill('x');
  const lines = explainDifference(reader('twin', chars, [50]), reader('B', chars)).split('\n');
  expect(lines).toHaveLength(15);
  expect(lines[8]).toContain('<- differs');
});
