import type { Effect } from '../model/effects.ts';
import { blameModel, unknownName } from '../model/errors.ts';
import type { Call, Message, Signal } from '../model/model.ts';
import type { Network } from '../model/network.ts';
import type { AnyEvent } from '../model/state.ts';
import type { Events } from './events.ts';
import type { Representation, Representations } from './representations.ts';
import { actorAt, inboxOf, slotOfActor } from './slots.ts';
import type { Activity, SurveyEffect } from './survey.ts';
import type { Values } from './values.ts';

/** How many messages each actor is known to have sent to each other: sender, then destination. */
export type Matrix = Readonly<Record<string, Readonly<Record<string, number>>>>;

export interface Letter {
  readonly message: AnyEvent;
  /** Absent where representations are merged. */
  readonly representation?: Representation;
}

export interface Envelope extends Letter {
  readonly from: string;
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

/** Says that fairness constraints have ended unserved, although others of the same names may begin in this step. */
export interface Release {
  type: 'weft.release';
  constraints: readonly string[];
}

export type InboxEffect =
  | Release
  | { type: 'weft.deliver'; envelope: Envelope }
  | { type: 'weft.forward'; to: string; envelope: Envelope }
  /** Without `to`, it goes to the caller. */
  | { type: 'weft.past'; to?: string; past: Matrix };

/** An event for an inbox, or an announcement. It never blocks the step. */
const TELL = 0;
export const DELIVER = 1;
export const CALL = 2;
export const REPLY = 3;
export const SIGNAL = 4;
export const LOSE_INBOX = 5;
export const TO_CALLERS_INBOX = 6;
export const RELEASE = 7;
export const SURVEY = 8;
/** The step goes on in one of several branches. */
export const FORK = 9;
/** Puts a local state, given in place of an event, in a slot. */
export const PLACE = 10;

/** One way in which a reaction can go. `label` tells it from the others, if there are any. */
export interface Branch {
  readonly next: number;
  readonly outputs: number;
  readonly label?: unknown;
}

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
  readonly constraints: readonly string[] | undefined;
  readonly branches: readonly Branch[] | undefined;
}

/** How symmetry exchanges slots, local states and values. */
export interface Renaming {
  slot(slot: number): number;
  local(slot: number, local: number): number;
  value<TValue>(value: TValue): TValue;
}

type Routed = (Effect | InboxEffect | SurveyEffect) & { representation?: Representation };

function output(op: number, slot: number, event: number, rest: Partial<Output> = {}): Output {
  const { source = slot, signal, sent, call, constraints, branches } = rest;
  return { op, slot, event, source, signal, sent, call, constraints, branches };
}

function checked(event: AnyEvent): AnyEvent {
  if (typeof event?.type === 'string') return event;
  throw new Error(`${JSON.stringify(event)} is not an event: it needs a string "type".`);
}

/** The effects that carry an event, and the field that holds it. */
const CARRIED = new Map([
  ['weft.send', 'message'],
  ['weft.call', 'event'],
  ['weft.reply', 'event'],
]);

/** What the parts of one System share. */
export interface Tables {
  readonly values: Values;
  readonly representations: Representations;
  readonly events: Events;
  /** Whether equal values count as one, whatever their representations. Only a search that audits this may ask for it. */
  readonly mergesRepresentations: boolean;
}

/** Numbers each distinct list of effects. List 0 is empty. */
export class Outputs {
  readonly lists: (readonly Output[])[] = [[]];
  /** The slots of the actors that anyone has tried to call. */
  readonly called: Set<number> = new Set();
  /** The slots of the actors that hear announcements. */
  readonly listeners: number[] = [];
  private readonly surveys: Map<string, number> = new Map();
  private readonly known: Map<unknown, number> = new Map();
  private readonly ids: readonly string[];
  private readonly causal: boolean;
  private readonly values: Values;
  private readonly events: Events;
  private readonly representations: Representations;
  private readonly mergesRepresentations: boolean;

  constructor(
    ids: readonly string[],
    network: Network,
    { values, events, representations, mergesRepresentations }: Tables,
  ) {
    this.ids = ids;
    this.causal = network.order === 'causal';
    this.values = values;
    this.events = events;
    this.representations = representations;
    this.mergesRepresentations = mergesRepresentations;
  }

  /** `hasRepresentations` is false for the effects of an actor by value. */
  route(slot: number, effects: readonly AnyEvent[], where: () => string, hasRepresentations: boolean): number {
    const { representations } = this;
    const actor = actorAt(slot);
    const what = (): string => `An event that ${this.ids[actor]} emits`;
    const since = representations.met;
    try {
      const interned = effects.map((effect) => {
        const field = hasRepresentations && CARRIED.get(effect.type);
        if (!field) return this.values.intern(effect, what);
        const carried = representations.know(checked(effect[field]), what);
        const representation = representations.ofSent(carried, since);
        this.events.noteSent(carried.value as AnyEvent, representation);
        return this.values.intern(
          { ...effect, [field]: carried.value, ...(!this.mergesRepresentations && { representation }) },
          what,
        );
      });
      const key = this.values.compose(undefined, [actor, ...interned]);
      return this.listFor(key, () => interned.flatMap((effect) => this.resolve(actor, effect as Routed)));
    } catch (error) {
      throw blameModel(where(), error);
    }
  }

  fork(slot: number, branches: readonly Branch[]): number {
    return this.listFor(this.values.intern({ slot, branches }, 'A draw'), () => [output(FORK, slot, 0, { branches })]);
  }

