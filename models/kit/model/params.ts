import { z } from '../../../sim/index.ts';
import { MEMBERSHIP_FLAWS } from '../membership/rules.ts';
import type { Certification } from '../protocol/certification.ts';
import type { Settings } from '../protocol/durable.ts';

const MAX_REPLICAS = 8;

export const budget = (initial: number, description: string, max = 200) =>
  z.int().min(0).max(max).default(initial).describe(description);

export const scopeFields = {
  replicas: z.int().min(1).max(MAX_REPLICAS).default(2).describe('Named A, B, C and so on'),
  cuts: budget(1, 'Times that each replica may compact', 50),
  heartbeats: budget(1, 'Only under stability'),
  joins: budget(0, 'Further replicas that may join', MAX_REPLICAS - 1),
  leaves: budget(0, 'Times that a replica may go away, perhaps for good', 50),
  faultBudget: z.int().min(1).max(50).default(1).describe('Times that each fault may strike'),
};

/** The parameters that the kit reads. */
export interface Scope extends Record<keyof typeof scopeFields, number> {
  readonly certification: Certification;
  readonly delivery?: Settings['delivery'];
  readonly pulls?: number;
  readonly faults: readonly string[];
  readonly flaws: readonly string[];
}

export const changesMembers = ({ joins, leaves }: Pick<Scope, 'joins' | 'leaves'>): boolean => joins + leaves > 0;

export function checkMembership(scope: Scope, issues: z.RefinementCtx): void {
  const refuse = (name: string, message: string): void => issues.addIssue({ code: 'custom', path: [name], message });
  if (!changesMembers(scope)) {
    const flaw = MEMBERSHIP_FLAWS.find((name) => scope.flaws.includes(name));
    if (flaw) refuse('flaws', `The flaw ${flaw} needs joins or leaves`);
    return;
  }
  if (scope.replicas + scope.joins > MAX_REPLICAS)
    refuse('joins', `With those that join, at most ${MAX_REPLICAS} replicas`);
  if (scope.certification !== 'barrier') refuse('certification', 'Joins and leaves need the certification barrier');
  if ((scope.delivery ?? 'causal') !== 'causal') refuse('delivery', 'Joins and leaves need causal delivery');
  if (scope.faults.includes('silence'))
    refuse('faults', 'Silence is for a fixed group: a replica that leaves need never return');
}

export const withoutOne = <TItem>(items: readonly TItem[]): TItem[][] =>
  items.map((_, index) => items.toSpliced(index, 1));

/** Smaller scopes of the same design: the changes given, then each budget lowered. */
export function simplerScopes<TParams extends Scope>(
  schema: z.ZodType<TParams, unknown>,
  params: TParams,
  changes: readonly object[],
  budgets: readonly (keyof TParams)[],
): TParams[] {
  const beats = params.certification === 'stability' ? (['heartbeats'] as const) : [];
  const lowered = [...budgets, ...beats, ...(['cuts', 'joins', 'leaves', 'faultBudget'] as const)].flatMap((name) => {
    const count = Number(params[name]);
    const smaller = new Set([0, 1, Math.floor(count / 2), count - 1]);
    return [...smaller].filter((less) => less < count).map((less) => ({ [name]: less }));
  });
  return [
    // One replica may do for the failure, but not for a reader: with two, the story is one of a replicated system.
    ...(params.replicas > 2 ? [{ replicas: params.replicas - 1 }] : []),
    ...withoutOne(params.faults).map((faults) => ({ faults })),
    ...changes,
    ...lowered,
  ].flatMap((change) => schema.safeParse({ ...params, ...change }).data ?? []);
}
