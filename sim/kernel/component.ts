import { ModelError } from '../model/errors.ts';
import type { ActorState, AnyEvent } from '../model/state.ts';
import type { Behaviour, Control, Local, Reaction, Reactions } from './behaviour.ts';
import type { Footprint } from './footprint.ts';
import { ModelCalls } from './model-calls.ts';
import type { Branch, Outputs, Tables } from './outputs.ts';
import { asModel, purely } from './purity.ts';
import type { Known, Representation } from './representations.ts';
import type { Sampler } from './sampler.ts';
import { type Activity, announce, FAULT, NO_ACTIVITY } from './survey.ts';
import { ABSENT, Ints, PairTable } from './tables.ts';

/** In place of a next local state: the actor has no transition for the event. */
export const UNHANDLED = -1;
/** In place of a next local state: `accepts` says not yet. */
export const DEFERRED = -2;

/** A reaction in numbers: the next local state, and a list of outputs, 0 for none. */
export type Numbered = readonly [next: number, outputs: number];

/** What the components of one System share. */
export interface Shared extends Tables {
  readonly sampler: Sampler;
  readonly outputs: Outputs;
}

/** Weft's own events wrap the one that the model knows. */
const typeOf = (event: AnyEvent): string => (event.type.startsWith('weft.') && event.event?.type) || event.type;

/** What a local state's number depends on, beside its data. */
const placeOf = (control: number, { hidden }: Local): number => control * 2 + (hidden ? 1 : 0);

function announcingFault(reactions: Reactions | undefined): Reactions | undefined {
  const ending = (one: Reaction): Reaction => ({ ...one, effects: [...one.effects, announce({ type: FAULT })] });
  return reactions && ('control' in reactions ? ending(reactions) : reactions.map(ending));
}

/** One slot's behaviour, an actor's or an inbox's, as a memoised function over small integers. */
export class Component {
  readonly id: string;
  readonly behaviour: Behaviour;
  /** By number. */
  readonly locals: Local[] = [];
  /** For a local state that has been met in several representations, the numbers of all of them, its own first. */
  readonly variants: Map<number, number[]> = new Map();
  /** (local state, event id * 2 + gated) -> (next local state, outputs) */
  readonly memo: PairTable = new PairTable();
  /** The local state before the step `start`, in a system that has one. */
  unstarted: number = ABSENT;
  readonly calls: ModelCalls;
  /** The events of its own steps that are faults of the model. */
  readonly faults: Set<number> = new Set();
  private readonly activities: Activity[] = [];
  private readonly slot: number;
  private readonly shared: Shared;
  /** (data, control) -> the first local state that has them */
  private readonly firsts: PairTable = new PairTable();
  /** (first local state, representation) -> local state */
  private readonly represented: PairTable = new PairTable();
  private readonly firstOf: Ints = new Ints();

  constructor(id: string, slot: number, behaviour: Behaviour, shared: Shared) {
    this.id = id;
    this.slot = slot;
    this.behaviour = behaviour;
    this.shared = shared;
    this.calls = new ModelCalls(shared.values, behaviour.byValue ? undefined : shared.representations);
  }

  stateOf(local: number): ActorState {
    const { control, context } = this.locals[local];
    const { value, status, matches, hasTag } = control;
    const children = this.behaviour.childrenOf?.(this.locals[local]) ?? [];
    return { id: this.id, value, context, status, matches, hasTag, children };
  }

  activityOf(local: number): Activity {
    this.activities[local] ??= this.behaviour.activity?.(this.locals[local]) ?? NO_ACTIVITY;
    return this.activities[local];
  }

  footprintOf(local: number, eventId: number): Footprint | undefined {
    const [event] = this.shared.events.at(eventId);
    return this.behaviour.footprint?.(this.locals[local], event);
  }

  /** Whether two local states differ by no more than their representations, or by what the behaviour calls bookkeeping. */
  alike(one: number, other: number): boolean {
    const { behaviour, firstOf, locals } = this;
    if (one === other || (!behaviour.byValue && firstOf.get(one) === firstOf.get(other))) return true;
    if (!behaviour.gist || locals[one].control !== locals[other].control) return false;
    const [first, second] = [one, other].map((local) => behaviour.gist?.(locals[local].context));
    return this.shared.values.intern(first, this.id) === this.shared.values.intern(second, this.id);
  }

