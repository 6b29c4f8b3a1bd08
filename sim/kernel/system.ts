import { ModelError, reachedBy } from '../model/errors.ts';
import type { Call, Message, Signal, StepRecord, SystemSpec } from '../model/model.ts';
import type { Network } from '../model/network.ts';
import type { Step } from '../model/scenario.ts';
import type { AnyEvent, SystemState } from '../model/state.ts';
import { Action, type Move } from './actions.ts';
import type { Behaviour } from './behaviour.ts';
import { Component } from './component.ts';
import { Inspection } from './inspect.ts';
import { LOSE_INBOX, type Output, Outputs, REPLY } from './outputs.ts';
import { isInbox, type State, slotOfActor } from './slots.ts';
import { NO_BUDGET, Stepper } from './stepper.ts';
import { Values } from './values.ts';

/** What a System is made of, checked and with its defaults filled in. */
export interface Parts {
  readonly spec: SystemSpec;
  readonly actors: readonly { readonly id: string; readonly behaviour: Behaviour; readonly inbox: Behaviour }[];
  readonly network: Network;
  readonly budgets: ReadonlyMap<string, number>;
}

export interface Taken {
  readonly state: State;
  readonly signals: readonly Signal[];
  readonly changed: boolean;
}

/** A model's actors, network and budgets as one deterministic transition system. */
export class System {
  readonly spec: SystemSpec;
  readonly network: Network;
  readonly ids: readonly string[];
  readonly values: Values = new Values();
  readonly outputs: Outputs;
  /** By slot. */
  readonly components: readonly Component[];
  /** The components that are no inboxes, in the order of `ids`. */
  readonly actors: readonly Component[];
  readonly actions: readonly Action[];
  readonly budgetSlots: ReadonlyMap<string, number>;
  /** By slot; 0 for a component. */
  readonly limits: Int32Array;
  readonly stepper: Stepper;
  readonly initial: State;
  readonly initialSignals: readonly Signal[];

  constructor({ spec, actors, network, budgets }: Parts) {
    const { values } = this;
    this.spec = spec;
    this.network = network;
    this.ids = actors.map(({ id }) => id);
    this.outputs = new Outputs(this.ids, network, values);
    this.components = actors.flatMap(({ id, behaviour, inbox }, index) =>
      [behaviour, inbox].map(
        (part) => new Component(id, part, values, (effects) => this.outputs.route(index, effects)),
      ),
    );
    this.actors = this.components.filter((_, slot) => !isInbox(slot));
    this.budgetSlots = new Map([...budgets.keys()].map((name, index) => [name, this.components.length + index]));
    this.limits = Int32Array.from([...this.components.map(() => 0), ...budgets.values()]);
    this.actions = this.components.flatMap((component, slot) =>
      component.behaviour.rules.map((rule) => {
        const budgetSlot = rule.budget === undefined ? NO_BUDGET : (this.budgetSlots.get(rule.budget) as number);
        return new Action(component, slot, rule, budgetSlot, values);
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
    return this.limits.map((limit, slot) => (this.components[slot]?.locals.length ?? limit + 1) - 1);
  }

  slotsOf(machine: object): number[] {
    return this.actors.flatMap(({ behaviour }, actor) => (behaviour.runs?.(machine) ? [slotOfActor(actor)] : []));
  }

  inspect(state: State): SystemState {
    return new Inspection(this, (slot) => state[slot]);
  }

  affords(state: State, budgetSlot: number): boolean {
    return budgetSlot === NO_BUDGET || state[budgetSlot] < this.limits[budgetSlot];
  }

  /** The actions that may be enabled. Only `take` knows for sure. */
  actionsIn(state: State): Action[] {
    return this.actions.filter((action) => this.open(state, action));
  }

  enabled(state: State): Move[] {
    return this.actionsIn(state).flatMap((action) => action.movesIn(state).filter((move) => this.take(state, move)));
  }

  /** The move that a scenario's step names. */
  find(state: State, step: Step): Move | undefined {
    const action = this.actions.find(
      (one) => one.actor === step.actor && one.kind === step.do && this.open(state, one),
    );
    return action?.find(state[action.slot], step.with ?? {});
  }

  /** Undefined if the move is not enabled. */
  take(state: State, move: Move): Taken | undefined {
    const { stepper } = this;
    const { slot, budgetSlot } = move.action;
    const component = this.components[slot];
    const at = component.react(state[slot], move.eventId, 0);
    const { rows } = component.memo;
    if (rows[at] < 0) return undefined;
    stepper.load(state);
    if (!stepper.perform(slot, rows[at], rows[at + 1], budgetSlot)) return undefined;
    return { state: stepper.vector.slice(), signals: stepper.signals.slice(), changed: stepper.changed() };
  }

  /** As `take`, with an account of all that the step did. */
  record(state: State, move: Move): (Taken & { record: StepRecord }) | undefined {
    const sent: Message[] = [];
    const calls: Call[] = [];
    const lostInboxes: string[] = [];
    const open = new Map<Output | undefined, Call>();
    this.stepper.observer = (output, answered) => {
      if (output.sent) sent.push(output.sent);
      if (output.op === LOSE_INBOX) lostInboxes.push(this.components[output.slot].id);
      if (output.call) open.set(output, calls[calls.push({ ...output.call }) - 1]);
      const call = output.op === REPLY ? open.get(answered) : undefined;
      if (call) call.reply = this.values.at<AnyEvent>(output.event);
    };
    try {
      const taken = this.take(state, move);
      if (!taken) return undefined;
      const { envelope, step } = move;
      const { role, actor, kind, slot } = move.action;
      const event = !isInbox(slot) || kind === 'deliver' || kind === 'duplicate' ? move.event : undefined;
      const carried = envelope && { from: envelope.from, to: actor, message: envelope.message };
      const [before, after] = [this.inspect(state), this.inspect(taken.state)];
      const record = { step, role, event, carried, sent, calls, signals: taken.signals, lostInboxes, before, after };
      return { ...taken, record };
    } finally {
      this.stepper.observer = undefined;
    }
  }

  /** The first move that changes the state, among the actions that are `wanted`. */
  firstChange(state: State, wanted: (action: Action) => boolean): Move | undefined {
    for (const action of this.actionsIn(state).filter(wanted)) {
      const move = action.movesIn(state).find((candidate) => this.take(state, candidate)?.changed);
      if (move) return move;
    }
    return undefined;
  }

  atRest(state: State): boolean {
    return !this.firstChange(state, ({ role }) => role === 'progress');
  }

  /** The actors for which it would be a deadlock if nothing more happened. */
  waiting(state: State): string[] {
    if (this.isCut(state)) return [];
    return this.ids.filter((_, actor) => this.actors[actor].locals[state[slotOfActor(actor)]].control.waiting);
  }

  isCut(state: State): boolean {
    return this.actors.some(({ locals }, actor) => locals[state[slotOfActor(actor)]].control.cut);
  }

  /** Why some run that has been tried so far was followed no further. */
  cutShort(): string | undefined {
    return this.actors.map(({ behaviour }) => behaviour.cutShort?.()).find(Boolean);
  }

  private open(state: State, action: Action): boolean {
    return this.affords(state, action.budgetSlot) && action.possible(state[action.slot]);
  }

  private start(): void {
    const { stepper } = this;
    const starts = this.components.map((component) => component.start());
    stepper.vector.set(starts.map(([local]) => local));
    starts.forEach(([, outputs], slot) => {
      if (stepper.perform(slot, stepper.vector[slot], outputs, NO_BUDGET)) return;
      throw new ModelError(`${this.components[slot].id} starts with a call that is not accepted.`);
    });
  }
}
