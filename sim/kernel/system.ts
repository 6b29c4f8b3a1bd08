// The kernel runs actors of any kind, and judges properties on what they do.
//
// An actor is a `Behaviour` (behaviour.ts): pure functions from a local state and an event to a reaction. A `Component`
// numbers each distinct local state, and remembers each reaction, so a behaviour runs once for each input. A state of the
// whole `System` (this file) is then a short vector of those numbers (slots.ts). The `Stepper` is the one step function,
// and the `Judge` the one place where properties are evaluated: search, simulation, shrinking and replay all use them.
//
// values.ts gives equal data one number, and representations.ts notes how equal data can still differ in JavaScript.
// coverage/ tells whether a property has checked anything.
import { ModelError, reachedBy } from '../model/errors.ts';
import type { Call, Message, Signal, StepRecord, SystemSpec } from '../model/model.ts';
import type { Network } from '../model/network.ts';
import type { Step } from '../model/scenario.ts';
import type { SystemState } from '../model/state.ts';
import { Action, type Move, NO_PICKS, type Stage } from './actions.ts';
import type { Behaviour, Chart } from './behaviour.ts';
import { Component, type Shared } from './component.ts';
import { Events } from './events.ts';
import { Inspection, plainLens } from './inspect.ts';
import { LOSE_INBOX, type Output, Outputs, REPLY } from './outputs.ts';
import { Representations } from './representations.ts';
import { Sampler } from './sampler.ts';
import { isInbox, type State, slotOfActor } from './slots.ts';
import { type Start, startRule, startsOf } from './starts.ts';
import { NO_BUDGET, Stepper } from './stepper.ts';
import { Values } from './values.ts';
import { Views } from './views.ts';
import { waitingIn } from './waiting.ts';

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
  /** The fairness constraints that the step ended without serving them. */
  readonly released: readonly string[];
  readonly changed: boolean;
}

/** A model's actors, network and budgets as one deterministic transition system. */
export class System implements Shared, Stage {
  readonly parts: Parts;
  readonly spec: SystemSpec;
  readonly network: Network;
  readonly ids: readonly string[];
  readonly mergesRepresentations: boolean;
  readonly values: Values;
  readonly representations: Representations;
  readonly sampler: Sampler = new Sampler();
  readonly views: Views;
  readonly events: Events;
  readonly outputs: Outputs;
  /** By slot. */
  readonly components: readonly Component[];
  /** The components that are no inboxes, in the order of `ids`. */
  readonly actors: readonly Component[];
  readonly actions: Action[];
  readonly budgetSlots: ReadonlyMap<string, number>;
  /** By slot; 0 for a component. */
  readonly limits: Int32Array;
  readonly stepper: Stepper;
  readonly initial: State;
  readonly initialSignals: readonly Signal[];
  private readonly forks: boolean;

  /** `constants` are those of the model's objects that an earlier System has found to be constants. */
  constructor(parts: Parts, mergesRepresentations = false, constants: readonly object[] = []) {
    const { spec, actors, network, budgets } = parts;
    this.parts = parts;
    this.spec = spec;
    this.network = network;
    this.mergesRepresentations = mergesRepresentations;
    this.ids = actors.map(({ id }) => id);
    this.values = new Values(spec.keyOf);
    this.representations = new Representations(this.values, constants);
    this.views = new Views(this.values, this.representations);
    this.events = new Events(this.values);
    this.outputs = new Outputs(this.ids, network, this);
    for (const [actor, { behaviour }] of actors.entries()) {
      if (behaviour.listens) this.outputs.listeners.push(slotOfActor(actor));
    }
    this.components = actors
      .flatMap(({ id, behaviour, inbox }) => [behaviour, inbox].map((part) => ({ id, part })))
      .map(({ id, part }, slot) => new Component(id, slot, part, this));
    this.actors = this.components.filter((_, slot) => !isInbox(slot));
    this.forks = actors.some(({ behaviour }) => behaviour.forks);
    this.budgetSlots = new Map([...budgets.keys()].map((name, index) => [name, this.components.length + index]));
    this.limits = Int32Array.from([...this.components.map(() => 0), ...budgets.values()]);
    this.actions = this.components.flatMap((component, slot) =>
      component.behaviour.rules.map((rule) => {
        const budgetSlot = rule.budget === undefined ? NO_BUDGET : (this.budgetSlots.get(rule.budget) as number);
        return new Action(component, slot, rule, budgetSlot, this);
      }),
    );
    this.stepper = new Stepper(this.components, this.outputs, this.limits.length);
    try {
      const starts = startsOf(this.components, spec);
      if (starts.length > 1 || spec.starts) this.offerStarts(starts);
      else this.start(starts[0]);
    } catch (error) {
      throw reachedBy(error, () => []);
    }
    this.initial = this.stepper.vector.slice();
    this.initialSignals = [...this.stepper.signals];
  }

  /** Grows with all that has been interned and memoised. Only a new System frees it. */
  get memoSize(): number {
    return this.components.reduce((sum, { memo }) => sum + memo.size, this.values.size - this.views.size);
  }

  /** For each slot, a bound on the values that it has held so far. */
  greatest(): Int32Array {
    return this.limits.map((limit, slot) => (this.components[slot]?.locals.length ?? limit + 1) - 1);
  }

