import type { AnyEventObject, AnyStateMachine } from 'xstate';
import { type Blueprint, blueprintOf } from '../machines/blueprint.ts';
import { type InboxContext, inbox, tidy } from '../machines/inbox.ts';
import { actorKinds, inboxKinds, isLasting } from '../machines/kinds.ts';
import type { ActorSpec } from '../model/actor.ts';
import type { Configuration } from '../model/configure.ts';
import { ModelError, reachedBy } from '../model/errors.ts';
import type { Call, Message, Signal, StepRecord, SystemSpec } from '../model/model.ts';
import type { Network } from '../model/network.ts';
import type { Step } from '../model/scenario.ts';
import type { SystemState } from '../model/state.ts';
import { Component } from './component.ts';
import { Inspection, runs } from './inspect.ts';
import { type Move, Offer, Source } from './moves.ts';
import { LOSE_INBOX, type Output, Outputs, REPLY } from './outputs.ts';
import { NO_BUDGET, Stepper } from './stepper.ts';
import { Values } from './values.ts';

export type { Move, Offer };

/** A local state for each actor and inbox, then how much of each budget is spent. It means something in one System. */
export type State = Int32Array;

export function sameState(a: State, b: State): boolean {
  return a.every((value, slot) => value === b[slot]);
}

export interface Taken {
  readonly state: State;
  readonly signals: readonly Signal[];
  readonly changed: boolean;
}

function inboxOf(self: string, network: Network): ActorSpec {
  return {
    machine: inbox,
    input: { self, order: network.order, lasting: isLasting(network), resend: network.resend === true },
    canonical: (context: InboxContext): InboxContext => ({
      ...context,
      queue: tidy(context, context.queue),
      down: context.down.toSorted(),
    }),
  };
}

/** A model's machines, network and budgets as one deterministic transition system. */
export class System {
  readonly spec: SystemSpec;
  readonly actors: Blueprint['actors'];
  readonly network: Network;
  readonly ids: readonly string[];
  readonly values: Values = new Values();
  readonly outputs: Outputs;
  /** By slot. */
  readonly components: readonly Component[];
  readonly sources: readonly Source[];
  readonly budgetSlots: ReadonlyMap<string, number>;
  /** By slot; 0 for a component. */
  readonly limits: Int32Array;
  readonly stepper: Stepper;
  readonly initial: State;
  readonly initialSignals: readonly Signal[];

  constructor(configuration: Configuration) {
    const { spec, actors, network, budgets } = blueprintOf(configuration);
    const { values } = this;
    this.spec = spec;
    this.actors = actors;
    this.network = network;
    this.ids = actors.map(({ id }) => id);
    this.outputs = new Outputs(this.ids, network, values);
    this.components = actors.flatMap((actor, index) => {
      const route = (effects: readonly AnyEventObject[]): number => this.outputs.route(index, effects);
      return [
        new Component(actor.id, actor, { values, peers: this.ids, route }),
        new Component(actor.id, inboxOf(actor.id, network), { values, peers: [], route }),
      ];
    });
    this.budgetSlots = new Map([...budgets.keys()].map((name, index) => [name, this.components.length + index]));
    this.limits = Int32Array.from([...this.components.map(() => 0), ...budgets.values()]);
    this.sources = this.components.flatMap((component, slot) =>
      (slot % 2 === 0 ? actorKinds(component.spec) : inboxKinds(network)).map((kind) => {
        const budgetSlot = kind.budget === undefined ? NO_BUDGET : (this.budgetSlots.get(kind.budget) as number);
        return new Source(component, slot, kind, budgetSlot, values);
      }),
    );
    this.stepper = new Stepper(this.components, this.outputs, this.limits.length);
    try {
      this.start();
    } catch (error) {
      throw reachedBy(error, () => []);
    }
    this.initial = this.stepper.vector.slice();
    this.initialSignals = [...this.stepper.signals];
  }

  /** Grows with all that has been interned and memoised. Only a new System frees it. */
  get memoSize(): number {
    return this.components.reduce((sum, { memo }) => sum + memo.size, this.values.size);
  }

  /** For each slot, a bound on the values that it has held so far. */
  greatest(): Int32Array {
    return this.limits.map((limit, slot) => (slot < this.components.length ? this.components[slot].lastLocal : limit));
  }