  numberOf(local: Local): number {
    const { values, representations, mergesRepresentations } = this.shared;
    const { control } = local;
    if (this.behaviour.byValue) {
      const context = values.intern(local.context, this.contextName);
      const hidden = local.hidden && values.intern(local.hidden, this.hiddenName);
      const first = this.firstWith(context, hidden, placeOf(control.id, local));
      if (first === this.locals.length) this.locals.push({ control, context, hidden });
      return first;
    }
    const roots = this.rootsOf(local);
    const first = this.firstWith(roots[0].value, roots[1]?.value, placeOf(control.likeness ?? control.id, local));
    const representation = this.idOf(representations.of(roots), control);
    let number = this.represented.get(first, representation);
    if (number === ABSENT) {
      number = this.locals.push({ control, context: local.context, hidden: local.hidden }) - 1;
      this.represented.add(first, representation, number);
      this.firstOf.set(number, first);
      if (number !== first && !this.variants.get(first)?.push(number)) this.variants.set(first, [first, number]);
    }
    return mergesRepresentations ? first : number;
  }

  representationOf(local: number): Representation {
    return this.shared.representations.of(this.rootsOf(this.locals[local]));
  }

  /** Makes `unstarted`, which looks like `local`. */
  holdBack(local: number): number {
    const { control, ...data } = this.locals[local];
    const { id, value, status, matches, hasTag } = control;
    const held = { ...control, id, value, status, matches, hasTag, waiting: false };
    this.unstarted = this.locals.push({ ...data, control: held }) - 1;
    this.firstOf.set(this.unstarted, this.unstarted);
    return this.unstarted;
  }

  /** One branch, or one for each way in which the start can go. */
  start(inputs?: Readonly<Record<string, unknown>>): readonly Branch[] {
    const given = inputs && Object.hasOwn(inputs, this.id) ? { input: inputs[this.id] } : undefined;
    const where = (): string => `${this.id}, on starting`;
    const start = (): Branch[] =>
      this.branchesOf(
        where,
        this.calls.react(where, [], () => this.behaviour.start(given)),
      );
    const branches = start();
    const spell = (list: readonly Branch[]): string => list.map(({ next, outputs }) => `${next} ${outputs}`).join();
    this.shared.sampler.offer(this.id, () => ({ what: where(), agrees: () => spell(start()) === spell(branches) }));
    return branches;
  }

  /** The index in `memo.rows` of the reaction. `gated` is 1 for a message or a call, which `accepts` may defer. */
  react(local: number, eventId: number, gated: 0 | 1): number {
    const at = this.memo.find(local, eventId * 2 + gated);
    if (at !== ABSENT) return at;
    const reaction = this.compute(local, eventId, gated);
    this.offerSample(local, eventId, gated, reaction);
    return this.memo.add(local, eventId * 2 + gated, reaction[0], reaction[1]);
  }

  /** As `react`, past the memo. */
  compute(local: number, eventId: number, gated: 0 | 1): Numbered {
    const { behaviour, shared } = this;
    const state = this.locals[local];
    if (state.control.status !== 'active' || local === this.unstarted) return [UNHANDLED, 0];
    const event = this.eventFor(state, eventId);
    const where = (): string => this.where(event);
    const accepts = (): unknown => asModel(() => behaviour.accepts?.(this.stateOf(local), event));
    if (gated && behaviour.accepts && !purely(where, accepts)) return [DEFERRED, 0];
    const reactions = this.calls.react(where, [state.context, state.hidden, event], () =>
      behaviour.react(state, event),
    );
    const isFault = !gated && shared.outputs.listeners.length > 0 && this.faults.has(eventId);
    const branches = this.branchesOf(where, isFault ? announcingFault(reactions) : reactions);
    if (gated && !behaviour.byValue) this.refuseTransportDependence(state, eventId, reactions);
    if (branches.length === 0 || branches[0].label === undefined) {
      return [branches[0]?.next ?? UNHANDLED, branches[0]?.outputs ?? 0];
    }
    const stays = shared.mergesRepresentations && !behaviour.byValue ? this.firstOf.get(local) : local;
    return [stays, shared.outputs.fork(this.slot, branches)];
  }

