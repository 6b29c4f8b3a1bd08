import fc from 'fast-check';
import { expect, test } from 'vitest';
import { configure } from '../../../../sim/model/configure.ts';
import { isLiveness } from '../../../../sim/model/properties.ts';
import { designs, modelOf } from '../../../oracle/generated.ts';
import { inParts, verdictsOf, whole } from './helpers.ts';

const numRuns = Number(process.env.WEFT_SYSTEMS ?? 60);
const seed = Number(process.env.WEFT_SEED ?? 1);

/** Every peer can spend, so that there is something to divide. */
const spending = designs.map((design) => {
  const [first, ...others] = design.peer.rules;
  return { ...design, peer: { ...design.peer, rules: [{ ...first, on: 'spend', from: 's0' }, ...others] } };
});
const halving = (index, budgets) =>
  fc.record({
    index: fc.nat(index),
    budget: fc.constantFrom(...budgets),
    spent: fc.constant(0),
    buckets: fc.noBias(fc.integer()),
  });
const halvings = fc.tuple(halving(0, ['coins']), halving(1, ['coins', 'network.drop', 'network.duplicate']));

test('a search in parts agrees with the whole one on generated systems', { timeout: numRuns * 6000 }, async () => {
  const seen = new Set();
  const agrees = fc.asyncProperty(spending, halvings, async (design, cuts) => {
    const configuration = configure(modelOf(design));
    const { states, bound } = await whole({ ...configuration, judged: [] }, { reduction: 'none', maxStates: 300 });
    fc.pre(!bound && states > 3);
    const safety = configuration.judged.filter((property) => !isLiveness(property));
    const questions = [
      [safety, 'none'],
      [safety, 'partial-order'],
      [configuration.properties.filter(isLiveness), 'none'],
    ];
    for (const [judged, reduction] of questions) {
      const [asked, options] = [
        { ...configuration, judged },
        { reduction, keepGoing: true },
      ];
      const [expected, actual] = [await whole(asked, options), await inParts(asked, cuts, options)];
      expect(verdictsOf(actual)).toEqual(verdictsOf(expected));
      expect(actual.parts).toBe(3);
      expect(actual.neverFired).toEqual(expected.neverFired);
      for (const [name, verdict] of Object.entries(verdictsOf(actual))) seen.add(`${reduction} ${name} ${verdict}`);
      if (reduction !== 'none' || !actual.neverFired) continue;
      expect(actual.states).toBeGreaterThanOrEqual(states);
      if (actual.states < 3 * states) seen.add('narrowed');
    }
  });
  await fc.assert(agrees, { seed, numRuns, endOnFailure: true });

  const both = (names, verdicts) => names.flatMap((name) => verdicts.map((verdict) => `${name} ${verdict}`));
  const safety = [...both(['each', 'system', 'no-deadlock'], ['holds', 'violated']), 'one holds', 'one inconclusive'];
  const wanted = [
    ...both(['none', 'partial-order'], safety),
    ...both(['none eventually', 'none leads-to'], ['holds', 'violated']),
    'narrowed',
  ];
  expect(wanted.filter((outcome) => !seen.has(outcome))).toEqual([]);
});