  slotsOf(machine: AnyStateMachine): number[] {
    return this.actors.flatMap((actor, index) => (runs(actor.machine, machine) ? [index * 2] : []));
  }

  inspect(state: State): SystemState {
    return new Inspection(this, (slot) => state[slot]);
  }

  affords(state: State, budgetSlot: number): boolean {
    return budgetSlot === NO_BUDGET || state[budgetSlot] < this.limits[budgetSlot];
  }

  /** The kinds of step that may be enabled. Only `take` knows for sure. */
  offers(state: State): Offer[] {
    return this.sources.filter((source) => this.open(state, source)).map((open) => new Offer(open, state[open.slot]));
  }

  enabled(state: State): Move[] {
    return this.offers(state).flatMap(({ moves }) => moves.filter((move) => this.take(state, move)));
  }

  /** The candidate that a scenario's step names. */
  find(state: State, step: Step): Move | undefined {
    const source = this.sources.find(
      (source) => source.actor === step.actor && source.kind === step.do && this.open(state, source),
    );
    return source?.find(state[source.slot], step.with ?? {});
  }

  /** Undefined if the move is not enabled. */
  take(state: State, move: Move): Taken | undefined {
    const { stepper } = this;
    const { slot, budgetSlot } = move.source;
    const component = this.components[slot];
    const at = component.react(state[slot], move.eventId, 0);
    const { rows } = component.memo;
    if (rows[at] < 0) return undefined;
    stepper.load(state);
    if (!stepper.perform(slot, rows[at], rows[at + 1], budgetSlot)) return undefined;
    return { state: stepper.vector.slice(), signals: stepper.signals.slice(), changed: stepper.changed() };
  }

  /** As `take`, with an account of all that the step did. */
  record(state: State, move: Move): { record: StepRecord; state: State } | undefined {
    const sent: Message[] = [];
    const calls: Call[] = [];
    const lostInboxes: string[] = [];
    const open = new Map<Output | undefined, Call>();
    this.stepper.observer = (output, answered) => {
      if (output.sent) sent.push(output.sent);
      if (output.op === LOSE_INBOX) lostInboxes.push(this.components[output.slot].id);
      if (output.call) open.set(output, calls[calls.push({ ...output.call }) - 1]);
      const call = output.op === REPLY ? open.get(answered) : undefined;
      if (call) call.reply = this.values.at<AnyEventObject>(output.event);
    };
    try {
      const taken = this.take(state, move);
      if (!taken) return undefined;
      const { envelope, step, role, actor, kind } = move;
      const handled = move.source.slot % 2 === 0 || kind === 'deliver' || kind === 'duplicate';
      const event = handled ? move.event : undefined;
      const carried = envelope && { from: envelope.from, to: actor, message: envelope.message };
      const [before, after] = [this.inspect(state), this.inspect(taken.state)];
      const record = { step, role, event, carried, sent, calls, signals: taken.signals, lostInboxes, before, after };
      return { state: taken.state, record };
    } finally {
      this.stepper.observer = undefined;
    }
  }

  /** The first move that changes the state, among the kinds that are `wanted`. */
  firstChange(state: State, wanted: (offer: Offer) => boolean): Move | undefined {
    for (const offer of this.offers(state)) {
      const move = wanted(offer) ? offer.moves.find((candidate) => this.take(state, candidate)?.changed) : undefined;
      if (move) return move;
    }
    return undefined;
  }

  atRest(state: State): boolean {
    return !this.firstChange(state, ({ role }) => role === 'progress');
  }

  /** The actors for which it would be a deadlock if nothing more happened. */
  waiting(state: State): string[] {
    return this.ids.filter((_, actor) => this.components[actor * 2].shellOf(state[actor * 2]).waiting);
  }

  private open(state: State, source: Source): boolean {
    return this.affords(state, source.budgetSlot) && source.possible(state[source.slot]);
  }

  private start(): void {
    const { stepper } = this;
    const starts = this.components.map((component) => component.start());
    stepper.vector.set(starts.map(({ next }) => next));
    starts.forEach(({ outputs }, slot) => {
      if (stepper.perform(slot, stepper.vector[slot], outputs, NO_BUDGET)) return;
      throw new ModelError(`${this.components[slot].id} starts with a call that is not accepted.`);
    });
  }
}
