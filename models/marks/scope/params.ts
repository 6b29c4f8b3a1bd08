import { z } from '../../../sim/index.ts';
import { MEMBERSHIP_FLAWS } from '../../kit/membership/rules.ts';
import {
  budget,
  changesMembers,
  checkMembership,
  type Scope,
  scopeFields,
  simplerScopes,
  withoutOne,
} from '../../kit/model/params.ts';
import { CERTIFICATIONS } from '../../kit/protocol/certification.ts';
import { RECOVERY_FLAWS } from '../../kit/protocol/recovery.ts';
import { RIVAL_FORMS, WINDOW_FORMS } from '../compaction/guards.ts';
import { COMPACTION_FLAWS, type CompactionOptions, POLICY_NAMES } from '../compaction/rules.ts';
import { SPANS } from '../document/document.ts';
import { TOMBSTONE_RULES } from '../document/peritext.ts';
import { graphemes, MAX_CHAR_UNITS, markTypeSchema } from '../document/schemas.ts';
import { REPLICA_FLAWS } from '../protocol/settings.ts';

const MAX_TEXT = 64;

const clause = <const TForm extends string>(forms: readonly TForm[]) =>
  z.literal([true, false, ...forms]).default(true);

const formsText = (forms: readonly string[]): string => `true, false, ${forms.join(', ')}`;

const flawsOf = <const TName extends string>(names: readonly TName[]) =>
  z.array(z.enum(names)).max(30).default([]).describe('Deliberate mistakes');

/** The compactor's options, which `marks` and `marks-history` share. */
export const compactionFields = {
  spans: z.enum(SPANS).default('note').describe("How anchors are read: by the design note's rules, or as in Peritext"),
  policy: z.enum(POLICY_NAMES).default('retention-roots').describe("What a cut does about a mark's dead anchors"),
  pairDrop: z
    .union(
      [
        z.boolean(),
        z.strictObject({ settled: clause(RIVAL_FORMS), window: clause(WINDOW_FORMS), shadow: clause(RIVAL_FORMS) }),
      ],
      {
        error: `Expected true, false, or an object with settled and shadow (${formsText(RIVAL_FORMS)}) and window (${formsText(WINDOW_FORMS)})`,
      },
    )
    .default(false)
    .describe('Drop an add with the remove that mirrors it; an object weakens the guard or switches clauses off'),
  composeMaps: z.boolean().default(false).describe("Compose the cuts' maps of coordinates, and judge the result"),
  flaws: flawsOf([...COMPACTION_FLAWS, ...REPLICA_FLAWS]),
};

export const marksFields = {
  replicas: scopeFields.replicas,
  text: z
    .string()
    .max(MAX_TEXT * MAX_CHAR_UNITS, { abort: true })
    .refine((text) => graphemes(text).length <= MAX_TEXT, `Expected at most ${MAX_TEXT} characters`)
    .default('ab')
    .describe('Settled at the start'),
  inserts: budget(1, 'For the whole system, like the other budgets'),
  deletes: budget(1, 'Characters deleted'),
  marks: budget(1, 'Marks added'),
  unmarks: budget(0, 'Marks that remove formatting'),
  cuts: scopeFields.cuts,
  heartbeats: scopeFields.heartbeats,
  joins: scopeFields.joins,
  leaves: scopeFields.leaves,
  markTypes: z
    .array(markTypeSchema)
    .min(1)
    .max(8)
    .refine((types) => new Set(types).size === types.length, 'Expected each type once')
    .default(['bold'])
    .describe('The kinds of formatting'),
  sides: z.enum(['all', 'inner']).default('all').describe('inner: marks start before a character and end after one'),
  tombstones: z
    .enum(TOMBSTONE_RULES)
    .default('any-mark')
    .describe("With Peritext's spans, the marks whose dead ends typing passes over"),
  ...compactionFields,
  flaws: flawsOf([...COMPACTION_FLAWS, ...REPLICA_FLAWS, ...MEMBERSHIP_FLAWS, ...RECOVERY_FLAWS]),
  certification: z.enum(CERTIFICATIONS).default('barrier').describe('How replicas agree that ops are settled'),
  faults: z
    .array(z.enum(['duplicate', 'drop', 'partition', 'crash', 'silence', 'certifier-crash']))
    .max(20)
    .default([])
    .describe('What may go wrong'),
  faultBudget: scopeFields.faultBudget,
  workload: z
    .enum(['mixed', 'note'])
    .default('mixed')
    .meta({ description: 'What shapes random runs', definedBy: 'marks' }),
};

