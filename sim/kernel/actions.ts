import type { ChoiceData, Role } from '../model/actor.ts';
import { blameModel } from '../model/errors.ts';
import type { SystemSpec } from '../model/model.ts';
import type { Step } from '../model/scenario.ts';
import type { AnyEvent } from '../model/state.ts';
import type { ActionName } from '../model/workload.ts';
import type { Rule } from './behaviour.ts';
import { fromJson, toJson } from './codec.ts';
import type { Component } from './component.ts';
import { canonicalJson, sameJson } from './json.ts';
import type { Envelope } from './outputs.ts';
import { purely } from './purity.ts';
import type { Sampler } from './sampler.ts';
import { isInbox, type State } from './slots.ts';
import { Ints } from './tables.ts';

const RECENT_MOVES = 2048;

/** What an action needs of its System. */
export interface Stage {
  readonly spec: SystemSpec;
  readonly sampler: Sampler;
  /** The moves as they are, but for one that forks: that gives one for each way in which it can go. */
  unfork(state: State, moves: readonly Move[]): readonly Move[];
}

/** One actor's one kind of step, before its data is picked. */
export class Action implements ActionName {
  readonly actor: string;
  readonly kind: string;
  readonly role: Role;
  readonly slot: number;
  readonly budgetSlot: number;
  readonly rule: Rule;
  /** Whether a step of this kind has been taken. */
  fired = false;
  private readonly component: Component;
  private readonly stage: Stage;
  /** A bit for each local state in which it has been listed. */
  private readonly asked: Ints = new Ints();
  private listedAt = -1;
  private listed: readonly Move[] = [];
  private readonly recent: Map<number, readonly Move[]> = new Map();
  private recentMoves = 0;

  constructor(component: Component, slot: number, rule: Rule, budgetSlot: number, stage: Stage) {
    this.actor = component.id;
    this.kind = rule.name;
    this.role = rule.role;
    this.slot = slot;
    this.budgetSlot = budgetSlot;
    this.rule = rule;
    this.component = component;
    this.stage = stage;
  }

  possible(local: number): boolean {
    const { rule, component } = this;
    return (local === component.unstarted) === (rule.starts === true) && rule.possible(component.locals[local]);
  }

  /** The latest lists are kept: in a random run most actors sit still, and the shrinker follows one run many times. */
  movesAt(local: number): readonly Move[] {
    if (local !== this.listedAt) {
      this.listed = this.recent.get(local) ?? this.remember(local, this.list(local));
      this.listedAt = local;
      if (this.rule.declared && this.possible(local)) this.offerSample(local, this.listed);
    }
    return this.listed;
  }

  /** As `movesAt`, worked out anew. */
  list(local: number): readonly Move[] {
    if (!this.possible(local)) return [];
    const { component, rule } = this;
    const state = component.locals[local];
    const given = [state.context, state.hidden];
    const options = component.calls.list(this.where, given, () => [...rule.options(component.stateOf(local), state)]);
    const moves: Move[] = [];
    for (const data of options) moves.push(new Move(this, data, local, moves));
    // Interning is what asks the model for its keys, and a step is spelled with those.
    if (this.stage.spec.keyOf) for (const data of options) this.intern(data, local);
    this.asked.set(local >> 5, this.asked.get(local >> 5) | (1 << local));
    return moves;
  }

  /** The local states in which its options have been listed. */
  get listedLocals(): number[] {
    return [...this.component.locals.keys()].filter((local) => (this.asked.get(local >> 5) >> local) & 1);
  }

  movesIn(state: State): readonly Move[] {
    return this.stage.unfork(state, this.movesAt(state[this.slot]));
  }

  find(state: State, { $random: draws, ...data }: ChoiceData): Move | undefined {
    const move = this.findAt(state[this.slot], data);
    const ways = move ? this.stage.unfork(state, [move]) : [];
    return ways.find((way) => sameJson(way.draws, draws));
  }

