import { graphemes, type MarksParams, marksParams } from './params.ts';

const BUDGETS = ['inserts', 'deletes', 'marks', 'unmarks', 'cuts', 'heartbeats', 'faultBudget'] as const;

const withoutOne = <TItem>(items: readonly TItem[]): TItem[][] => items.map((_, index) => items.toSpliced(index, 1));

/** Smaller scopes of the same design: the policy, the guards, the certification and the flaws stay. */
export function simplerParams(params: MarksParams): MarksParams[] {
  const changes: Partial<MarksParams>[] = [
    // One replica may do for the failure, but not for a reader: with two, the story is one of a replicated system.
    ...(params.replicas > 2 ? [{ replicas: params.replicas - 1 }] : []),
    ...(params.workload === 'mixed' ? [] : [{ workload: 'mixed' as const }]),
    ...withoutOne(params.faults).map((faults) => ({ faults })),
    ...withoutOne(graphemes(params.text)).map((chars) => ({ text: chars.join('') })),
    ...withoutOne(params.markTypes).map((markTypes) => ({ markTypes })),
    ...BUDGETS.flatMap((name) => {
      const smaller = new Set([0, 1, Math.floor(params[name] / 2), params[name] - 1]);
      return [...smaller].filter((count) => count < params[name]).map((count) => ({ [name]: count }));
    }),
  ];
  return changes
    .map((change) => ({ ...params, ...change }))
    .filter((simpler) => marksParams.safeParse(simpler).success);
}
