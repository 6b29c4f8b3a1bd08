import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compact } from '../../../../models/marks/compaction/compact.ts';
import { birthOrder, coordinatesOf, translate } from '../../../../models/marks/compaction/maps.ts';
import { compactionRules } from '../../../../models/marks/compaction/rules.ts';
import { EMPTY } from '../../../../models/marks/document/document.ts';
import { fold } from '../../../../models/marks/document/fold.ts';
import model from '../../../../models/marks/marks.model.ts';
import { check, replay } from '../../../../sim/api.ts';
import { histories } from '../histories.ts';

const search = (params, only) =>
  check(model, { preset: 'two-epochs', params: { replicas: 1, ...params }, only, probe: false, shrink: false });

test('the composed map takes each birth coordinate to the one that its record has', () => {
  const rules = compactionRules({ pairDrop: true });
  let moved = 0;
  const translates = fc.property(histories, (history) => {
    let [subject, twin] = [{ ...EMPTY, composedMap: [] }, EMPTY];
    for (const entry of history) {
      if (entry.op === 'cut') subject = compact(subject, entry.inFlight, rules).document;
      else [subject, twin] = [subject, twin].map((document) => fold(document, [entry]).document);
    }
    const [birth, now] = [coordinatesOf(twin), coordinatesOf(subject)];
    for (const [id, coordinate] of now) expect(translate(subject.composedMap, birth.get(id))).toEqual(coordinate);
    expect([...now.values()].sort(birthOrder)).toEqual([...now.values()]);
    moved += subject.composedMap.filter(({ from, to }) => String(from) !== String(to)).length;
  });
  fc.assert(translates, { seed: 6, numRuns: 200 });
  expect(moved).toBeGreaterThan(200);
});

test.each([
  ['maps-compose', 'naive-composition'],
  ['extension-law', 'spaced-ranks'],
  ['extension-law', 'stale-anchors'],
])('%s holds where %s breaks it', async (property, flaw) => {
  const scope = { marks: 0, unmarks: 0 };
  expect((await search(scope, [property])).verdict).toBe('holds');
  expect((await search({ ...scope, flaws: [flaw] }, [property])).verdict).toBe('violated');
});

test('one cut has nothing to compose, so the naive way is right', async () => {
  const params = { marks: 0, unmarks: 0, cuts: 1, flaws: ['naive-composition'] };
  expect((await search(params, ['maps-compose'])).verdict).toBe('holds');
});

test('the rank of a root that a pair drop frees is one on which the naive composition collides', async () => {
  const scenario = JSON.parse(readFileSync('scenarios/marks/freed-rank-reused.json', 'utf8'));
  const params = { ...scenario.params, composeMaps: false, flaws: ['naive-composition'] };
  expect((await replay(model, { ...scenario, params })).violated).toEqual(['maps-compose']);
});
