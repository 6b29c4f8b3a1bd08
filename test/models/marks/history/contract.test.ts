import fc from 'fast-check';
import { expect, test } from 'vitest';
import { breachIn } from '../../../../models/marks/history/contract.ts';
import model from '../../../../models/marks/marks-history.model.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { histories } from '../histories.ts';

const insert = (id, after, char = 'x') => ({ op: 'insert', id, after, char });
const del = (target) => ({ op: 'delete', target });
const cut = (...inFlight) => ({ op: 'cut', inFlight });
const mark = (id, start, end) => ({
  op: 'mark',
  id,
  type: 'bold',
  action: 'add',
  start: { id: start, side: 'before' },
  end: { id: end, side: 'after' },
});
const accept = (history, flaws = []) => configure(model, { params: { history, flaws } });

test.each([
  ['id-reused:1', 2, [insert(1, 0), insert(1, 0, 'y')]],
  ['id-reused:2', 3, [insert(1, 0), insert(2, 1), mark(2, 1, 1)]],
  ['id-reused:1', 2, [cut(insert(1, 0)), insert(1, 0, 'y')]],
  ['id-reused:1', 1, [cut(insert(1, 0), insert(1, 0))]],
  ['redelivered:1', 2, [insert(1, 0), insert(1, 0)]],
  ['redelivered:1', 2, [insert(1, 0), cut(insert(1, 0))]],
  ['anchor-unknown:2', 1, [insert(2, 1)]],
  ['anchor-unknown:7', 1, [del(7)]],
  ['anchor-unknown:9', 2, [insert(1, 0), mark(9, 7, 1)]],
  ['anchor-unknown:3', 3, [insert(1, 0), mark(2, 1, 1), insert(3, 2)]],
  ['anchor-unknown:2', 2, [cut(insert(1, 0), insert(2, 1)), insert(2, 1)]],
  ['anchor-not-older:2', 2, [insert(5, 0), insert(2, 5)]],
  ['not-fresh:2', 3, [insert(5, 0), cut(), insert(2, 0)]],
  ['not-fresh:2', 3, [insert(5, 0), cut(), cut(insert(2, 0))]],
  ['anchor-settled-dead:2', 4, [insert(1, 0), del(1), cut(), insert(2, 1)]],
  ['anchor-settled-dead:2', 5, [insert(1, 0), del(1), cut(), cut(), cut(mark(2, 1, 1))]],
  ['not-redeclared:1', 3, [insert(1, 0), cut(del(1)), cut()]],
])('refuses %s at step %i', (rule, step, history) => {
  expect(() => accept(history)).toThrow(new RegExp(`At step ${step}, .*\\(${rule}\\)`));
});

test.each([
  ['a second delete, after the record has gone', [insert(1, 0), del(1), cut(), del(1)]],
  ['an op declared before the insert it is anchored on', [cut(insert(2, 1), insert(1, 0)), insert(1, 0), insert(2, 1)]],
  ['a declared op that never arrives', [cut(insert(1, 0))]],
  ['a fresh op older than a declared one', [insert(1, 0), cut(insert(9, 0)), insert(9, 0), insert(2, 0)]],
  ['a mark anchored on the edge of the text', [insert(1, 0), mark(2, 0, 1), mark(3, 1, 0)]],
  ['an emoji of several code points', [insert(1, 0, '👩‍👩‍👧')]],
])('accepts %s', (_, history) => {
  expect(accept(history).params.history).toEqual(history);
});

test('a flaw lifts its own rule only', () => {
  const twice = [insert(1, 0), del(1), cut(), insert(1, 0)];
  const stale = [insert(1, 0), del(1), cut(), insert(2, 1)];
  expect(breachIn(twice, ['no-dedupe'])).toBeUndefined();
  expect(breachIn(stale, ['stale-anchors'])).toBeUndefined();
  expect(breachIn(twice, ['stale-anchors']).index).toBe(3);
  expect(breachIn(stale, ['no-dedupe']).index).toBe(3);
});

test("only Peritext's spans let an insert follow a settled tombstone, and only one after which a mark ends", () => {
  const typing = (after) => [insert(1, 0), insert(2, 1), mark(3, 1, 2), del(1), del(2), cut(), insert(4, after)];
  expect(breachIn(typing(2), [], 'peritext')).toBeUndefined();
  expect(breachIn(typing(1), [], 'peritext').index).toBe(6);
  expect(breachIn(typing(2), [], 'note').index).toBe(6);
});

test('refuses malformed entries and overlong histories', () => {
  expect(() => accept([insert(1, 0, 'xy')])).toThrow('exactly one character');
  expect(() => accept([{ op: 'paste' }])).toThrow('history');
  expect(() => accept(Array.from({ length: 1001 }, (_, id) => insert(id + 1, 0)))).toThrow('1000');
});

test('accepts every generated history', () => {
  fc.assert(
    fc.property(histories, (history) => breachIn(history, []) === undefined),
    { seed: 5, numRuns: 200 },
  );
});
