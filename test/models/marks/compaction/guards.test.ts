import { expect, test } from 'vitest';
import { guardOf } from '../../../../models/marks/compaction/guards.ts';
import { documentOf } from '../../../../models/marks/document/document.ts';
import { fold } from '../../../../models/marks/document/fold.ts';

const mark = (id, action, from, to, side = 'after') => ({
  op: 'mark',
  id,
  type: 'bold',
  action,
  start: { id: from, side: 'before' },
  end: { id: to, side },
});
const typed = (after) => ({ op: 'insert', id: 7, after, char: 'w' });
const untyped = { op: 'delete', target: 7 };

/** The forms of one clause that let a pair on b, in the text abc, go. */
function allowing(clause, forms, { present = [], declared = [], side = 'after' }) {
  const pair = { add: mark(6, 'add', 2, 2, side), remove: mark(8, 'remove', 2, 2, side) };
  const { document } = fold(documentOf([...'abc']), [pair.add, pair.remove, ...present]);
  const off = { settled: false, shadow: false, window: false };
  return forms.filter((form) => guardOf({ ...off, [clause]: form })(pair, document, declared));
}

test.each([
  ['a newer add', mark(9, 'add', 2, 2), [true, 'adds', 'overlapping']],
  ['an older remove', mark(5, 'remove', 2, 2), ['adds', 'overlapping']],
  ['an older add beside it', mark(5, 'add', 1, 2, 'before'), ['overlapping']],
  ['an older add up to the end of the text', mark(5, 'add', 1, 0, 'before'), []],
])('%s, present or declared', (_, other, forms) => {
  const all = [true, 'adds', 'overlapping'];
  expect(allowing('shadow', all, { present: [other] })).toEqual(forms);
  expect(allowing('settled', all, { declared: [other] })).toEqual(forms);
});

test.each([
  ['is dead', { present: [typed(2), untyped] }, ['live', 'reachable', 'reached']],
  ['is dead only by a declared delete', { present: [typed(2)], declared: [untyped] }, []],
  ['stands to the left', { declared: [typed(1)] }, ['reachable', 'reached']],
  ['follows an end that does not grow', { present: [typed(2)], side: 'before' }, ['reachable', 'reached']],
  ['stands behind an older character', { present: [typed(3)] }, ['reached']],
  ['is declared right after the end', { declared: [typed(2)] }, []],
])('a character in the window that %s', (_, scene, forms) => {
  expect(allowing('window', [true, 'live', 'reachable', 'reached'], scene)).toEqual(forms);
});
