import { z } from '../../../sim/index.ts';
import { CERTIFICATIONS } from '../../kit/protocol/certification.ts';
import { COMPACTION_FLAWS, POLICY_NAMES } from '../compaction/rules.ts';
import { REPLICA_FLAWS } from '../protocol/settings.ts';

export const MAX_ID = 2 ** 40;
const MAX_TEXT = 64;
// Room for the longest emoji sequences.
const MAX_CHAR_UNITS = 32;

const segmenter = new Intl.Segmenter('en');

/** What a reader sees as characters: an emoji with its modifiers is one. */
export const graphemes = (text: string): string[] => Array.from(segmenter.segment(text), ({ segment }) => segment);

export const charSchema = z
  .string()
  .max(MAX_CHAR_UNITS, { abort: true })
  .refine((char) => graphemes(char).length === 1, 'Expected exactly one character');

export const sideSchema = z.enum(['before', 'after']);

export const markTypeSchema = z
  .string()
  .max(64)
  .regex(/^\P{Cc}+$/u, 'Expected a name, without control characters');

const budget = (initial: number, description: string, max = 200) =>
  z.int().min(0).max(max).default(initial).describe(description);

const guard = z.boolean().default(true);

/** The compactor's options, which `marks` and `marks-history` share. */
export const compactionFields = {
  policy: z.enum(POLICY_NAMES).default('retention-roots').describe("What a cut does about a mark's dead anchors"),
  pairDrop: z
    .union([z.boolean(), z.strictObject({ settled: guard, window: guard, shadow: guard })], {
      error: 'Expected true, false, or an object with the booleans settled, window and shadow',
    })
    .default(false)
    .describe('Drop an add with the remove that mirrors it; an object switches guards off'),
  flaws: z
    .array(z.enum([...COMPACTION_FLAWS, ...REPLICA_FLAWS]))
    .max(20)
    .default([])
    .describe('Deliberate mistakes'),
};

export const marksFields = {
  replicas: z.int().min(1).max(8).default(2).describe('Named A, B, C and so on'),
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
  cuts: budget(1, 'Times that each replica may compact', 50),
  heartbeats: budget(1, 'Only under stability'),
  markTypes: z
    .array(markTypeSchema)
    .min(1)
    .max(8)
    .refine((types) => new Set(types).size === types.length, 'Expected each type once')
    .default(['bold'])
    .describe('The kinds of formatting'),
  ...compactionFields,
  certification: z.enum(CERTIFICATIONS).default('barrier').describe('How replicas agree that ops are settled'),
  faults: z
    .array(z.enum(['duplicate', 'drop', 'partition', 'crash', 'silence']))
    .max(20)
    .default([])
    .describe('What may go wrong'),
  faultBudget: z.int().min(1).max(50).default(1).describe('Times that each fault may strike'),
  workload: z
    .enum(['mixed', 'note', 'note-no-prepend'])
    .meta({ enum: ['mixed', 'note'], unlisted: ['note-no-prepend'] })
    .default('mixed')
    .describe('What shapes random runs'),
};

export function requirePairDrop(params: { flaws: string[]; pairDrop: unknown }, issues: z.RefinementCtx): void {
  if (params.flaws.includes('window-ignores-declared') && !params.pairDrop) {
    issues.addIssue({ code: 'custom', path: ['flaws'], message: 'The flaw window-ignores-declared needs pairDrop' });
  }
}

export const marksParams = z
  .object(marksFields)
  .superRefine(requirePairDrop)
  .refine(({ flaws, faults }) => !flaws.includes('no-dedupe') || faults.includes('duplicate'), {
    path: ['flaws'],
    message: 'The flaw no-dedupe needs the fault duplicate',
  })
  .refine(({ workload, certification }) => workload === 'mixed' || certification !== 'stability', {
    path: ['workload'],
    message: 'The note workload needs a certifier, and stability has none',
  });

export type MarksParams = z.output<typeof marksParams>;
export type MarksInput = z.input<typeof marksParams>;
