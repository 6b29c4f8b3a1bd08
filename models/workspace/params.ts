import { z } from '../../sim/index.ts';
import { type MarksParams, marksFields, marksParams } from '../marks/scope/params.ts';
import { policyFields } from '../snapshots/params.ts';
import { WORKSPACE_FLAWS } from './device.ts';

const budget = (initial: number, description: string) => z.int().min(0).max(50).default(initial).describe(description);

const { replicas, text, inserts, deletes, marks, unmarks, cuts, markTypes, policy, pairDrop, faultBudget } =
  marksFields;

export const params = z.object({
  replicas,
  devices: z.int().min(1).max(8).default(1).describe('How many replicas, from A on, may snapshot, sweep and crash'),
  text,
  inserts,
  deletes,
  marks: marks.unwrap().default(0).describe('Marks added'),
  unmarks,
  cuts,
  markTypes,
  policy,
  pairDrop,
  snapshots: budget(1, 'Snapshots written, each followed by a sweep'),
  sweeps: budget(1, 'Sweeps by another process on the device'),
  rotations: budget(0, 'Times that a crashed replica comes back as another actor'),
  ...policyFields,
  coverageBoot: policyFields.coverageBoot.meta({ definedBy: 'workspace' }),
  faults: z
    .array(z.enum(['crash', 'duplicate', 'drop', 'partition']))
    .max(20)
    .default(['crash'])
    .describe('What may go wrong'),
  faultBudget,
  flaws: z.array(z.enum(WORKSPACE_FLAWS)).max(20).default([]).describe('Deliberate mistakes'),
});

export type WorkspaceParams = z.output<typeof params>;

/** The same replicas and network in the model `marks`, with a certifier. */
export function marksParamsOf(given: WorkspaceParams): MarksParams {
  return marksParams.parse({ ...given, flaws: [] });
}
