import { type Model, z } from '../../sim/index.ts';
import { marksFields } from '../marks/scope/params.ts';
import { EXPAND, type MarkType } from './adapters/adapter.ts';
import { FLAW_NAMES } from './rules.ts';

const MAX_TEXT_UNITS = 64;

export const textSchema = z
  .string()
  .max(MAX_TEXT_UNITS)
  .regex(/^\P{Surrogate}*$/u, 'Expected whole characters, but found half of a surrogate pair');

const someOf = <const TName extends string>(names: readonly TName[]) =>
  z
    .array(z.enum(names))
    .max(20)
    .refine((items) => new Set(items).size === items.length, 'Expected each name once');

const OPERATIONS = ['insert', 'delete', 'mark', 'unmark'] as const;
const FAULTS = ['duplicate', 'drop', 'partition', 'crash'] as const;
const MARK_TYPES = Object.keys(EXPAND) as MarkType[];

export const libraryParams = z
  .object({
    replicas: marksFields.replicas,
    text: textSchema.default('ab').describe('What every replica starts with'),
    edits: z.int().min(0).max(100).default(2).describe('For the whole system'),
    operations: someOf(OPERATIONS)
      .default([...OPERATIONS])
      .describe('What an edit may do'),
    alphabet: textSchema.min(1).default('x😀yé字z').describe('The characters that inserts use, in turn'),
    markTypes: someOf(MARK_TYPES)
      .min(1)
      .default(['bold'])
      .describe('Bold grows at its end. A link does so only in Yjs'),
    cuts: marksFields.cuts,
    faults: someOf(FAULTS).default([]).describe('What may go wrong'),
    faultBudget: marksFields.faultBudget,
    flaws: someOf(FLAW_NAMES).default([]).describe('Deliberate mistakes'),
  })
  .refine(({ flaws, faults }) => !flaws.includes('no-resend') || faults.includes('drop') || faults.includes('crash'), {
    path: ['flaws'],
    message: 'The flaw no-resend needs the fault drop or crash',
  });

export type LibraryParams = z.output<typeof libraryParams>;
export type LibraryInput = z.input<typeof libraryParams>;

export const presets: Model<LibraryParams, LibraryInput>['presets'] = {
  wide: {
    description: 'For simulation: three replicas, many edits, several cuts and every fault',
    params: { replicas: 3, text: 'a😀bc', edits: 14, markTypes: MARK_TYPES, cuts: 3, faults: [...FAULTS] },
  },
};

/** Smaller scopes with the same flaws. */
export function simplerParams(params: LibraryParams): LibraryParams[] {
  const lessOne = <TItem>(items: readonly TItem[]): TItem[][] => items.map((_, index) => items.toSpliced(index, 1));
  const changes: Partial<LibraryParams>[] = [
    ...(params.replicas > 2 ? [{ replicas: params.replicas - 1 }] : []),
    ...lessOne(params.faults).map((faults) => ({ faults })),
    ...lessOne([...params.text]).map((chars) => ({ text: chars.join('') })),
    ...lessOne(params.markTypes).map((markTypes) => ({ markTypes })),
    ...(['edits', 'cuts', 'faultBudget'] as const).flatMap((name) =>
      params[name] > 0 ? [{ [name]: params[name] >> 1 }, { [name]: params[name] - 1 }] : [],
    ),
  ];
  return changes.flatMap((change) => libraryParams.safeParse({ ...params, ...change }).data ?? []);
}
