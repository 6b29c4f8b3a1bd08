import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compact } from '../../../../models/marks/compaction/compact.ts';
import { compactionRules } from '../../../../models/marks/compaction/rules.ts';
import { EMPTY } from '../../../../models/marks/document/document.ts';
import { fold } from '../../../../models/marks/document/fold.ts';
import { read } from '../../../../models/marks/document/read.ts';
import model from '../../../../models/marks/marks.model.ts';
import { check } from '../../../../sim/api.ts';
import { histories } from '../histories.ts';
import { applyToOracle, birthOrder, emptyOracle } from '../oracle.ts';
import { del, insert, last, mark, play } from '../schedule.ts';

const BLANK = { ...EMPTY, spans: 'peritext' };

/** Lists every position and character in one row, and looks each anchor up in it. */
function naiveRead(oracle) {
  const row = birthOrder(oracle).flatMap((id) => [`before ${id}`, id, `after ${id}`]);
  const at = ({ side, id }) => row.indexOf(`${side} ${id}`);
  const live = birthOrder(oracle).filter((id) => !oracle.deleted.has(id));
  return live.map((id) => {
    const covering = oracle.marks.filter(({ start, end }) => at(start) < row.indexOf(id) && row.indexOf(id) < at(end));
    const winners = new Map(covering.sort((a, b) => a.id - b.id).map(({ type, action }) => [type, action]));
    const marks = [...winners].flatMap(([type, action]) => (action === 'add' ? type : [])).sort();
    return { id, char: oracle.records.get(id).char, marks };
  });
}

test('a compacted document reads as the naive positions do, with no window clause and only overlap counting', () => {
  const rules = compactionRules({ pairDrop: { settled: 'overlapping', shadow: 'overlapping', window: false } });
  let [formatted, pairs] = [0, 0];
  const matches = fc.property(histories, (history) => {
    const oracle = emptyOracle();
    let document = BLANK;
    for (const entry of history) {
      if (entry.op === 'cut') {
        const compaction = compact(document, entry.inFlight, rules);
        document = compaction.document;
        pairs += compaction.droppedPairs.length;
      } else {
        applyToOracle(oracle, entry);
        document = fold(document, [entry]).document;
      }
    }
    expect(read(document)).toEqual(naiveRead(oracle));
    if (read(document).some(({ marks }) => marks.length > 0)) formatted++;
  });
  fc.assert(matches, { seed: 7, numRuns: 500 });
  expect(formatted).toBeGreaterThan(100);
  expect(pairs).toBeGreaterThan(30);
});

const link = mark('A', 'a', 'b', { markType: 'link' });
const unlink = { ...link, do: 'unmark' };

test.each([
  ['bold grows at the end of the text', {}, [mark('A', 'a', 'end', { endSide: 'before' })], 2, ['bold']],
  ['a link does not', {}, [link], 2, []],
  ['nor when its last character is dead', {}, [link, del('A', 'b')], 2, []],
  ['a plain tombstone is not passed over', {}, [del('A', 'b')], 1, []],
  ["a removed link's is, by Peritext's rule", {}, [link, unlink, del('A', 'b')], 2, []],
  ['but not by the repaired one', { tombstones: 'standing-add' }, [link, unlink, del('A', 'b')], 1, []],
])('typing at the end: %s', (_, params, steps, anchor, marks) => {
  const cursor = steps.some((step) => step.do === 'delete') ? 'a' : 'b';
  const scope = { spans: 'peritext', markTypes: ['bold', 'link'], unmarks: 1, ...params };
  const { durable, ghost } = last(play(scope, [...steps, insert('A', cursor)]), 'A').context;
  expect(durable.log.at(-1).edit.after).toBe(anchor);
  expect(read(ghost.twin).at(-1).marks).toEqual(marks);
});

test.each([
  [{}, 'holds'],
  [{ policy: 'reanchor' }, 'violated'],
  [{ pairDrop: true }, 'violated'],
  [{ pairDrop: true, markTypes: ['bold'] }, 'holds'],
  [{ pairDrop: true, tombstones: 'standing-add' }, 'holds'],
])('typing-identical with %j: %s', async (design, verdict) => {
  const params = { spans: 'peritext', markTypes: ['link'], replicas: 1, inserts: 0, unmarks: 1, ...design };
  expect((await check(model, { params, only: ['typing-identical'], probe: false, shrink: false })).verdict).toBe(
    verdict,
  );
});
