import type { Effect } from '../model/effects.ts';
import { unknownName } from '../model/errors.ts';
import type { Call, Message, Signal } from '../model/model.ts';
import type { Network } from '../model/network.ts';
import type { AnyEvent } from '../model/state.ts';
import { inboxOf, slotOfActor } from './slots.ts';
import type { Values } from './values.ts';

/** How many messages each actor is known to have sent to each other: sender, then destination. */
export type Matrix = Readonly<Record<string, Readonly<Record<string, number>>>>;

export interface Envelope {
  readonly from: string;
  readonly message: AnyEvent;
  /** Causal order only: the sender's matrix, this message included. */
  readonly past?: Matrix;
}

/** What the kernel reads of an inbox's context. */
export interface Mail {
  readonly self: string;
  readonly queue: readonly { readonly envelope: Envelope; readonly lost: boolean }[];
  /** The senders whose link to this actor is partitioned. */
  readonly down: readonly string[];
}

export type InboxEffect =
  { type: 'weft.deliver'; message: AnyEvent } | { type: 'weft.forward'; to: string; envelope: Envelope };

/** An event for an inbox, which always takes it. */
const TO_INBOX = 0;
export const DELIVER = 1;
export const CALL = 2;
export const REPLY = 3;
export const SIGNAL = 4;
export const LOSE_INBOX = 5;

/** An effect, resolved to the slot and the event id that the step function needs. */
export interface Output {
  readonly op: number;
  readonly slot: number;
  readonly event: number;
  /** For a call, the caller's slot. */
  readonly source: number;
  readonly signal: Signal | undefined;
  readonly sent: Message | undefined;
  readonly call: Call | undefined;
}

/** Numbers each distinct list of effects. List 0 is empty. */
export class Outputs {
  readonly lists: (readonly Output[])[] = [[]];
  /** The slots of the actors that anyone has tried to call. */
  readonly called: Set<number> = new Set();
  private readonly known: Map<unknown, number> = new Map();
  private readonly ids: readonly string[];
  private readonly network: Network;
  private readonly values: Values;

  constructor(ids: readonly string[], network: Network, values: Values) {
    this.ids = ids;
    this.network = network;
    this.values = values;
  }

  route(actor: number, effects: readonly AnyEvent[]): number {
    const key = this.values.intern([actor, ...effects] as const, `An event that ${this.ids[actor]} emits`);
    let list = this.known.get(key);
    if (list === undefined) {
      const [, ...interned] = key;
      list = this.lists.push(interned.flatMap((effect) => this.resolve(actor, effect as Effect | InboxEffect))) - 1;
      this.known.set(key, list);
    }
    return list;
  }

  private slotOf(id: string): number {
    if (!this.ids.includes(id)) throw new Error(unknownName('actor', String(id), this.ids));
    return slotOfActor(this.ids.indexOf(id));
  }

  private output(op: number, slot: number, event: AnyEvent | undefined, rest: Partial<Output> = {}): Output {
    const id = event ? this.values.idOf(this.values.intern(event, 'An event')) : 0;
    return { op, slot, event: id, source: rest.source ?? slot, signal: rest.signal, sent: rest.sent, call: rest.call };
  }

  private forward(to: string, envelope: Envelope): Output {
    const sent = { from: envelope.from, to, message: envelope.message };
    return this.output(TO_INBOX, inboxOf(this.slotOf(to)), { type: 'accept', envelope }, { sent });
  }

  private resolve(actor: number, effect: Effect | InboxEffect): Output[] {
    const from = this.ids[actor];
    const own = slotOfActor(actor);
    switch (effect.type) {
      case 'weft.send': {
        const { to } = effect;
        const message = checked(effect.message);
        if (this.network.order !== 'causal') return to.map((id) => this.forward(id, { from, message }));
        return [this.output(TO_INBOX, inboxOf(own), { type: 'post', to, message })];
      }
      case 'weft.forward':
        return [this.forward(effect.to, effect.envelope)];
      case 'weft.deliver':
        return [this.output(DELIVER, own, effect.message)];
      case 'weft.call': {
        const { to, event } = effect;
        this.called.add(this.slotOf(to));
        return [this.output(CALL, this.slotOf(to), checked(event), { source: own, call: { from, to, event } })];
      }
      case 'weft.reply':
        return [this.output(REPLY, own, checked(effect.event))];
      case 'weft.loseInbox':
        return [this.output(LOSE_INBOX, inboxOf(own), { type: 'loseAll' })];
      case 'weft.signal':
        return [
          this.output(SIGNAL, own, undefined, { signal: { name: effect.name, actor: from, value: effect.value } }),
        ];
      default: {
        const name = checked(effect as AnyEvent).type;
        return [this.output(SIGNAL, own, undefined, { signal: { name, actor: from, value: 1 } })];
      }
    }
  }
}

function checked(event: AnyEvent): AnyEvent {
  if (typeof event?.type === 'string') return event;
  throw new Error(`${JSON.stringify(event)} is not an event: it needs a string "type".`);
}
