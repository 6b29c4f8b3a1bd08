import type { StepRecord } from '../../sim/index.ts';
import type { Certificate } from '../kit/protocol/certification.ts';
import { dotName, replicaName } from '../kit/protocol/vector.ts';
import { type Document, type Edit, type Mark, ROOT } from './document/document.ts';
import { charText, editText, listText, opNoun } from './document/wording.ts';
import { fullName } from './editing/names.ts';
import type { Message, Op } from './protocol/messages.ts';
import { replicaMachine } from './replica/machine.ts';
import { type AppliedCut, type Arrival, arrivalIn, cutIn, mintedIn } from './replica/steps.ts';

/** Glyphs are looked up in the author's twin, which has every character that the op names. */
function nounOf({ after }: StepRecord, op: Op): string {
  return opNoun(after.all(replicaMachine)[op.author].context.ghost.twin, op);
}

function rewrites(twin: Document, from: Mark | undefined, to: Mark): string[] {
  return (['start', 'end'] as const).flatMap((edge) => {
    const { id } = to[edge];
    if (!from || from[edge].id === id) return [];
    const target = id === ROOT ? 'the edge of the text' : charText(twin, id);
    return `moves the ${edge} of ${to.type} from ${charText(twin, from[edge].id)} to ${target}`;
  });
}

/** ": drops d and moves the end of bold from d to L" */
export function compactionText({ before, uncompacted, compaction }: AppliedCut): string {
  const { twin } = before.ghost;
  const { document, droppedPairs, droppedRecords } = compaction;
  const chars = (ids: readonly number[]): string => listText(ids.map((id) => charText(twin, id)));
  const original = (mark: Mark): Mark | undefined => uncompacted.marks.find(({ id }) => id === mark.id);
  const effects = [
    ...droppedPairs.map(({ add }) => `drops a ${add.type} mark with its removal`),
    ...document.marks.flatMap((mark) => rewrites(twin, original(mark), mark)),
    ...(droppedRecords.length > 0 ? [`drops ${chars(droppedRecords)}`] : []),
    ...(document.deleted.length > 0 ? [`keeps the dead ${chars(document.deleted)}`] : []),
  ];
  return effects.length > 0 ? `: ${effects.join('; ')}` : '';
}

function arrivalText(record: StepRecord, { replica, op, straggler, repeated, ignored }: Arrival): string {
  const received = `${replica} receives ${nounOf(record, op)}`;
  if (repeated) return `${received} again, and ${ignored ? 'ignores it' : 'takes it for new'}`;
  return straggler ? `${received}, a straggler` : received;
}

function certifiedText(record: StepRecord): string | undefined {
  const sent = record.sent.find(({ message }) => message.type === 'certificate');
  if (!sent) return undefined;
  const { epoch, declared } = sent.message as Certificate<Op>;
  const declaring = declared.length > 0 ? `, declaring ${listText(declared.map((op) => nounOf(record, op)))}` : '';
  return `certifies cut ${epoch}${declaring}`;
}

function messageText(record: StepRecord, message: Message): string | undefined {
  const { actor } = record.step;
  const changed = record.before.actor(actor).context !== record.after.actor(actor).context;
  switch (message.type) {
    case 'heartbeat':
      return `${actor} receives ${replicaName(message.author)}'s heartbeat`;
    case 'certificate':
      return `${actor} ignores a second certificate of cut ${message.epoch}`;
    case 'report': {
      const certified = certifiedText(record);
      const handled = `The certifier ${changed ? 'receives' : 'ignores'} ${message.replica}'s report`;
      return certified ? `${handled} and ${certified}` : handled;
    }
    case 'proposal': {
      if (!changed) return `${actor} ignores a stale proposal of cut ${message.epoch}`;
      const { durable } = record.before.actor(actor).context as Pick<AppliedCut, 'durable'>;
      const seen = durable.vector.flatMap((seq, author) => (seq > 0 ? dotName({ author, seq }) : []));
      return `${actor} reports for cut ${message.epoch} that it has ${seen.length ? `ops up to ${listText(seen)}` : 'no ops'}`;
    }
    default:
      return undefined;
  }
}

function stepText(record: StepRecord): string | undefined {
  const { step, before, after } = record;
  switch (step.do) {
    case 'deliver':
    case 'duplicate': {
      const arrival = arrivalIn(record);
      return arrival ? arrivalText(record, arrival) : record.event && messageText(record, record.event as Message);
    }
    case 'propose':
      return `The certifier proposes cut ${after.actor(step.actor).context.epoch}`;
    case 'evict':
      return `The certifier gives up on ${listText(before.actor(step.actor).context.waitingFor)} and ${certifiedText(record)}`;
    case 'announce':
      return `${step.actor} sends a heartbeat`;
    case 'crash':
      return `${step.actor} crashes, and loses what was on its way to it`;
    case 'restart':
      return `${step.actor} restarts`;
    case 'silence':
      return `${step.actor} falls silent for good`;
    default: {
      const op = mintedIn(record);
      return op && `${step.actor} ${editText(after.actor(step.actor).context.ghost.twin, op.edit)}`;
    }
  }
}

export function describeStep(record: StepRecord): string | undefined {
  const cut = cutIn(record);
  const at = cut?.certificate.epoch ? ` at cut ${cut.certificate.epoch}` : '';
  const text = cut ? `${cut.replica} compacts${at}${compactionText(cut)}` : stepText(record);
  return text && record.step.do === 'duplicate' ? `${text} (the network keeps a copy)` : text;
}

const namesOfEdit = (edit: Edit | undefined): string[] => (edit?.op === 'insert' ? [edit.char, fullName(edit)] : []);

/** The names by which later steps may refer to the character that this step inserted. */
export const namesMinted = (record: StepRecord): string[] => namesOfEdit(mintedIn(record)?.edit);
