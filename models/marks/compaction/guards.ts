// A3 drops an add together with the remove that mirrors it, if three clauses allow it. Each clause has the design note's
// form, `true`, and weaker forms that let more pairs go. The last form of each is too weak for the note's spans.
import {
  type Boundary,
  type Document,
  type Edit,
  isInsert,
  isMark,
  liveRecordsOf,
  type Mark,
  placeOf,
  recordsOf,
} from '../document/document.ts';
import { fold } from '../document/fold.ts';
import { spansOf } from '../document/read.ts';
import type { Pair, PairGuard } from './pairs.ts';

/** A declared delete is left out: its character is read until the delete arrives. */
function withDeclaredInserts(document: Document, declared: readonly Edit[]): Document {
  const oldestFirst = declared.filter(isInsert).sort((first, second) => first.id - second.id);
  return fold(document, oldestFirst).document;
}

/** Whether an older mark of the pair's type keeps the pair, as it might show again without the remove. */
type Rival = (mark: Mark, ...given: Parameters<PairGuard>) => boolean;

const isAdd = ({ action }: Mark): boolean => action === 'add';

const overlaps: Rival = (mark, { remove }, document, declared) => {
  const text = withDeclaredInserts(document, declared);
  const place = (boundary: Boundary): number => placeOf(text, boundary);
  return Math.max(place(mark.start), place(remove.start)) < Math.min(place(mark.end), place(remove.end));
};

const RIVALS = {
  true: () => true,
  adds: isAdd,
  overlapping: (mark, ...given) => isAdd(mark) && overlaps(mark, ...given),
} satisfies Record<string, Rival>;

function hasNoRivalAmong(marks: readonly Mark[], isRival: Rival, ...given: Parameters<PairGuard>): boolean {
  const [{ add, remove }] = given;
  return !marks.some(
    (mark) => mark.type === remove.type && mark.id < remove.id && mark.id !== add.id && isRival(mark, ...given),
  );
}

/** The characters that keep a pair if their id lies between the add's and the remove's. */
type Watched = (...given: Parameters<PairGuard>) => readonly { readonly id: number }[];

const live: Watched = (_pair, document, declared) => [...liveRecordsOf(document), ...declared.filter(isInsert)];

// Only an end on the side `after` grows. On the other sides, newer characters make the add cover less than the remove.
const reachable: Watched = ({ add: { end } }, document, declared) => {
  if (end.side === 'before') return [];
  const text = withDeclaredInserts(document, declared);
  return liveRecordsOf({ ...text, levels: text.levels.slice(Math.ceil(placeOf(text, end))) });
};

const reached: Watched = ({ add, remove }, document, declared) => {
  const text = withDeclaredInserts(document, declared);
  const [removed, added] = spansOf({ ...text, marks: [add, remove] });
  return liveRecordsOf(text).slice(Math.max(added.first, removed.last + 1), added.last + 1);
};

const WATCHED = {
  true: (_pair, document, declared) => [...recordsOf(document), ...declared.filter(isInsert)],
  live,
  reachable,
  reached,
} satisfies Record<string, Watched>;

// The add grows over a character in the window and the remove does not, so the two do not cancel.
const isInWindow = ({ add, remove }: Pair, id: number): boolean => add.id < id && id < remove.id;

export const RIVAL_FORMS = ['adds', 'overlapping'] as const satisfies (keyof typeof RIVALS)[];
export const WINDOW_FORMS = ['live', 'reachable', 'reached'] as const satisfies (keyof typeof WATCHED)[];

/** `false` leaves a clause out. */
export interface GuardForms {
  /** The note's (alpha): older marks that are declared. */
  readonly settled: boolean | (typeof RIVAL_FORMS)[number];
  /** Its (iii): older marks that are present. */
  readonly shadow: boolean | (typeof RIVAL_FORMS)[number];
  /** Its (beta): characters made between the add and the remove. */
  readonly window: boolean | (typeof WINDOW_FORMS)[number];
}

/** The window comes last: it is the dear clause, and the shadow clause lets few pairs through to it. */
export function guardOf({ settled, shadow, window }: GuardForms): PairGuard {
  return (...given) => {
    const [pair, document, declared] = given;
    return (
      (!shadow || hasNoRivalAmong(document.marks, RIVALS[`${shadow}`], ...given)) &&
      (!settled || hasNoRivalAmong(declared.filter(isMark), RIVALS[`${settled}`], ...given)) &&
      (!window || !WATCHED[`${window}`](...given).some(({ id }) => isInWindow(pair, id)))
    );
  };
}

/** A3's guard, as the design note has it. */
export const guardedPair = guardOf({ settled: true, shadow: true, window: true });
