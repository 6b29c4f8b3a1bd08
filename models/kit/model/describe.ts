import type { StepRecord } from '../../../sim/index.ts';
import { listText } from '../common/words.ts';
import { isFenced } from '../membership/chart.ts';
import type { Application, Roster, RosterProposal, ToMember } from '../membership/messages.ts';
import type { MemberContext } from '../membership/moves.ts';
import type { Certificate, Stamp } from '../protocol/certification.ts';
import { type Durable, has } from '../protocol/durable.ts';
import type { Delta, Message, Op } from '../protocol/messages.ts';
import { dotName, includes, replicaName, type Vector } from '../protocol/vector.ts';
import type { Shapes } from '../replica/datatype.ts';
import { certificateIn, mintedIn, type Part, partOf } from './steps.ts';

/** What only the replicated type can put into words. All but `noun` go on from the replica's name. */
export interface Wording<T extends Shapes> {
  /** "B's insert of n". A certificate may hold only the op's stamp. */
  noun(record: StepRecord, op: Stamp & Partial<Op<T['edit']>>): string;
  edit(part: Part<T>, op: Op<T['edit']>): string;
  arrival(part: Part<T>, op: Op<T['edit']>, noun: string): string;
  /** What follows "A compacts at cut 1". */
  cut(part: Part<T>, certificate: Certificate<Op<T['edit']>>): string;
  restart?(part: Part<T>): string;
}

/** "ops up to A1 and B2" */
export function versionText(vector: Vector): string {
  const latest = vector.flatMap((seq, author) => (seq > 0 ? dotName({ author, seq }) : []));
  return latest.length > 0 ? `ops up to ${listText(latest)}` : 'no ops';
}

/** All that a replica has. Its vector stops at the first gap in each author's ops. */
export function holdingsText({ vector, log }: Pick<Durable, 'vector' | 'log'>): string {
  const beyond = listText(log.filter((op) => !includes(vector, op)).map(dotName));
  if (beyond === '') return versionText(vector);
  return `${vector.some((seq) => seq > 0) ? `${versionText(vector)}, and` : 'only'} ${beyond}, after a gap`;
}

function changeText(from: Roster, to: Roster): string {
  const moved = (member: boolean): string[] =>
    to.flatMap((seat, slot) => (seat.member === member && from[slot].member !== member ? replicaName(slot) : []));
  const [out, into] = [moved(false), moved(true)];
  return `${out.length > 0 ? ` without ${listText(out)}` : ''}${into.length > 0 ? ` to admit ${listText(into)}` : ''}`;
}

class Teller<T extends Shapes> {
  private readonly record: StepRecord;
  private readonly words: Wording<T>;

  constructor(record: StepRecord, words: Wording<T>) {
    this.record = record;
    this.words = words;
  }

  tell(): string | undefined {
    const { step, event, before } = this.record;
    const part = partOf<T>(this.record);
    if (!event) return undefined;
    if (part) {
      const text = this.ofReplica(part);
      return text && `${part.replica} ${text}`;
    }
    const certifier = before.actor(step.actor).context;
    const changed = certifier !== this.record.after.actor(step.actor).context;
    const message = event as Message | Application;
    const from =
      message.type === 'report' ? message.replica : message.type === 'application' && replicaName(message.slot);
    const deeds = [
      ...(from ? [`${changed ? 'receives' : 'ignores'} ${from}'s ${message.type}`] : []),
      ...(step.do === 'evict' || step.do === 'fence' ? [`gives up on ${listText(certifier.waitingFor)}`] : []),
      ...(step.do === 'crash' ? ['crashes', 'restarts'] : []),
      ...this.decisions(),
    ];
    return deeds.length > 0
      ? `The certifier ${step.do === 'crash' ? listText(deeds) : deeds.join(' and ')}`
      : undefined;
  }

  private nouns(ops: readonly Stamp[]): string {
    const named = ops.length > 5 ? ops.slice(0, 3) : ops;
    const rest = named === ops ? [] : [`${ops.length - named.length} more ops`];
    return listText([...named.map((op) => this.words.noun(this.record, op)), ...rest]);
  }

