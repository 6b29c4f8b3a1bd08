import { z } from '../../../sim/index.ts';
import { charSchema, MAX_ID, markTypeSchema, sideSchema } from '../document/schemas.ts';
import { checkCompactionFlaws, compactionFields } from '../scope/params.ts';
import { breachIn, type HistoryItem } from './contract.ts';

const MAX_ENTRIES = 1000;
const MAX_DECLARED = 100;

const id = z.int().min(1).max(MAX_ID);
const reference = z.int().min(0).max(MAX_ID);
const boundary = z.strictObject({ id: reference, side: sideSchema });

const edits = [
  z.strictObject({ op: z.literal('insert'), id, after: reference, char: charSchema }),
  z.strictObject({ op: z.literal('delete'), target: reference }),
  z.strictObject({
    op: z.literal('mark'),
    id,
    type: markTypeSchema,
    action: z.enum(['add', 'remove']),
    start: boundary,
    end: boundary,
  }),
] as const;

const cut = z.strictObject({
  op: z.literal('cut'),
  inFlight: z.array(z.discriminatedUnion('op', edits)).max(MAX_DECLARED).default([]),
});

const STRAGGLER = { op: 'insert', id: 4, after: 2, char: 'n' } as const;

/** A straggler lands between a mark's dead end and that end's live neighbour. */
const EXAMPLE = [
  { op: 'insert', id: 1, after: 0, char: 'R' },
  { op: 'insert', id: 2, after: 0, char: 'L' },
  { op: 'insert', id: 3, after: 2, char: 'd' },
  { op: 'mark', id: 5, type: 'bold', action: 'add', start: { id: 2, side: 'before' }, end: { id: 3, side: 'after' } },
  { op: 'delete', target: 3 },
  { op: 'cut', inFlight: [STRAGGLER] },
  STRAGGLER,
] satisfies HistoryItem[];

export const historyParams = z
  .object({
    ...compactionFields,
    history: z
      .array(z.discriminatedUnion('op', [...edits, cut]))
      .max(MAX_ENTRIES)
      .default(EXAMPLE)
      .describe('Inserts, deletes, marks and cuts, in the order of their arrival'),
  })
  .superRefine(checkCompactionFlaws)
  .superRefine(
    ({ history, flaws, spans }, issues) => {
      const breach = breachIn(history, flaws, spans);
      if (breach) issues.addIssue({ code: 'custom', path: ['history', breach.index], message: breach.message });
    },
    { when: ({ issues }) => issues.length === 0 },
  );

export type HistoryParams = z.output<typeof historyParams>;
