import { type ActorState, type Choice, z } from '../../../sim/index.ts';
import {
  type Boundary,
  type CharRecord,
  type Document,
  ROOT,
  recordsOf,
  type Side,
  type Spans,
} from '../document/document.ts';
import { grows } from '../document/peritext.ts';
import { charSchema, MAX_ID, sideSchema } from '../document/schemas.ts';
import type { Subject } from '../protocol/context.ts';
import { current } from '../protocol/durable.ts';
import { rulesOf } from '../protocol/settings.ts';
import type { DeleteData, InsertData, MarkData } from './mint.ts';
import { END, namesIn, START } from './names.ts';

type Replica = ActorState<Subject>;

/** The sides that a mark's start and end may take. The inner side keeps the anchor inside the span. */
const SIDES: Record<EditScope['sides'], { starts: readonly Side[]; ends: readonly Side[] }> = {
  all: { starts: ['before', 'after'], ends: ['after', 'before'] },
  inner: { starts: ['before'], ends: ['after'] },
};

const at = z.int().max(MAX_ID).optional();
const insertSchema = z.strictObject({ at, after: z.string(), char: charSchema.optional() });
const deleteSchema = z.strictObject({ at, target: z.string() });
const markSchema = z.strictObject({
  at,
  markType: z.string(),
  start: z.string(),
  startSide: sideSchema,
  end: z.string(),
  endSide: sideSchema,
});

const documentIn = ({ durable }: Subject): Document => current(durable).document;

const nameable = (context: Subject): readonly CharRecord[] => rulesOf(context.settings).nameable(documentIn(context));

/** The characters that an edit may name, in reading order. */
export const anchorNames = (context: Subject): string[] => nameable(context).map(namesIn(documentIn(context)).nameOf);

function indexOf(context: Subject, records: readonly CharRecord[], name: string): number {
  const id = namesIn(documentIn(context)).idOf(name);
  return records.findIndex((record) => record.id === id);
}

const isFresh = ({ durable }: Subject, time: number | undefined): boolean => time === undefined || time > durable.clock;

/** The ways to mark the characters from `start` to `last`. `next` is the one after them. */
type Marking = (markType: string, start: string, last: string, next: string) => MarkData[];

function onSides({ starts, ends }: (typeof SIDES)['all']): Marking {
  return (markType, start, end) =>
    starts.flatMap((startSide) => ends.map((endSide) => ({ markType, start, startSide, end, endSide })));
}

const asPeritext: Marking = (markType, start, last, next) => [
  grows(markType)
    ? { markType, start, startSide: 'before', end: next, endSide: 'before' }
    : { markType, start, startSide: 'before', end: last, endSide: 'after' },
];

function spans({ context }: Replica, marking: Marking): MarkData[] {
  const names = anchorNames(context);
  const options: MarkData[] = [];
  for (const markType of context.settings.markTypes) {
    for (const [first, start] of names.entries()) {
      for (let last = first; last < names.length; last++) {
        options.push(...marking(markType, start, names[last], names[last + 1] ?? END));
      }
    }
  }
  return options;
}

const endsWithText = ({ settings }: Subject, { end, endSide }: MarkData): boolean =>
  settings.spans === 'peritext' && end === END && endSide === 'before';

/** The present adds whose anchors are both among `records`. */
export function mirrors(context: Subject, records: readonly CharRecord[]): MarkData[] {
  const document = documentIn(context);
  const names = new Map(records.map((record) => [record.id, namesIn(document).nameOf(record)]));
  const edge = ({ id, side }: Boundary): string | undefined =>
    context.settings.spans === 'peritext' && id === ROOT && side === 'before' ? END : undefined;
  return document.marks.flatMap((mark) => {
    const [start, end] = [names.get(mark.start.id), names.get(mark.end.id) ?? edge(mark.end)];
    if (mark.action !== 'add' || start === undefined || end === undefined) return [];
    return { markType: mark.type, start, startSide: mark.start.side, end, endSide: mark.end.side };
  });
}

const insert: Choice<Replica, InsertData> = {
  budget: 'inserts',
  role: 'optional',
  options: ({ context }) => [START, ...anchorNames(context)].map((after) => ({ after })),
  allows: ({ context }, data) =>
    insertSchema.safeParse(data).success &&
    isFresh(context, data.at) &&
    (data.after === START || indexOf(context, nameable(context), data.after) >= 0),
};

const deletion: Choice<Replica, DeleteData> = {
  budget: 'deletes',
  role: 'optional',
  options: ({ context }) => anchorNames(context).map((target) => ({ target })),
  allows: ({ context }, data) =>
    deleteSchema.safeParse(data).success &&
    isFresh(context, data.at) &&
    indexOf(context, nameable(context), data.target) >= 0,
};

export interface EditScope {
  readonly inserts: number;
  readonly deletes: number;
  readonly marks: number;
  readonly unmarks: number;
  readonly sides: 'all' | 'inner';
  readonly spans: Spans;
}

export interface EditChoices {
  insert?: Choice<Replica, InsertData>;
  delete?: Choice<Replica, DeleteData>;
  mark?: Choice<Replica, MarkData>;
  unmark?: Choice<Replica, MarkData>;
  undo?: Choice<Replica, MarkData>;
}

/** With `deadAnchors`, a script may anchor a mark on a dead record whenever the next cut is sure to hear of it. */
export function editChoices(scope: EditScope, deadAnchors = false): EditChoices {
  const allows = ({ context }: Replica, data: MarkData): boolean => {
    if (!markSchema.safeParse(data).success || !context.settings.markTypes.includes(data.markType)) return false;
    const { reported, epoch, heard } = context.durable;
    const willBeReported = heard === null && reported === epoch;
    const records = deadAnchors && willBeReported ? recordsOf(documentIn(context)) : nameable(context);
    const start = indexOf(context, records, data.start);
    const isInOrder = start <= indexOf(context, records, data.end) || endsWithText(context, data);
    return isFresh(context, data.at) && start >= 0 && isInOrder;
  };
  const marking = scope.spans === 'peritext' ? asPeritext : onSides(SIDES[scope.sides]);
  const mark: Choice<Replica, MarkData> = {
    budget: 'marks',
    role: 'optional',
    options: (replica) => spans(replica, marking),
    allows,
  };
  const unmark = { ...mark, budget: 'unmarks' };
  const undo = { ...unmark, options: ({ context }: Replica) => mirrors(context, nameable(context)) };
  return {
    ...(scope.inserts > 0 && { insert }),
    ...(scope.deletes > 0 && { delete: deletion }),
    ...(scope.marks > 0 && { mark }),
    ...(scope.unmarks > 0 && { unmark }),
    ...(scope.unmarks > 0 && scope.marks > 0 && { undo }),
  };
}