  /** Whether some actor runs on JavaScript's own objects, and not by value. */
  get hasRepresentations(): boolean {
    return this.actors.some(({ behaviour }) => !behaviour.byValue);
  }

  /** Whether it has taken two different representations of a value for one. */
  get hasMerged(): boolean {
    const metSeveral = this.events.hasVariants || this.components.some(({ variants }) => variants.size > 0);
    return this.mergesRepresentations && metSeveral;
  }

  /** Of its machines, and of the children that they name or have started. */
  get charts(): Chart[] {
    const outlines = this.actors.flatMap(({ behaviour }) => behaviour.outline ?? []);
    return [...new Set(outlines.flatMap(({ chart, declared, started }) => [chart, ...declared, ...started]))];
  }

  /** False before the step `start`. Such a state is no part of the model, and nothing judges it. */
  hasStarted(state: State): boolean {
    return state[0] !== this.components[0].unstarted;
  }

  /** Whether an actor or an inbox is not as it was at first. To spend a budget is not enough. */
  hasMovedIn(state: State): boolean {
    return this.components.some((_, slot) => state[slot] !== this.initial[slot]);
  }

  /** Whether two states differ by no more than representations and bookkeeping. */
  alike(one: State, other: State): boolean {
    return one.every((local, slot) => local === other[slot] || this.components[slot]?.alike(local, other[slot]));
  }

  inspect(state: State): SystemState {
    return new Inspection(
      this,
      plainLens(this, (slot) => state[slot]),
    );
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
    for (const action of this.actions) {
      const named = action.actor === step.actor && action.kind === step.do && this.open(state, action);
      const move = named ? action.find(state, step.with ?? {}) : undefined;
      if (move) return move;
    }
    return undefined;
  }

  /** Leaves the result of a move in the stepper. False if the move is not enabled. */
  apply(state: State, move: Move): boolean {
    const { stepper } = this;
    const { slot, budgetSlot } = move.action;
    const component = this.components[slot];
    const at = component.react(state[slot], move.eventId, 0);
    const { rows } = component.memo;
    stepper.load(state);
    stepper.picks = move.picks;
    try {
      return rows[at] >= 0 && stepper.execute(slot, rows[at], rows[at + 1], budgetSlot);
    } finally {
      stepper.picks = NO_PICKS;
    }
  }

  /** Undefined if the move is not enabled. */
  take(state: State, move: Move): Taken | undefined {
    if (!this.apply(state, move)) return undefined;
    const { stepper } = this;
    const { vector, signals, released } = stepper;
    return { state: vector.slice(), signals: signals.slice(), released: released.slice(), changed: stepper.changed() };
  }

  unfork(state: State, moves: readonly Move[]): readonly Move[] {
    if (!this.forks) return moves;
    return moves.flatMap((move) => {
      const fork = this.apply(state, move) ? undefined : this.stepper.fork;
      return fork
        ? this.unfork(
            state,
            fork.map(({ label }, pick) => move.along(pick, label)),
          )
        : move;
    });
  }

  /** Moves from the initial state, as steps. A search's move may have been listed in another state, and read otherwise there. */
  stepsOf(moves: readonly Move[]): Step[] {
    let state = this.initial;
    return moves.map((move) => {
      const same = ({ eventId, picks }: Move): boolean => eventId === move.eventId && `${picks}` === `${move.picks}`;
      const { step } = move.action.movesIn(state).find(same) ?? move;
      state = this.take(state, move)?.state ?? state;
      return step;
    });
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
      if (call) call.reply = this.events.at(output.event)[0];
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

  /** The actors and children for which it would be a deadlock if nothing more happened. */
  waiting(state: State): string[] {
    if (this.isTruncated(state)) return [];
    return this.actors.flatMap((actor, at) => waitingIn(actor, state[slotOfActor(at)]));
  }

  isTruncated(state: State): boolean {
    return this.actors.some(({ locals }, actor) => locals[state[slotOfActor(actor)]].control.truncated);
  }

  /** Why some run that has been tried so far was followed no further. */
  whyTruncated(): string | undefined {
    return this.actors.map(({ behaviour }) => behaviour.whyTruncated?.()).find(Boolean);
  }

  private open(state: State, action: Action): boolean {
    return this.affords(state, action.budgetSlot) && action.possible(state[action.slot]);
  }

  private start({ branches }: Start): void {
    if (this.stepper.execute(0, 0, this.outputs.starting(branches), NO_BUDGET)) return;
    throw new ModelError('An actor starts with a call that is not accepted, or that draws a random number.');
  }

  private offerStarts(starts: readonly Start[]): void {
    const { stepper, components } = this;
    const [first] = components;
    const root = starts[0].branches.map(({ next }, slot) => (isInbox(slot) ? next : components[slot].holdBack(next)));
    const action = new Action(first, 0, startRule(starts), NO_BUDGET, this);
    for (const [index, { eventId }] of action.movesAt(first.unstarted).entries()) {
      this.start(starts[index]);
      stepper.undo();
      first.memo.add(first.unstarted, eventId * 2, first.unstarted, this.outputs.lists.length - 1);
    }
    this.actions.push(action);
    stepper.vector.set(root);
  }
}