  private decisions(): string[] {
    const { sent, step, after } = this.record;
    const first = (type: string) => sent.find(({ message }) => message.type === type)?.message;
    if (step.do === 'send') return [`sends the certificate of cut ${sent[0].message.epoch} to ${sent[0].to}`];
    // A certifier that may crash writes its certificate down, and sends it in steps of their own.
    const hadNone = !this.record.before.actor(step.actor).context.certificate;
    const certificate: Certificate | undefined =
      first('certificate') ?? (hadNone ? after.actor(step.actor).context.certificate : undefined);
    const proposal = first('proposal') as RosterProposal | undefined;
    const declaring = certificate?.declared.length ? `, declaring ${this.nouns(certificate.declared)}` : '';
    const change = proposal?.changes ? changeText(after.actor(step.actor).context.certified, proposal.roster) : '';
    return [
      ...(certificate ? [`certifies cut ${certificate.epoch}${declaring}`] : []),
      ...(proposal ? [`proposes cut ${proposal.epoch}${step.do === 'crash' ? ' again' : change}`] : []),
    ];
  }

  private ofReplica(part: Part<T>): string | undefined {
    const { event, before, after } = part;
    const certificate = certificateIn(part);
    if (certificate) {
      const caughtUp = certificate.declared.filter((op) => !has(before.durable, op) && has(after.durable, op));
      const taking = caughtUp.length > 0 ? `takes ${this.nouns(caughtUp)} from the certificate, and ` : '';
      return `${taking}compacts${certificate.epoch ? ` at cut ${certificate.epoch}` : ''}${this.words.cut(part, certificate)}`;
    }
    if (this.record.carried) return this.ofMessage(part, event as Message | ToMember);
    const own: Record<string, string | undefined> = {
      announce: 'sends a heartbeat',
      crash: 'crashes, and loses what was on its way to it',
      restart: this.words.restart?.(part) ?? 'restarts',
      silence: 'falls silent for good',
      leave: 'goes away',
      return: this.record.sent.length > 0 ? 'returns, and sends what it did while away' : 'returns',
      join: 'applies to join',
      pull: `tells ${event?.from} what it has`,
    };
    const op = mintedIn<T>(this.record);
    return op ? this.words.edit(part, op) : own[this.record.step.do];
  }

  private ofMessage(part: Part<T>, message: Message | ToMember): string {
    // Only a member is sent what needs the wider context.
    const [before, after] = [part.before, part.after] as unknown as MemberContext[];
    if (message.type === 'op') {
      const noun = this.nouns([message.op]);
      return isFenced(before, message)
        ? `refuses ${noun}, which is fenced off`
        : this.words.arrival(part, message.op, noun);
    }
    if (message.type === 'heartbeat') return `receives ${replicaName(message.author)}'s heartbeat`;
    if (message.type === 'notice') {
      const noun = this.nouns([{ ...message, past: [] }]);
      return `hears of ${noun}, ${has(before.durable, message) ? 'which it has' : `and tells ${replicaName(message.author)} what it has`}`;
    }
    if (message.type === 'summary' || message.type === 'delta') {
      const { ops }: Delta = message.type === 'delta' ? message : (this.record.sent[0].message as Delta);
      const delta = `delta, for ${ops.length > 0 ? this.nouns(ops) : 'no new op'}`;
      const peer = replicaName(message.author);
      return message.type === 'summary' ? `answers ${peer} with a ${delta}` : `merges ${peer}'s ${delta}`;
    }
    if (message.type === 'dismissal' && this.record.sent.length > 0) {
      const handing = after.handedBack.length > 0 ? `, hands ${this.nouns(after.handedBack)} back to its user,` : '';
      return `learns that it is fenced off${handing} and applies to rejoin`;
    }
    if (!('epoch' in message)) return 'ignores a stale dismissal';
    if (before === after) {
      return `ignores a ${message.type === 'proposal' ? 'stale' : 'second'} ${message.type} of cut ${message.epoch}`;
    }
    if (message.type === 'welcome') return `is let in, and has ${holdingsText(after.durable)}`;
    const snapshot = this.record.sent[0]?.message.snapshot ? ', and sends a snapshot' : '';
    return `reports for cut ${message.epoch} that it has ${holdingsText(before.durable)}${snapshot}`;
  }
}

export function describeReplicas<T extends Shapes>(record: StepRecord, words: Wording<T>): string | undefined {
  const text = new Teller(record, words).tell();
  return text && record.step.do === 'duplicate' ? `${text} (the network keeps a copy)` : text;
}
