// Safety can be searched with reductions. Liveness cannot, because fairness is about every real step. So a check that
// judges both is made in two passes, unless no reduction applies, and then one search serves both.

import { systemOf } from '../actors/xstate/assemble.ts';
import { type Reduction, Reductions } from '../explore/search/reductions.ts';
import type { Limits } from '../explore/search/space/limits.ts';
import { Judge } from '../kernel/judge.ts';
import type { Configuration } from '../model/configure.ts';
import { isDuplicating } from '../model/network.ts';
import { count } from '../model/printable.ts';
import { isLiveness, isSafety } from '../model/properties.ts';
import type { PropertyReport, Report } from '../model/report.ts';

function isReduced(safety: Configuration, reduction: Reduction, limits: Limits): boolean {
  const judge = new Judge(systemOf(safety, { representations: true }), safety.judged);
  return isDuplicating(judge.system.network) || new Reductions(reduction, judge, limits).applied !== 'none';
}

export async function safetyThenLiveness(
  configuration: Configuration,
  { reduction = 'auto', keepGoing = false }: { reduction?: Reduction; keepGoing?: boolean },
  limits: Limits,
  pass: (configuration: Configuration, reduction: Reduction) => Promise<Report>,
): Promise<Report> {
  const { judged } = configuration;
  const [safety, liveness] = [isSafety, isLiveness].map((is) => ({ ...configuration, judged: judged.filter(is) }));
  if (safety.judged.length === 0 || liveness.judged.length === 0 || !isReduced(safety, reduction, limits)) {
    return pass(configuration, reduction);
  }
  const first = await pass(safety, reduction);
  const goesOn = first.bound === undefined && (keepGoing || first.verdict !== 'violated');
  const second = goesOn ? await pass(liveness, 'none') : undefined;
  const reported = [...first.properties, ...(second?.properties ?? [])];
  const properties = judged.map(
    ({ name, kind }): PropertyReport =>
      reported.find((one) => one.name === name) ?? { name, kind, verdict: 'inconclusive' },
  );
  if (!second) return { ...first, properties };
  if (first.verdict !== 'violated' && second.verdict !== 'holds') return { ...second, properties };
  const { counterexample } = second;
  return {
    ...first,
    properties: properties.map((one) =>
      one.name === counterexample?.expect?.violates ? { ...one, counterexample } : one,
    ),
    notes: [
      ...(first.notes ?? []),
      `Liveness took a second, unreduced search, of ${count(second.states ?? 0, 'state')}.`,
    ],
  };
}
