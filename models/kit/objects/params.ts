import { z } from '../../../sim/index.ts';
import { MEMBERSHIP_FLAWS } from '../membership/rules.ts';
import { budget, checkMembership, type Scope, scopeFields } from '../model/params.ts';
import { CERTIFICATIONS } from '../protocol/certification.ts';
import { DELIVERIES } from '../protocol/durable.ts';
import { OBJECT_FLAWS } from './datatype.ts';

export const someOf = <const TName extends string>(names: readonly TName[]) =>
  z
    .array(z.enum(names))
    .max(20)
    .refine((items) => new Set(items).size === items.length, 'Expected each name once');

export const FAULTS = ['duplicate', 'drop', 'partition', 'crash'] as const;

export const FLAW_NAMES = [...(Object.keys(OBJECT_FLAWS) as (keyof typeof OBJECT_FLAWS)[]), ...MEMBERSHIP_FLAWS];

const { replicas, cuts, heartbeats, joins, leaves, faultBudget } = scopeFields;

export const objectFields = {
  replicas,
  // A collector that purges an unsettled tombstone needs three to show: an insert, its removal, and an edit that
  // is concurrent with the removal and refers to what was inserted.
  edits: budget(3, 'For the whole system', 100).meta({ definedBy: 'kit' }),
  cuts,
  delivery: z.enum(DELIVERIES).default('causal').describe('The order in which updates reach a replica'),
  certification: z
    .enum([...CERTIFICATIONS, 'none'])
    .default('barrier')
    .describe('How replicas agree that updates are settled'),
  heartbeats,
  joins,
  leaves,
  faults: someOf(FAULTS).default([]).describe('What may go wrong'),
  faultBudget,
  flaws: someOf(FLAW_NAMES).default([]).describe('Deliberate mistakes'),
};

/** The `faults` of a type that can save and load itself. Only a crash makes a replica do so. */
export const faultsWithRestart = someOf(FAULTS)
  .default(['crash'])
  .meta({ description: 'What may go wrong', definedBy: 'kit' });

/** For a type whose replicas pull. The network keeps its messages in no order, and the members are fixed. */
export const pullingFields = {
  pulls: budget(0, 'Pulls from any peer at any time, beside those that follow a notice', 50),
  delivery: objectFields.delivery.refine(
    (order) => order === 'causal',
    'Replicas that pull get their messages in any order',
  ),
  joins: z.int().min(0).max(0, 'Replicas that pull cannot join').default(0),
  leaves: z.int().min(0).max(0, 'Replicas that pull cannot leave').default(0),
};

export interface ObjectParams extends Scope {
  readonly edits: number;
}

export function checkObjectParams(params: ObjectParams, issues: z.RefinementCtx): void {
  checkMembership(params, issues);
  const { flaws, faults } = params;
  if (flaws.includes('no-resend') && !faults.includes('drop') && !faults.includes('crash')) {
    issues.addIssue({ code: 'custom', path: ['flaws'], message: 'The flaw no-resend needs the fault drop or crash' });
  }
}
