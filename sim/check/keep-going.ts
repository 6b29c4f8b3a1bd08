import type { Configuration } from '../model/configure.ts';
import { isWeftError } from '../model/errors.ts';
import type { PropertyReport, Report } from '../model/report.ts';

/** Checks again without the properties that are violated, until none of the others is. */
export async function keepGoing(
  configuration: Configuration,
  checkOnce: (configuration: Configuration) => Promise<Report>,
): Promise<Report> {
  const first = await checkOnce(configuration);
  if (first.verdict !== 'violated') return first;
  const settled = new Map<string, PropertyReport>();
  const notes: string[] = [];
  let last = first;
  for (;;) {
    const { counterexample } = last;
    for (const property of last.properties) {
      const isShown = last !== first && counterexample?.expect?.violates === property.name;
      const isWitnessed = property.kind === 'sometimes' && settled.get(property.name)?.verdict === 'holds';
      if (!isWitnessed) settled.set(property.name, { ...property, ...(isShown && { counterexample }) });
    }
    notes.push(...(last.notes ?? []));
    const judged = configuration.judged.filter(({ name }) => settled.get(name)?.verdict !== 'violated');
    if (last.verdict !== 'violated' || judged.length === 0) break;
    try {
      last = await checkOnce({ ...configuration, judged });
    } catch (error) {
      if (!isWeftError(error) || error.code !== 'model-fault') throw error;
      // A model need not cope with states beyond a broken invariant.
      notes.push(`The other properties are undecided, as the model failed when the search went on. ${error.message}`);
      break;
    }
  }
  const { counterexample, shrunkFrom, foundBy } = first;
  const { reason, ...counts } = last;
  return {
    ...counts,
    verdict: 'violated',
    properties: [...settled.values()],
    counterexample,
    shrunkFrom,
    foundBy,
    keptGoing: true,
    notes: [...new Set([...notes, ...(reason ? [reason] : [])])],
  };
}
