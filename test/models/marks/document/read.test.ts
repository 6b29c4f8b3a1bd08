import fc from 'fast-check';
import { expect, test } from 'vitest';
import { documentOf, EMPTY, recordsOf } from '../../../../models/marks/document/document.ts';
import { fold } from '../../../../models/marks/document/fold.ts';
import { read } from '../../../../models/marks/document/read.ts';
import { histories } from '../histories.ts';
import { applyToOracle, birthOrder, emptyOracle, oracleRead } from '../oracle.ts';

const edits = histories.map((history) => history.filter(({ op }) => op !== 'cut'));

test('reads and birth order match the naive oracle', () => {
  let formatted = 0;
  const matches = fc.property(edits, (list) => {
    const oracle = emptyOracle();
    for (const edit of list) applyToOracle(oracle, edit);
    const { document } = fold(EMPTY, list);
    expect(recordsOf(document).map(({ id }) => id)).toEqual(birthOrder(oracle));
    expect(read(document)).toEqual(oracleRead(oracle));
    if (read(document).some(({ marks }) => marks.length > 0)) formatted++;
  });
  fc.assert(matches, { seed: 1, numRuns: 1000 });
  expect(formatted).toBeGreaterThan(300);
});

test('one batch gives the same document as one edit at a time, and as every edit twice', () => {
  const agrees = fc.property(edits, (list) => {
    const { document } = fold(EMPTY, list);
    expect(list.reduce((partial, edit) => fold(partial, [edit]).document, EMPTY)).toEqual(document);
    expect(fold(document, list).document).toEqual(document);
  });
  fc.assert(agrees, { seed: 2, numRuns: 100 });
});

test('an insert without its anchor is handed back, and a delete without its target does nothing', () => {
  const orphan = { op: 'insert', id: 9, after: 7, char: 'x' };
  const document = documentOf(['a']);
  expect(fold(document, [orphan, { op: 'delete', target: 7 }])).toEqual({ document, unapplied: [orphan] });
});
