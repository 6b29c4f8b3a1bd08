import { ModelError } from '../model/errors.ts';
import type { ActorState, AnyEvent } from '../model/state.ts';
import type { Behaviour, Local, Reaction, Reactions } from './behaviour.ts';
import { hasParts, partsOf, walk } from './codec.ts';
import type { Events } from './events.ts';
import { type Form, type Forms, pathsIn, type Trait } from './forms.ts';
import type { Branch, Outputs } from './outputs.ts';
import { asModel, purely } from './purity.ts';
import { ABSENT, Ints, PairTable } from './tables.ts';
import type { Values } from './values.ts';

/** In place of a next local state: the actor has no transition for the event. */
export const UNHANDLED = -1;
/** In place of a next local state: `accepts` says not yet. */
export const DEFERRED = -2;

// A behaviour by value is run twice over on its first transitions, and now and then after, to catch hidden state.
const FIRST_RERUNS = 100;
const RERUN_EVERY = 64;

/** A reaction in numbers: the next local state, and a list of outputs, 0 for none. */
export type Numbered = readonly [next: number, outputs: number];

/** What the components of one System share. */
export interface Shared {
  readonly values: Values;
  readonly forms: Forms;
  readonly events: Events;
  readonly outputs: Outputs;
  /** Whether equal values count as one, whatever their forms. Only a search that audits this may ask for it. */
  readonly mergesForms: boolean;
}

const dataOf = ({ context, hidden }: Local): unknown[] => [context, hidden];

/** One slot's behaviour, an actor's or an inbox's, as a memoised function over small integers. */
export class Component {
  readonly id: string;
  readonly behaviour: Behaviour;
  /** By number. */
  readonly locals: Local[] = [];
  /** For a local state that has been met in several forms, the numbers of all of them, its own first. */
  readonly variants: Map<number, number[]> = new Map();
  /** (local state, event id * 2 + gated) -> (next local state, outputs) */
  readonly memo: PairTable = new PairTable();
  /** The local state before the step `start`, in a system that has one. */
  unstarted: number = ABSENT;
  private readonly slot: number;
  private readonly shared: Shared;
  /** (data, control) -> the first local state that has them */
  private readonly firsts: PairTable = new PairTable();
  /** (first local state, form) -> local state */
  private readonly formed: PairTable = new PairTable();
  private readonly firstOf: Ints = new Ints();
  private runs = 0;

  constructor(id: string, slot: number, behaviour: Behaviour, shared: Shared) {
    this.id = id;
    this.slot = slot;
    this.behaviour = behaviour;
    this.shared = shared;
  }

  stateOf(local: number): ActorState {
    const { control, context } = this.locals[local];
    const { value, status, matches, hasTag } = control;
    const children = this.behaviour.childrenOf?.(this.locals[local]) ?? [];
    return { id: this.id, value, context, status, matches, hasTag, children };
  }

  /** Whether two local states differ by no more than their forms, or by what the behaviour calls bookkeeping. */
  alike(one: number, other: number): boolean {
    const { behaviour, firstOf, locals } = this;
    if (one === other || (!behaviour.byValue && firstOf.get(one) === firstOf.get(other))) return true;
    if (!behaviour.gist || locals[one].control !== locals[other].control) return false;
    const [first, second] = [one, other].map((local) => behaviour.gist?.(locals[local].context));
    return this.shared.values.intern(first, this.id) === this.shared.values.intern(second, this.id);
  }

  numberOf(local: Local): number {
    const { values, forms, mergesForms } = this.shared;
    const { control } = local;
    const context = this.behaviour.byValue
      ? values.intern(local.context, this.contextName)
      : values.internAgain(local.context, this.contextName);
    const hidden = local.hidden && values.intern(local.hidden, this.hiddenName);
    const data = values.idOf(hidden ? values.intern([context, hidden], this.id) : context);
    const where = (this.behaviour.byValue ? control.id : (control.likeness ?? control.id)) * 2 + (hidden ? 1 : 0);
    let first = this.firsts.get(data, where);
    if (first === ABSENT) {
      first = this.locals.length;
      this.firsts.add(data, where, first);
      if (this.behaviour.byValue) this.locals.push({ control, context, hidden });
    }
    if (this.behaviour.byValue) return first;
    const form = values.idOf(values.intern([forms.of(dataOf(local)), control.id], this.id));
    let number = this.formed.get(first, form);
    if (number === ABSENT) {
      number = this.locals.push({ control, context: local.context, hidden: local.hidden }) - 1;
      this.formed.add(first, form, number);
      this.firstOf.set(number, first);
      if (number !== first && !this.variants.get(first)?.push(number)) this.variants.set(first, [first, number]);
    }
    return mergesForms ? first : number;
  }

  /** The same for two variants that differ by key order alone. */
  blindFormOf(local: number): unknown {
    const { forms, values } = this.shared;
    return values.intern([forms.blind(forms.of(dataOf(this.locals[local]))), this.locals[local].control.id], this.id);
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
    return this.checked(
      () => `${this.id}, on starting`,
      [],
      () => this.behaviour.start(given),
    );
  }

  /** The index in `memo.rows` of the reaction. `gated` is 1 for a message or a call, which `accepts` may defer. */
  react(local: number, eventId: number, gated: 0 | 1): number {
    const at = this.memo.find(local, eventId * 2 + gated);
    if (at !== ABSENT) return at;
    const reaction = this.compute(local, eventId, gated);
    return this.memo.add(local, eventId * 2 + gated, reaction[0], reaction[1]);
  }