/** Refuses a flaw in a rule that the compactor does not use. */
export function checkCompactionFlaws({ flaws, pairDrop, policy }: CompactionOptions, issues: z.RefinementCtx): void {
  const refuse = (flaw: string, need: string): void => {
    if (!flaws?.includes(flaw)) return;
    issues.addIssue({ code: 'custom', path: ['flaws'], message: `The flaw ${flaw} needs ${need}` });
  };
  if (!pairDrop) refuse('window-ignores-declared', 'pairDrop');
  if (policy !== 'reanchor') refuse('reanchor-leftwards', 'the policy reanchor');
}

function checkRecovery(scope: Scope, issues: z.RefinementCtx): void {
  const refuse = (name: string, message: string): void => issues.addIssue({ code: 'custom', path: [name], message });
  const flaw = RECOVERY_FLAWS.find((name) => scope.flaws.includes(name));
  if (!scope.faults.includes('certifier-crash')) {
    if (flaw) refuse('flaws', `The flaw ${flaw} needs the fault certifier-crash`);
  } else if (scope.certification !== 'barrier' || changesMembers(scope)) {
    refuse('faults', 'The fault certifier-crash needs the certification barrier, and no joins or leaves');
  }
}

export const marksParams = z
  .object(marksFields)
  .superRefine(checkCompactionFlaws)
  .superRefine(checkMembership)
  .superRefine(checkRecovery)
  .refine((params) => params.workload === 'mixed' || !changesMembers(params), {
    path: ['workload'],
    message: 'The note workload has no joins or leaves',
  })
  .refine(({ workload, faults }) => workload === 'mixed' || !faults.includes('certifier-crash'), {
    path: ['workload'],
    message: 'The certifier of the note workload does not crash',
  })
  .refine(({ flaws, faults }) => !flaws.includes('no-dedupe') || faults.includes('duplicate'), {
    path: ['flaws'],
    message: 'The flaw no-dedupe needs the fault duplicate',
  })
  .refine(({ spans, sides }) => spans === 'note' || sides === 'all', {
    path: ['sides'],
    message: "With Peritext's spans, a mark's type decides its sides",
  })
  .refine(({ spans, tombstones }) => spans === 'peritext' || tombstones === 'any-mark', {
    path: ['tombstones'],
    message: 'A rule for tombstones needs spans=peritext',
  })
  .refine(({ workload, certification }) => workload === 'mixed' || certification !== 'stability', {
    path: ['workload'],
    message: 'The note workload needs a certifier, and stability has none',
  });

export type MarksParams = z.output<typeof marksParams>;
export type MarksInput = z.input<typeof marksParams>;

/** Smaller scopes of the same design: the policy, the guards, the certification and the flaws stay. */
export function simplerParams(params: MarksParams): MarksParams[] {
  const changes = [
    ...(params.workload === 'mixed' ? [] : [{ workload: 'mixed' }]),
    ...withoutOne(graphemes(params.text)).map((chars) => ({ text: chars.join('') })),
    ...withoutOne(params.markTypes).map((markTypes) => ({ markTypes })),
  ];
  return simplerScopes(marksParams, params, changes, ['inserts', 'deletes', 'marks', 'unmarks']);
}
