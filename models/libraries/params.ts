import { type Model, z } from '../../sim/index.ts';
import { budget, simplerScopes, withoutOne } from '../kit/model/params.ts';
import { checkObjectParams, FAULTS, FLAW_NAMES, objectFields, someOf } from '../kit/objects/params.ts';
import { EXPAND, type MarkType } from './adapters/adapter.ts';

const MAX_TEXT_UNITS = 64;

export const textSchema = z
  .string()
  .max(MAX_TEXT_UNITS)
  .regex(/^\P{Surrogate}*$/u, 'Expected whole characters, but found half of a surrogate pair');

export const TEXT_OPERATIONS = ['insert', 'delete', 'mark', 'unmark'] as const;
export const DATA_OPERATIONS = ['set', 'unset', 'add', 'remove'] as const;
const MARK_TYPES = Object.keys(EXPAND) as MarkType[];

export const isDataOperation = (name: string): boolean => DATA_OPERATIONS.some((own) => own === name);

const { replicas, edits: _, ...shared } = objectFields;

export const libraryParams = z
  .object({
    replicas,
    text: textSchema.default('ab').describe('What every replica starts with'),
    // One fewer than the kit's default, as the starting text stands for an insert.
    edits: budget(2, 'For the whole system', 100),
    operations: someOf([...TEXT_OPERATIONS, ...DATA_OPERATIONS])
      .default([...TEXT_OPERATIONS])
      .describe('What an edit may do: to the text, to a map (set, unset) or to a list (add, remove)'),
    alphabet: textSchema.min(1).default('x😀yé字z').describe('The characters that inserts use, in turn'),
    markTypes: someOf(MARK_TYPES)
      .min(1)
      .default(['bold'])
      .describe('Bold grows at its end. A link does so only in Yjs'),
    keys: someOf(['k', 'l', 'm', 'n']).min(1).default(['k']).describe('The keys that a map may have'),
    depth: budget(2, 'How deep maps and lists may nest under the root map', 8),
    ...shared,
    flaws: someOf([...FLAW_NAMES, 'retype'])
      .default([])
      .describe('Deliberate mistakes'),
  })
  .superRefine(checkObjectParams)
  .refine(({ operations }) => !operations.some(isDataOperation) || operations.includes('set'), {
    path: ['operations'],
    message: 'The root map starts empty, so unset, add and remove need set',
  });

export type LibraryParams = z.output<typeof libraryParams>;
export type LibraryInput = z.input<typeof libraryParams>;

const WIDE = { replicas: 3, edits: 14, cuts: 3, faults: [...FAULTS] };

export const presets: Model<LibraryParams, LibraryInput>['presets'] = {
  wide: {
    description: 'For simulation: three replicas, many edits, several cuts and every fault',
    params: { ...WIDE, text: 'a😀bc', markTypes: MARK_TYPES },
  },
  nested: {
    description: 'For simulation: as wide, with edits of nested maps and lists',
    params: { ...WIDE, operations: [...DATA_OPERATIONS], keys: ['k', 'l'] },
  },
};

/** Smaller scopes with the same flaws. */
export function simplerParams(params: LibraryParams): LibraryParams[] {
  const changes = [
    ...withoutOne([...params.text]).map((chars) => ({ text: chars.join('') })),
    ...withoutOne(params.markTypes).map((markTypes) => ({ markTypes })),
    ...withoutOne(params.keys).map((keys) => ({ keys })),
  ];
  return simplerScopes(libraryParams, params, changes, ['edits']);
}
