import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compact } from '../../../../models/marks/compaction/compact.ts';
import { compactionRules } from '../../../../models/marks/compaction/rules.ts';
import { documentOf, EMPTY } from '../../../../models/marks/document/document.ts';
import { fold } from '../../../../models/marks/document/fold.ts';
import { read } from '../../../../models/marks/document/read.ts';
import { histories } from '../histories.ts';
import { applyToOracle, compactOracle, emptyOracle, oracleRead } from '../oracle.ts';

function coordinatesOf({ levels }) {
  const path = [];
  const coordinates = new Map();
  for (const { id, depth, delta, char } of levels) {
    path.splice(depth, path.length, delta);
    if (char !== null) coordinates.set(id, { char, coordinate: [...path] });
  }
  return coordinates;
}

const bold = (id, action, end = 2) => ({
  op: 'mark',
  id,
  type: 'bold',
  action,
  start: { id: 1, side: 'before' },
  end: { id: end, side: 'after' },
});

test.each(['retention-roots', 'reanchor', 'no-retention'])('%s gives the coordinates of the naive oracle', (policy) => {
  const rules = compactionRules({ policy });
  let frozen = 0;
  const matches = fc.property(histories, (history) => {
    const oracle = emptyOracle();
    let document = EMPTY;
    for (const entry of history) {
      if (entry.op === 'cut') {
        compactOracle(oracle, entry.inFlight, policy);
        const compaction = compact(document, entry.inFlight, rules);
        document = compaction.document;
        frozen += compaction.frozen.length;
      } else {
        applyToOracle(oracle, entry);
        document = fold(document, [entry]).document;
      }
    }
    expect(coordinatesOf(document)).toEqual(oracle.records);
    expect(read(document)).toEqual(oracleRead(oracle));
  });
  fc.assert(matches, { seed: 3, numRuns: 250 });
  expect(frozen).toBeGreaterThan(50);
});

const WEAKEST = { settled: 'adds', shadow: 'adds', window: 'reachable' };

test.each([true, WEAKEST])('retention roots with the pair drop %j read as the twin after every entry', (pairDrop) => {
  const rules = compactionRules({ pairDrop });
  let pairs = 0;
  const agrees = fc.property(histories, (history) => {
    let [subject, twin] = [EMPTY, EMPTY];
    for (const entry of history) {
      if (entry.op === 'cut') {
        const compaction = compact(subject, entry.inFlight, rules);
        subject = compaction.document;
        pairs += compaction.droppedPairs.length;
      } else {
        [subject, twin] = [subject, twin].map((document) => fold(document, [entry]).document);
      }
      expect(JSON.stringify(read(subject))).toBe(JSON.stringify(read(twin)));
    }
  });
  fc.assert(agrees, { seed: 4, numRuns: 500 });
  expect(pairs).toBeGreaterThan(10);
});

test('a dropped pair frees its anchors in the same cut, and its guards see the marks as they were', () => {
  const marks = [bold(3, 'add'), bold(4, 'remove'), bold(5, 'add', 1), bold(6, 'remove', 1)];
  const { document } = fold(documentOf(['a', 'b']), [...marks, { op: 'delete', target: 2 }]);
  const rules = compactionRules({ pairDrop: true });
  const first = compact(document, [], rules);
  expect(first.droppedRecords).toEqual([2]);
  expect(first.document.marks).toEqual(marks.slice(2));
  expect(compact(first.document, [], rules).document.marks).toEqual([]);
});

test('a chain far deeper than the call stack folds, compacts and reads', () => {
  const length = 100_000;
  const inserts = Array.from({ length }, (_, after) => ({ op: 'insert', id: after + 1, after, char: 'x' }));
  const deletes = inserts.slice(0, -1).map(({ id }) => ({ op: 'delete', target: id }));
  const { document } = fold(EMPTY, [...inserts, ...deletes, bold(length + 1, 'add', length)]);
  const compaction = compact(document, [], compactionRules());
  expect(compaction.droppedRecords.length).toBe(length - 2);
  expect(read(compaction.document)).toEqual([{ id: length, char: 'x', marks: ['bold'] }]);
});
