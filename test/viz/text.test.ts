import { expect, it } from 'vitest';
import { hasWords } from '../../viz/text.ts';

it.each([
  ['B inserts x₆', 'x6', true],
  ['An op from beyond the fence', 'Fencing op', true],
  ['The network keeps a copy', 'copy', true],
  ['B inserts x₆', 'x7', false],
])('searching "%s" for "%s" gives %s', (text, query, found) => expect(hasWords(text, query)).toBe(found));
