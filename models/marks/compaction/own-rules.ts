import { WeftError, z } from '../../../sim/index.ts';
import type { Mark } from '../document/document.ts';
import type { OwnRules } from './rules.ts';

const boundary = z.object({ id: z.int().min(0), side: z.enum(['before', 'after']) });

const marks = z.array(
  z.object({
    op: z.literal('mark'),
    id: z.int(),
    type: z.string(),
    action: z.enum(['add', 'remove']),
    start: boundary,
    end: boundary,
  }),
);

const ids = z.union([z.array(z.int()), z.set(z.int()).transform((set) => [...set])]);

function answering<TGiven extends unknown[], TAnswer>(
  name: string,
  what: string,
  schema: z.ZodType<TAnswer>,
  rule: (...given: TGiven) => unknown,
) {
  return (...given: TGiven): TAnswer => {
    const { data } = schema.safeParse(rule(...given));
    if (data === undefined) throw new WeftError(`The rule ${name} must return ${what}.`);
    return data;
  };
}

const oldestFirst = (list: Mark[]): Mark[] => list.sort((first, second) => first.id - second.id);

/** Models are loaded without a type check, and a rule that answered with records for ids would keep nothing. */
export function checkedRules({ keep, rewrite, pair }: OwnRules): OwnRules {
  return {
    keep: keep && answering('keep', 'a list of ids', ids, keep),
    rewrite: rewrite && answering('rewrite', 'a list of marks', marks.transform(oldestFirst), rewrite),
    pair: pair && answering('pair', 'true or false', z.boolean(), pair),
  };
}