  /** The event that answers a survey. */
  surveyed(event: number, activity: Activity): number {
    const key = `${event} ${activity.flags} ${activity.due}`;
    const answer = this.surveys.get(key) ?? this.events.idOf({ ...this.events.at(event)[0], activity });
    this.surveys.set(key, answer);
    return answer;
  }

  /** Every slot takes its local state, and only then are the outputs of each carried out. */
  starting(starts: readonly Branch[]): number {
    const placed = starts.map(({ next }, slot) => output(PLACE, slot, next));
    return this.lists.push([...placed, ...starts.flatMap(({ outputs }) => this.lists[outputs])]) - 1;
  }

  /** The same text for two lists that do the same, but for representations and explanations. */
  spell(list: number, renaming?: Renaming): string {
    const outputs = this.lists[list].filter(({ op }) => op !== RELEASE);
    const parts = outputs.map(({ op, slot, event, signal, branches }) => {
      const forks = branches?.map(({ next, outputs }) => [
        renaming?.local(slot, next) ?? next,
        this.spell(outputs, renaming),
      ]);
      const what = forks ?? signal?.name ?? this.withoutRepresentation(event, renaming);
      return { slot: renaming?.slot(slot) ?? slot, what: [op, what] };
    });
    // Sends to different inboxes commute; calls do not.
    if (!outputs.some(({ op }) => op === CALL || op === REPLY)) parts.sort((a, b) => a.slot - b.slot);
    return JSON.stringify(parts);
  }

  private withoutRepresentation(id: number, renaming: Renaming | undefined): number {
    const [{ representation: _, envelope, ...fields }] = this.events.at(id);
    const event = { ...fields, envelope: envelope && { ...envelope, representation: undefined } } as AnyEvent;
    return this.events.idOf(renaming?.value(event) ?? event);
  }

  private listFor(key: unknown, make: () => Output[]): number {
    let list = this.known.get(key);
    if (list === undefined) {
      list = this.lists.push(make()) - 1;
      this.known.set(key, list);
    }
    return list;
  }

  private slotOf(id: string): number {
    if (!this.ids.includes(id)) throw new Error(unknownName('actor', String(id), this.ids));
    return slotOfActor(this.ids.indexOf(id));
  }

  /** Where representations are merged, the first in which it was sent stands for all. */
  private arriving(event: AnyEvent, representation: Representation | undefined): number {
    return representation || !this.mergesRepresentations
      ? this.events.idOf(checked(event), representation)
      : this.events.representationsOf(checked(event))[0];
  }

  private toInbox(slot: number, event: AnyEvent, rest?: Partial<Output>): Output {
    return output(TELL, inboxOf(slot), this.events.idOf(event), rest);
  }

  private forward(to: string, envelope: Envelope): Output {
    const sent = { from: envelope.from, to, message: envelope.message };
    return this.toInbox(this.slotOf(to), { type: 'accept', envelope }, { sent });
  }

  private resolve(actor: number, effect: Routed): Output[] {
    const from = this.ids[actor];
    const own = slotOfActor(actor);
    const { representation } = effect;
    switch (effect.type) {
      case 'weft.send': {
        const letter = { message: checked(effect.message), ...(representation && { representation }) };
        if (!this.causal) return effect.to.map((id) => this.forward(id, { from, ...letter }));
        // Counts and not a list, whose order a renaming would change.
        const to: Record<string, number> = {};
        for (const id of effect.to) to[this.ids[actorAt(this.slotOf(id))]] = (to[id] ?? 0) + 1;
        return [this.toInbox(own, { type: 'post', to, ...letter })];
      }
      case 'weft.forward':
        return [this.forward(effect.to, effect.envelope)];
      case 'weft.deliver':
        return [output(DELIVER, own, this.arriving(effect.envelope.message, effect.envelope.representation))];
      case 'weft.call': {
        const { to, event } = effect;
        this.called.add(this.slotOf(to));
        const call = output(CALL, this.slotOf(to), this.arriving(event, representation), {
          source: own,
          call: { from, to, event },
        });
        return this.causal ? [this.toInbox(own, { type: 'share', to }), call] : [call];
      }
      case 'weft.reply': {
        const reply = output(REPLY, own, this.arriving(effect.event, representation));
        return this.causal ? [this.toInbox(own, { type: 'share' }), reply] : [reply];
      }
      case 'weft.past': {
        const learn = { type: 'learn', past: effect.past };
        if (effect.to !== undefined) return [this.toInbox(this.slotOf(effect.to), learn)];
        return [output(TO_CALLERS_INBOX, own, this.events.idOf(learn))];
      }
      case 'weft.survey':
        // It reads every actor, so no step of any is private.
        for (const id of this.ids) this.called.add(this.slotOf(id));
        return [output(SURVEY, own, this.events.idOf(effect.event))];
      case 'weft.announce':
        for (const slot of this.listeners) this.called.add(slot);
        return this.listeners.map((slot) => output(TELL, slot, this.events.idOf(effect.event)));
      case 'weft.release':
        return [output(RELEASE, own, 0, { constraints: effect.constraints.map((fairness) => `${from} ${fairness}`) })];
      case 'weft.loseInbox':
        return [output(LOSE_INBOX, inboxOf(own), this.events.idOf({ type: 'loseAll' }))];
      case 'weft.signal':
        return [output(SIGNAL, own, 0, { signal: { name: effect.name, actor: from, value: effect.value } })];
      default:
        return [output(SIGNAL, own, 0, { signal: { name: checked(effect).type, actor: from, value: 1 } })];
    }
  }
}
