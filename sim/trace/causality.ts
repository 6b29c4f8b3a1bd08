import type { Fate, Journey } from '../kernel/trace.ts';
import type { Message, StepRecord } from '../model/model.ts';
import { isDuplicating, type Network } from '../model/network.ts';
import type { InFlight, SystemState } from '../model/state.ts';
import { Mailboxes, notableCalls } from './mailboxes.ts';
import { labelOf } from './words/sentences.ts';

const FATES: Record<string, Fate> = {
  deliver: 'delivered',
  duplicate: 'duplicated',
  drop: 'dropped',
  resend: 'resent',
};

// Messages are interned, so equal ones are identical.
function same(a: Message, b: Message): boolean {
  return a.from === b.from && a.to === b.to && a.message === b.message;
}

function isLost({ fates }: Journey): boolean {
  return fates.at(-1)?.fate === 'dropped';
}

/** Follows each message of a trace from its sending on, and finds each step's direct causes. */
export class Causality {
  readonly journeys: Journey[] = [];
  private open: Journey[] = [];
  private readonly lastActed: Map<string, number> = new Map();
  private readonly network: Network;
  private readonly mailboxes: Mailboxes;

  constructor(network: Network, initial: SystemState) {
    this.network = network;
    this.mailboxes = new Mailboxes(this.journeys, initial);
    for (const message of initial.inFlight()) this.begin(message, 0);
  }

  add(record: StepRecord, at: number): { actors: string[]; causes: number[] } {
    const resender = record.step.do === 'resend' ? record.carried?.from : undefined;
    const actors = [...new Set([resender ?? record.step.actor, ...notableCalls(record).map(({ to }) => to)])];
    // A step of the network alone is no event in the life of its destination.
    const involved = record.event || resender ? actors : [];
    const causes = new Set(involved.map((actor) => this.lastActed.get(actor) ?? 0));
    for (const actor of involved) this.lastActed.set(actor, at);
    causes.add(this.mailboxes.add(record, at));

    const { carried } = record;
    const fate = FATES[record.step.do];
    const journey = carried && this.journeyOf(carried, fate);
    if (journey) {
      causes.add(journey.sentAt);
      const last = journey.fates.at(-1);
      if (last?.fate === 'dropped' || last?.fate === 'resent') causes.add(last.at);
      journey.fates.push({ at, fate });
      const ends = fate === 'dropped' ? !this.network.resend : fate === 'delivered' && !isDuplicating(this.network);
      if (ends) this.open.splice(this.open.indexOf(journey), 1);
    }
    if (record.lostInboxes.length > 0) this.loseAll(record.lostInboxes, at);
    for (const message of record.sent) this.begin(message, at);
    return { actors, causes: [...causes].filter((cause) => cause > 0).sort((a, b) => a - b) };
  }

  /** On an ordered link, a duplicate of any but the next message is a late copy of one that has been delivered. */
  private journeyOf(carried: Message, fate: Fate): Journey | undefined {
    const open = this.open.find((one) => same(one, carried) && isLost(one) === (fate === 'resent'));
    if (fate !== 'duplicated' || this.network.order === 'unordered') return open;
    const next = this.open.find(({ from, to }) => from === carried.from && to === carried.to);
    if (open && open === next) return open;
    return this.journeys.findLast((one) => same(one, carried) && one.fates.some(({ fate }) => fate === 'delivered'));
  }

  private begin({ from, to, message }: Message | InFlight, sentAt: number): void {
    const journey = { from, to, message, label: labelOf(this.network, message), sentAt, fates: [] };
    this.journeys.push(journey);
    this.open.push(journey);
  }

  private loseAll(actors: readonly string[], at: number): void {
    for (const journey of this.open) {
      if (actors.includes(journey.to) && !isLost(journey)) journey.fates.push({ at, fate: 'dropped' });
    }
    if (!this.network.resend) this.open = this.open.filter(({ to }) => !actors.includes(to));
  }
}
