import type { AnyEventObject } from 'xstate';
import type { Envelope } from '../machines/inbox.ts';
import type { Kind } from '../machines/kinds.ts';
import type { ChoiceData, Role } from '../model/actor.ts';
import { blameModel } from '../model/errors.ts';
import type { Step } from '../model/scenario.ts';
import type { ActionKind } from '../model/workload.ts';
import type { Component } from './component.ts';
import { sameJson } from './json.ts';
import { purely } from './purity.ts';
import type { Values } from './values.ts';

/** One kind of step of one component. */
export class Source implements ActionKind {
  readonly actor: string;
  readonly kind: string;
  readonly role: Role;
  readonly slot: number;
  readonly budgetSlot: number;
  readonly rule: Kind;
  /** Whether a step of this kind has been taken. */
  fired = false;
  private readonly component: Component;
  private readonly values: Values;
  private listedAt = -1;
  private listed: readonly Move[] = [];

  constructor(component: Component, slot: number, rule: Kind, budgetSlot: number, values: Values) {
    this.actor = component.id;
    this.kind = rule.name;
    this.role = rule.role;
    this.slot = slot;
    this.budgetSlot = budgetSlot;
    this.rule = rule;
    this.component = component;
    this.values = values;
  }

  possible(local: number): boolean {
    return this.rule.possible(this.component.shellOf(local));
  }

  /** The last list is kept: in a random run, most actors sit still for most steps. */
  movesAt(local: number): readonly Move[] {
    if (local !== this.listedAt) {
      const { component } = this;
      this.listed = this.guarded(() =>
        this.rule.options(component.stateOf(local), component.shellOf(local)).map((data) => new Move(this, data)),
      );
      this.listedAt = local;
    }
    return this.listed;
  }

  find(local: number, data: ChoiceData): Move | undefined {
    const { rule } = this;
    if (!rule.allows) return this.movesAt(local).find((move) => sameJson(rule.shown(move.data), data));
    return this.guarded(() => rule.allows?.(this.component.stateOf(local), data)) ? new Move(this, data) : undefined;
  }

  intern(data: ChoiceData): number {
    let event: AnyEventObject;
    try {
      event = this.rule.eventOf(data);
    } catch (error) {
      throw blameModel(this.where(), error);
    }
    return this.values.idOf(this.values.intern(event, this.where()));
  }

  private where(): string {
    return `The "${this.kind}" options of ${this.actor}`;
  }

  private guarded<TResult>(run: () => TResult): TResult {
    return purely(() => this.where(), run);
  }
}

/** A candidate step. It belongs to the System that offered it. */
export class Move implements ActionKind {
  readonly source: Source;
  readonly data: ChoiceData;
  private interned = -1;

  constructor(source: Source, data: ChoiceData) {
    this.source = source;
    this.data = data;
  }

  get actor(): string {
    return this.source.actor;
  }

  get kind(): string {
    return this.source.kind;
  }

  get role(): Role {
    return this.source.role;
  }

  get eventId(): number {
    if (this.interned < 0) this.interned = this.source.intern(this.data);
    return this.interned;
  }

  /** Set when the network moves a message. */
  get envelope(): Envelope | undefined {
    return this.source.slot % 2 === 1 ? (this.data.envelope as Envelope | undefined) : undefined;
  }

  /** The choice with its data, or the message that is carried. */
  get event(): AnyEventObject {
    const event = this.envelope?.message ?? this.source.rule.eventOf(this.data);
    return event.type.startsWith('weft.') ? event.event : event;
  }

  get duty(): string {
    return `${this.actor} ${this.source.rule.dutyOf(this.data)}`;
  }

  get step(): Step {
    const data = this.source.rule.shown(this.data);
    const step = { actor: this.actor, do: this.kind };
    return Object.keys(data).length === 0 ? step : { ...step, with: data };
  }
}

/** One actor's one kind of step, with its data not yet listed. */
export class Offer implements ActionKind {
  readonly actor: string;
  readonly kind: string;
  readonly role: Role;
  private readonly source: Source;
  private readonly local: number;

  constructor(source: Source, local: number) {
    this.actor = source.actor;
    this.kind = source.kind;
    this.role = source.role;
    this.source = source;
    this.local = local;
  }

  get moves(): readonly Move[] {
    return this.source.movesAt(this.local);
  }
}