  intern(data: ChoiceData, local: number): number {
    try {
      const { component, rule } = this;
      const id = component.idOfOwn(rule.eventOf(data), local, this.where);
      // Others have the role only because they are not bound to happen, such as a second delivery of a message.
      if (rule.role === 'fault' && (rule.declared || rule.budget !== undefined)) component.faults.add(id);
      return id;
    } catch (error) {
      throw blameModel(this.where(), error);
    }
  }

  private remember(local: number, moves: readonly Move[]): readonly Move[] {
    if (moves.length === 0) return moves;
    if (this.recentMoves > RECENT_MOVES) {
      this.recent.clear();
      this.recentMoves = 0;
    }
    this.recentMoves += moves.length;
    this.recent.set(local, moves);
    return moves;
  }

  private offerSample(local: number, moves: readonly Move[]): void {
    const spell = (list: readonly Move[]): string => list.map(({ eventId }) => eventId).join();
    this.stage.sampler.offer(`${this.slot} ${this.kind} options`, () => {
      const expected = spell(moves);
      return { what: this.where(), agrees: () => spell(this.list(local)) === expected };
    });
  }

  private findAt(local: number, { $nth: nth = 1, ...data }: ChoiceData): Move | undefined {
    const { rule } = this;
    if (rule.allows && nth === 1) {
      const revived = purely(this.where, () => fromJson(data) as ChoiceData);
      const allowed = purely(this.where, () => rule.allows?.(this.component.stateOf(local), revived));
      return allowed ? new Move(this, revived, local, []) : undefined;
    }
    const moves = this.movesAt(local);
    const exact = moves.find((move) => sameJson(move.shown, data) && (nth === 1 || move.rank === nth));
    // A file may have null where JSON lost an infinity, or 0 for -0.
    return exact ?? moves.find((move) => nth === 1 && sameJson(toJson(rule.shown?.(move.data) ?? move.data), data));
  }

  private readonly where = (): string => `The "${this.kind}" options of ${this.actor}`;
}

/** An action with its data: a step that may be enabled. It belongs to one System. */
export class Move {
  readonly action: Action;
  readonly data: ChoiceData;
  /** For each fork that the step meets, the branch that it takes. */
  picks: readonly number[] = NO_PICKS;
  /** What those branches drew. */
  draws: readonly unknown[] | undefined;
  private readonly local: number;
  private readonly siblings: readonly Move[];
  private interned = -1;
  private json: ChoiceData | undefined;

  constructor(action: Action, data: ChoiceData, local: number, siblings: readonly Move[]) {
    this.action = action;
    this.data = data;
    this.local = local;
    this.siblings = siblings;
  }

  get eventId(): number {
    if (this.interned < 0) this.interned = this.action.intern(this.data, this.local);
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

  get fairness(): string {
    const { actor, kind, rule } = this.action;
    return `${actor} ${rule.fairnessOf?.(this.data) ?? kind}`;
  }

  /** The data as JSON. */
  get shown(): ChoiceData {
    this.json ??= toJson(this.action.rule.shown?.(this.data) ?? this.data, true) as ChoiceData;
    return this.json;
  }

  /** From 1, among the different moves of its list that read the same as JSON. */
  get rank(): number {
    if (this.siblings.length < 2) return 1;
    const alike = this.siblings.filter(({ shown }) => canonicalJson(shown) === canonicalJson(this.shown));
    return alike.length < 2 ? 1 : [...new Set(alike.map(({ eventId }) => eventId))].indexOf(this.eventId) + 1;
  }

  get step(): Step {
    const { action, rank, draws } = this;
    const data = { ...this.shown, ...(rank > 1 && { $nth: rank }), ...(draws && { $random: draws }) };
    const step = { actor: action.actor, do: action.kind };
    return Object.keys(data).length === 0 ? step : { ...step, with: data };
  }

  /** This move, taking one more fork. */
  along(pick: number, label: unknown): Move {
    const move = new Move(this.action, this.data, this.local, this.siblings);
    move.interned = this.eventId;
    move.picks = [...this.picks, pick];
    move.draws = [this.draws ?? [], label].flat();
    return move;
  }
}

export const NO_PICKS: readonly number[] = [];
