import type { StepRecord } from '../../sim/index.ts';
import { dotName, includes, replicaName, type Vector } from '../kit/protocol/vector.ts';
import { listText, visible } from '../marks/document/wording.ts';
import type { ReplicaContext } from './context.ts';
import type { EditEvent } from './edits.ts';
import type { Message, Op } from './messages.ts';
import { textOf } from './reads.ts';

const quoted = (chars: Iterable<string>): string => `"${Array.from(chars, visible).join('')}"`;

function editText({ document }: ReplicaContext, event: EditEvent): string {
  const chars = [...textOf(document.read)];
  if (event.type === 'insert') {
    const place = event.at === 0 ? 'at the start' : `after ${quoted(chars[event.at - 1])}`;
    return `inserts ${quoted(event.text)} ${place}`;
  }
  const range = quoted(chars.slice(event.from, event.to));
  if (event.type === 'delete') return `deletes ${range}`;
  return event.type === 'mark' ? `adds ${event.mark} to ${range}` : `removes ${event.mark} from ${range}`;
}

function versionText(vector: Vector): string {
  const latest = vector.flatMap((seq, author) => (seq > 0 ? dotName({ author, seq }) : []));
  return latest.length > 0 ? `the updates up to ${listText(latest)}` : 'the starting text';
}

function importText(before: ReplicaContext, after: ReplicaContext, op: Op): string {
  const again = includes(before.vector, op) ? ' again' : '';
  const update = `${replicaName(op.author)}'s ${op.kind} (${dotName(op)})${again}`;
  if (after.document.failure !== null) return `fails to import ${update}`;
  const { slot } = after.settings;
  return `imports ${update}${after.vector[slot] > before.vector[slot] ? ', and the library sends a cleanup' : ''}`;
}

function replicaText(before: ReplicaContext, after: ReplicaContext, message: Message): string {
  if (message.type === 'op') return importText(before, after, message.op);
  if (before === after) return `ignores a second ${message.type} of cut ${message.epoch}`;
  if (message.type !== 'certificate')
    return `reports for cut ${message.epoch} that it has ${versionText(after.vector)}`;
  const awaited = message.declared.filter((op) => !includes(after.vector, op)).map(dotName);
  return `compacts ${versionText(after.settled)}${awaited.length > 0 ? `, with ${listText(awaited)} still in flight` : ''}`;
}

function certifierText({ sent }: StepRecord, replica: string): string {
  const certificate = sent.at(0)?.message as Message | undefined;
  const received = `The certifier receives ${replica}'s report`;
  if (certificate?.type !== 'certificate') return received;
  const declaring = certificate.declared.length > 0 ? `, declaring ${listText(certificate.declared.map(dotName))}` : '';
  return `${received} and certifies ${versionText(certificate.cut)}${declaring}`;
}

export function describeStep(record: StepRecord): string | undefined {
  const { step, event, carried } = record;
  if (!event) return undefined;
  const [before, after] = [record.before, record.after].map(
    (state) => state.actor(step.actor).context as ReplicaContext,
  );
  if (carried) {
    const message = event as Message;
    const text =
      message.type === 'report'
        ? certifierText(record, message.replica)
        : `${step.actor} ${replicaText(before, after, message)}`;
    return step.do === 'duplicate' ? `${text} (the network keeps a copy)` : text;
  }
  if (step.do === 'propose') return `The certifier proposes cut ${after.epoch}`;
  if (step.do === 'crash') return `${step.actor} crashes, and loses what was on its way to it`;
  if (step.do === 'restart') return `${step.actor} restarts`;
  return `${step.actor} ${editText(before, event as EditEvent)}`;
}
