import type { ChoiceData, Role } from '../model/actor.ts';
import { blameModel } from '../model/errors.ts';
import type { Step } from '../model/scenario.ts';
import type { AnyEvent } from '../model/state.ts';
import type { ActionKind } from '../model/workload.ts';
import type { Rule } from './behaviour.ts';
import type { Component } from './component.ts';
import { sameJson } from './json.ts';
import type { Envelope } from './outputs.ts';
import { purely } from './purity.ts';
import { isInbox, type State } from './slots.ts';
import type { Values } from './values.ts';

/** One actor's one kind of step, before its data is picked. */
export class Action implements ActionKind {
  readonly actor: string;
  readonly kind: string;
  readonly role: Role;
  readonly slot: number;
  readonly budgetSlot: number;
  readonly rule: Rule;
  /** Whether a step of this kind has been taken. */
  fired = false;
  private readonly component: Component;
  private readonly values: Values;
  private listedAt = -1;
  private listed: readonly Move[] = [];

  constructor(component: Component, slot: number, rule: Rule, budgetSlot: number, values: Values) {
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
    return this.rule.possible(this.component.locals[local]);
  }

  /** The last list is kept: in a random run, most actors sit still for most steps. */
  movesAt(local: number): readonly Move[] {
    if (local !== this.listedAt) {
      const { component, rule } = this;
      const list = (): readonly ChoiceData[] => rule.options(component.stateOf(local), component.locals[local]);
      this.listed = this.possible(local) ? purely(this.where, () => list().map((data) => new Move(this, data))) : [];
      this.listedAt = local;
    }
    return this.listed;
  }

  movesIn(state: State): readonly Move[] {
    return this.movesAt(state[this.slot]);
  }

  find(local: number, data: ChoiceData): Move | undefined {
    const { rule } = this;
    if (!rule.allows) return this.movesAt(local).find((move) => sameJson(move.shown, data));
    const allowed = purely(this.where, () => rule.allows?.(this.component.stateOf(local), data));
    return allowed ? new Move(this, data) : undefined;
  }

  intern(data: ChoiceData): number {
    try {
      return this.values.idOf(this.values.intern(this.rule.eventOf(data), this.where()));
    } catch (error) {
      throw blameModel(this.where(), error);
    }
  }

  private readonly where = (): string => `The "${this.kind}" options of ${this.actor}`;
}

/** An action with its data: a step that may be enabled. It belongs to one System. */
export class Move {
  readonly action: Action;
  readonly data: ChoiceData;
  private interned = -1;

  constructor(action: Action, data: ChoiceData) {
    this.action = action;
    this.data = data;
  }

  get eventId(): number {
    if (this.interned < 0) this.interned = this.action.intern(this.data);
    return this.interned;
  }

  /** Set when the network moves a message. */
  get envelope(): Envelope | undefined {
    return isInbox(this.action.slot) ? (this.data.envelope as Envelope | undefined) : undefined;
  }

  /** The choice with its data, or the message that is carried. */
  get event(): AnyEvent {
    const event = this.envelope?.message ?? this.action.rule.eventOf(this.data);
    return event.type.startsWith('weft.') ? event.event : event;
  }

  get duty(): string {
    const { actor, kind, rule } = this.action;
    return `${actor} ${rule.dutyOf?.(this.data) ?? kind}`;
  }

  get shown(): ChoiceData {
    return this.action.rule.shown?.(this.data) ?? this.data;
  }

  get step(): Step {
    const { shown, action } = this;
    const step = { actor: action.actor, do: action.kind };
    return Object.keys(shown).length === 0 ? step : { ...step, with: shown };
  }
}