  /** As `react`, past the memo. */
  compute(local: number, eventId: number, gated: 0 | 1): Numbered {
    const { values, events, forms } = this.shared;
    const [event, form] = events.at(eventId);
    if (!form || this.behaviour.byValue) return this.run(local, event, gated);
    const data = dataOf(this.locals[local]);
    const held = ({ held: path }: Trait): unknown =>
      path?.reduce<unknown>((part, index) => (hasParts(part) ? partsOf(part)[index] : undefined), data);
    const result = this.run(local, forms.build(event, form, held), gated);
    if (!form.some(({ old }) => old)) return result;

    const own = new Map<unknown, object>();
    walk(this.locals[local].context, (found) => own.set(values.intern(found, this.id), found));
    let matches = 0;
    const same = forms.build(event, form, (_, part) => own.has(part) && ++matches && own.get(part));
    if (matches === 0 || this.agree(result, this.run(local, same, gated))) return result;
    throw new ModelError(
      `${this.where(event)} depends on whether an object in that message is the very one that it holds, or an equal ` +
        'copy, as it would be over a real network. Compare ids, not objects.',
    );
  }

  /** The form of an event that this actor gives itself, and that may hold parts of its state. */
  formOfOwn(event: AnyEvent, local: number): Form | undefined {
    if (this.behaviour.byValue) return undefined;
    let paths: Map<object, number[]> | undefined;
    return this.shared.forms.of([event], (found) => {
      paths ??= pathsIn(dataOf(this.locals[local]));
      return paths.has(found) ? { held: paths.get(found) } : undefined;
    });
  }

  /** Runs the model's code on `given`, which it must leave alone. A second run shows which objects are constants. */
  call<TResult>(where: () => string, given: readonly unknown[], run: () => TResult, again = false): TResult[] {
    const { values, forms } = this.shared;
    const once = (): TResult => purely(where, () => values.guarding(given, () => asModel(run)));
    if (this.behaviour.byValue) return again ? [once(), once()] : [once()];
    const results = [once(), once()];
    const payload = (result: unknown): unknown =>
      [result].flat().map((one) => (hasParts(one) && 'control' in one ? { ...one, control: undefined } : one));
    purely(where, () =>
      forms.learn(
        payload(results[0]),
        payload(results[1]),
        walk(given, () => true),
      ),
    );
    return results;
  }

  private readonly contextName = (): string => `The context of ${this.id}`;
  private readonly hiddenName = (): string => `A timer, an invoke's input or a child of ${this.id}`;

  private where(event: AnyEvent): string {
    return `${this.id}, on "${(event.type.startsWith('weft.') && event.event?.type) || event.type}"`;
  }

  private agree([next, outputs]: Numbered, [otherNext, otherOutputs]: Numbered): boolean {
    const { outputs: lists } = this.shared;
    const sameNext = next < 0 || otherNext < 0 ? next === otherNext : this.alike(next, otherNext);
    return sameNext && lists.spell(outputs) === lists.spell(otherOutputs);
  }

  private run(local: number, event: AnyEvent, gated: 0 | 1): Numbered {
    const { behaviour } = this;
    const state = this.locals[local];
    if (state.control.status !== 'active' || local === this.unstarted) return [UNHANDLED, 0];
    const where = (): string => this.where(event);
    if (
      gated &&
      behaviour.accepts &&
      !purely(where, () => asModel(() => behaviour.accepts?.(this.stateOf(local), event)))
    ) {
      return [DEFERRED, 0];
    }
    const branches = this.checked(where, [state.context, state.hidden, event], () => behaviour.react(state, event));
    if (branches.length === 0 || branches[0].label === undefined) {
      return [branches[0]?.next ?? UNHANDLED, branches[0]?.outputs ?? 0];
    }
    const stays = this.shared.mergesForms && !behaviour.byValue ? this.firstOf.get(local) : local;
    return [stays, this.shared.outputs.fork(this.slot, branches)];
  }

  private checked(where: () => string, given: readonly unknown[], run: () => Reactions | undefined): Branch[] {
    const again = ++this.runs <= FIRST_RERUNS || this.runs % RERUN_EVERY === 0;
    const results = this.call(where, given, run, again);
    const first = this.branchesOf(where, results[0], given);
    if (results.length === 1) return first;
    const second = this.branchesOf(where, results[1], given);
    const same = ({ next, outputs }: Branch, at: number): boolean =>
      next === first[at].next && outputs === first[at].outputs;
    if (second.length === first.length && second.every(same)) return first;
    throw new ModelError(`${where()} is impure: the same state and event gave two different results.`, {
      code: 'impure-model',
    });
  }

  private branchesOf(where: () => string, reactions: Reactions | undefined, given: readonly unknown[]): Branch[] {
    if (!reactions) return [];
    if ('control' in reactions) return [this.numbered(where, reactions, given)];
    return reactions.map((reaction) => this.numbered(where, reaction, given));
  }

  private numbered(where: () => string, reaction: Reaction, given: readonly unknown[]): Branch {
    const { effects, label } = reaction;
    const next = this.numberOf(reaction);
    if (effects.length === 0) return { next, outputs: 0, label };
    let old: Set<object> | undefined;
    const formOf = (event: AnyEvent): Form =>
      this.shared.forms.of([event], (found) => {
        old ??= walk([given, dataOf(reaction)], () => true);
        return old.has(found) ? { old: true } : undefined;
      });
    const outputs = this.shared.outputs.route(this.slot, effects, where, this.behaviour.byValue ? undefined : formOf);
    return { next, outputs, label };
  }
}
