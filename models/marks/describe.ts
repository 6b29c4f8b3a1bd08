import type { StepRecord } from '../../sim/index.ts';
import { listText } from '../kit/common/words.ts';
import { describeReplicas, type Wording } from '../kit/model/describe.ts';
import { mintedIn } from '../kit/model/steps.ts';
import { replicasIn } from '../kit/replica/datatype.ts';
import { type Document, type Edit, type Mark, ROOT } from './document/document.ts';
import { charText, editText, opNoun } from './document/wording.ts';
import { fullName } from './editing/names.ts';
import type { Op } from './protocol/messages.ts';
import type { Marks } from './replica/datatype.ts';
import { type AppliedCut, appliedCut, arrivalOf } from './replica/steps.ts';

/** Past so many marks, like clauses only hide the rest of the sentence. */
const LISTED_REWRITES = 3;

function rewrites(twin: Document, from: Mark | undefined, to: Mark): string[] {
  if (!from) return [`adds a ${to.type} mark`];
  const moves = (['start', 'end'] as const).flatMap((edge) => {
    const turns = from[edge].side !== to[edge].side;
    const place = ({ [edge]: { id, side } }: Mark): string =>
      id === ROOT ? 'the edge of the text' : `${turns ? `${side} ` : ''}${charText(twin, id)}`;
    return turns || from[edge].id !== to[edge].id
      ? `moves the ${edge} of ${to.type} from ${place(from)} to ${place(to)}`
      : [];
  });
  return from.type === to.type && from.action === to.action
    ? moves
    : [...moves, `makes a ${from.type} mark ${to.action} ${to.type}`];
}

/** ": moves the end of bold from d to L; drops d" */
export function compactionText({ before, uncompacted, compaction }: AppliedCut): string {
  const { twin } = before.ghost;
  const { document, droppedPairs, droppedRecords } = compaction;
  const chars = (ids: readonly number[]): string => listText(ids.map((id) => charText(twin, id)));
  const original = (mark: Mark): Mark | undefined => uncompacted.marks.find(({ id }) => id === mark.id);
  const accounted = [...document.marks, ...droppedPairs.flatMap(({ add, remove }) => [add, remove])].map(
    ({ id }) => id,
  );
  const rewritten = document.marks
    .map((mark) => rewrites(twin, original(mark), mark))
    .filter(({ length }) => length > 0);
  const [first = [], ...others] = rewritten;
  const effects = [
    ...droppedPairs.map(({ add }) => `drops a ${add.type} mark with its removal`),
    ...uncompacted.marks
      .filter(({ id }) => !accounted.includes(id))
      .map(({ action, type }) => `drops a ${action === 'add' ? `${type} mark` : `removal of ${type}`}`),
    ...(rewritten.length > LISTED_REWRITES ? [...first, `rewrites ${others.length} more marks`] : rewritten.flat()),
    ...(droppedRecords.length > 0 ? [`drops ${chars(droppedRecords)}`] : []),
    ...(document.deleted.length > 0 ? [`keeps the dead ${chars(document.deleted)}`] : []),
  ];
  return effects.length > 0 ? `: ${effects.join('; ')}` : '';
}

const words: Wording<Marks> = {
  // Glyphs are looked up in the author's twin, which has every character that the op names.
  noun: ({ after }, op: Op) => opNoun(replicasIn<Marks>(after)[op.author].context.ghost.twin, op),
  edit: ({ after }, { edit }) => editText(after.ghost.twin, edit),
  arrival(part, op, noun) {
    const { repeated, ignored, straggler } = arrivalOf(part, op);
    if (repeated) return `receives ${noun} again, and ${ignored ? 'ignores it' : 'takes it for new'}`;
    return `receives ${noun}${straggler ? ', a straggler' : ''}`;
  },
  cut: (part, certificate) => compactionText(appliedCut(part, certificate)),
};

export const describeStep = (record: StepRecord): string | undefined => describeReplicas(record, words);

const namesOfEdit = (edit: Edit | undefined): string[] => (edit?.op === 'insert' ? [edit.char, fullName(edit)] : []);

/** The names by which later steps may refer to the character that this step inserted. */
export const namesMinted = (record: StepRecord): string[] => namesOfEdit(mintedIn<Marks>(record)?.edit);
