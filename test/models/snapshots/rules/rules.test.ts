import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bootOrder, deltaIsNewer, replayOrder } from '../../../../models/snapshots/rules/adoption.ts';
import { rulesOf } from '../../../../models/snapshots/rules/flaws.ts';
import { resolvePath } from '../../../../models/snapshots/rules/names.ts';
import { verdictsOf } from '../../../../models/snapshots/rules/rules.ts';

const rules = (selector) => rulesOf({ selector, locking: 'none', flaws: [] }, []);

function judge(files, own = null, selector = 'rfc') {
  const survey = Object.entries(files).map(([name, given]) => ({
    name,
    reading: typeof given === 'string' ? { kind: given } : { kind: 'ok', cutoff: given },
  }));
  return verdictsOf(survey, (name) => name === own, rules(selector));
}

describe('verdicts', () => {
  test('the own file is not ranked, and takes nothing from the others', () => {
    expect(judge({ a: { a: 9 }, b: { b: 2 }, c: { c: 1 } }, 'a')).toEqual(['own', 'selected', 'superseded']);
    expect(judge({ a: {}, b: { b: 2 } }, 'a')).toEqual(['own', 'selected']);
  });

  test('a tie goes to the greater name, by code unit', () => {
    expect(judge({ B: { x: 2 }, a: { x: 2 } })).toEqual(['superseded', 'selected']);
  });

  test('an empty cutoff is superseded even alone, and an HLC of 0 is not empty', () => {
    expect(judge({ a: {} })).toEqual(['superseded']);
    expect(judge({ a: { a: 0 }, b: {} })).toEqual(['selected', 'superseded']);
  });

  test.each(['garbage', 'bad-hash', 'older-schema', 'newer-undecodable', 'torn'])(
    '%s is unusable, even own',
    (kind) => {
      expect(judge({ a: kind }, 'a')).toEqual(['unusable']);
    },
  );

  test.each(['unreadable', 'absent', 'newer-schema'])('%s is inconclusive', (kind) => {
    expect(judge({ a: kind }, 'a')).toEqual(['inconclusive']);
  });

  test('coverage ranks by the number of actors first', () => {
    const files = { a: { a: 1, b: 2 }, c: { c: 9 } };
    expect(judge(files, null, 'rfc')).toEqual(['superseded', 'selected']);
    expect(judge(files, null, 'coverage')).toEqual(['selected', 'superseded']);
  });
});

test('a cutoff that passes the adoption guard boots in the order of a replay', () => {
  const actor = fc.constantFrom('x', 'y', 'constructor');
  const log = fc.uniqueArray(fc.record({ actor, hlc: fc.nat(5) }), { selector: (op) => `${op.actor}${op.hlc}` });
  let refused = 0;
  const property = fc.property(log, fc.dictionary(actor, fc.nat(5)), (ops, cutoff) => {
    if (deltaIsNewer(cutoff, ops)) expect(bootOrder(cutoff, ops)).toEqual(replayOrder(ops));
    else refused++;
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
  expect(refused).toBeGreaterThan(30);
  expect(refused).toBeLessThan(270);
});

test.each([
  ['./a', 'a'],
  ['nested/../a', 'a'],
  ['../snapshots/a', 'a'],
  ['../../snapshots/a', '../../snapshots/a'],
  ['../snapshots-old/a', '../snapshots-old/a'],
  ['/snapshots//a', '/snapshots/a'],
])('%s leads to %s', (path, resolved) => {
  expect(resolvePath(path, 'snapshots')).toBe(resolved);
});
