import { expect, test } from 'vitest';
import { editText } from '../../../sim/trace/edit.ts';

test.each([
  ['{"a": 1, "b": 2}', 'a', '{"b": 2}'],
  ['{ "a": 1, "b": 2 }', 'b', '{ "a": 1 }'],
  ['{"a": 1, "b": 2, "c": 3,}', 'b', '{"a": 1, "c": 3,}'],
  ['{"a": [1]}', 'a', '{}'],
  ['{\r\n\t"a": 1, // one\r\n\t"b": 2\r\n}', 'b', '{\r\n\t"a": 1 // one\r\n}'],
  ['{\n  // both\n  "a": 1,\n  "b": 2\n}', 'a', '{\n  // both\n  "b": 2\n}'],
  ['{\n  "a": 1 /* , */, "b": 2\n}', 'a', '{\n   /* , */"b": 2\n}'],
  ['{"a": 1, // one\n"b": 2}', 'b', '{"a": 1 // one\n}'],
])('removing a field of %j keeps the rest', (text, key, rest) => {
  expect(editText(text, [{ path: [key], remove: true }])).toBe(rest);
});

test('keys are found in any letter case, after a byte order mark', () => {
  const edits = [
    { path: ['steps', 0, 'do'], value: 'y' },
    { path: ['steps', 0, 'do'], key: 'to' },
  ];
  expect(editText('\uFEFF{"Steps": [{"DO" : "x"}]}', edits)).toBe('\uFEFF{"Steps": [{"to" : "y"}]}');
});

test('a new field is laid out like the first', () => {
  const added = (text) => editText(text, [{ path: ['b'], value: [2] }]);
  expect(['{}', '{"a": 1}', '{\r\n  "a": 1\r\n}'].map(added)).toEqual([
    '{"b": [2]}',
    '{"b": [2], "a": 1}',
    '{\r\n  "b": [2],\r\n  "a": 1\r\n}',
  ]);
});