  /** The number of an event that this actor gives itself, and that may hold parts of its state. */
  idOfOwn(event: AnyEvent, local: number, what: () => string): number {
    const { events, representations } = this.shared;
    if (this.behaviour.byValue) return events.idOf(event, undefined, what);
    const known = representations.know(event, what);
    return events.idOf(known.value as AnyEvent, representations.ofOwn(known, this.rootsOf(this.locals[local])));
  }

  private readonly contextName = (): string => `The context of ${this.id}`;
  private readonly hiddenName = (): string => `A timer, an invoke's input or a child of ${this.id}`;

  private where(event: AnyEvent): string {
    return `${this.id}, on "${typeOf(event)}"`;
  }

  private rootsOf({ context, hidden }: Local): Known[] {
    const { representations } = this.shared;
    const known = representations.know(context, this.contextName);
    return hidden ? [known, representations.know(hidden, this.hiddenName)] : [known];
  }

  /** The first local state with this interned data. If there is none, it is the one that is added next. */
  private firstWith(context: object, hidden: object | undefined, place: number): number {
    const { values } = this.shared;
    const data = values.idOf(hidden ? values.compose(undefined, [context, hidden]) : context);
    const first = this.firsts.get(data, place);
    if (first === ABSENT) this.firsts.add(data, place, this.locals.length);
    return first === ABSENT ? this.locals.length : first;
  }

  private idOf(representation: Representation, { id }: Control): number {
    const { values } = this.shared;
    return values.idOf(values.compose(undefined, [representation, id]));
  }

  /** An actor that is not by value gets a new copy of an event each time, as it would from a real network. */
  private eventFor(state: Local, eventId: number): AnyEvent {
    const { events, representations } = this.shared;
    const [event, representation = []] = events.at(eventId);
    if (this.behaviour.byValue) return event;
    return representations.build(event, representation, ({ held }) =>
      held === undefined ? undefined : representations.partsIn(this.rootsOf(state))[held]?.object,
    );
  }

  /** Within one process, a message may hold the very objects that its receiver has. That must make no difference. */
  private refuseTransportDependence(state: Local, eventId: number, reactions: Reactions | undefined): void {
    const { events, representations } = this.shared;
    const [event, representation = []] = events.at(eventId);
    if (!representation.some((entry) => typeof entry === 'object' && entry.old)) return;
    const own = representations.partsIn(this.rootsOf(state).slice(0, 1));
    let shares = false;
    const sharing = representations.build(event, representation, (_, value) => {
      const held = own.find((part) => part.value === value);
      shares ||= held !== undefined;
      return held?.object;
    });
    const where = (): string => this.where(event);
    if (!shares || this.calls.gives(reactions, where, () => this.behaviour.react(state, sharing))) return;
    throw new ModelError(
      `${where()} depends on whether an object in that message is the very one that it holds, or an equal ` +
        'copy, as it would be over a real network. Compare ids, not objects.',
    );
  }

  private offerSample(local: number, eventId: number, gated: 0 | 1, [next, outputs]: Numbered): void {
    const { behaviour, shared } = this;
    const state = this.locals[local];
    const [event] = shared.events.at(eventId);
    const where = (): string => this.where(event);
    const agrees = (): boolean => `${this.compute(local, eventId, gated)}` === `${next},${outputs}`;
    const kind = `${this.slot} ${state.control.id} ${typeOf(event)}`;
    if (!shared.sampler.offer(kind, () => ({ what: where(), agrees })) || behaviour.byValue) return;
    if (next === DEFERRED || state.control.status !== 'active' || local === this.unstarted) return;
    this.calls.refuseChangeInPlace(where, [state.context, state.hidden, event] as const, ([context, hidden, copy]) =>
      behaviour.react({ ...state, context, hidden }, copy),
    );
  }

  private branchesOf(where: () => string, reactions: Reactions | undefined): Branch[] {
    if (!reactions) return [];
    if ('control' in reactions) return [this.numbered(where, reactions)];
    return reactions.map((reaction) => this.numbered(where, reaction));
  }

  private numbered(where: () => string, reaction: Reaction): Branch {
    const { effects, label } = reaction;
    const next = this.numberOf(reaction);
    const outputs =
      effects.length > 0 ? this.shared.outputs.route(this.slot, effects, where, !this.behaviour.byValue) : 0;
    return { next, outputs, label };
  }
}
