import { ModelError } from '../model/errors.ts';
import type { Signal } from '../model/model.ts';
import { type Component, DEFERRED, UNHANDLED } from './component.ts';
import {
  type Branch,
  CALL,
  DELIVER,
  FORK,
  type Output,
  type Outputs,
  PLACE,
  RELEASE,
  REPLY,
  SIGNAL,
  SURVEY,
  TO_CALLERS_INBOX,
} from './outputs.ts';
import { actorAt, inboxOf, type State } from './slots.ts';
import { activityOfAll } from './survey.ts';

const MAX_CASCADE = 500;
export const NO_BUDGET = -1;
export const NO_SLOT = -1;
export const SEVERAL_SLOTS = -2;

interface Caller {
  readonly slot: number;
  readonly output: Output;
  readonly outer: Caller | undefined;
}

/** Sees each output as it is carried out; for a reply, also the call that it answers. */
export type Observer = (output: Output, answered?: Output) => void;

/**
 * The step function. Search, simulation, shrinking, replay and the viewer all come through `execute`.
 * It works in place on `vector` and keeps a log of its writes, so that a search allocates nothing for a step.
 */
export class Stepper {
  readonly vector: State;
  /** The slots written, and what each held before. A slot may appear more than once. */
  readonly written: number[] = [];
  readonly overwritten: number[] = [];
  writes = 0;
  readonly signals: Signal[] = [];
  /** Whether the step has sent, called or lost anything: reached beyond one actor and the head of its inbox. */
  outward = false;
  /** The actor that took the last step. */
  actor = 0;
  /** The one slot that the last `execute` read beyond its actor and that actor's inbox. Negative for none, or several. */
  partner: number = NO_SLOT;
  /** The fairness constraints that the step has ended without serving them. */
  readonly released: string[] = [];
  /** The branches to take at the forks of the next `execute`. */
  picks: readonly number[] = [];
  /** Set if the last `execute` stopped at a fork for which it had no pick. */
  fork: readonly Branch[] | undefined;
  observer: Observer | undefined;
  /** Sees each reaction to an output, by the slot, its local state, the event and the next local state. */
  tracer: ((slot: number, local: number, event: number, next: number) => void) | undefined;
  private picked = 0;
  private readonly components: readonly Component[];
  private readonly outputs: Outputs;
  private readonly lists: Outputs['lists'];

  constructor(components: readonly Component[], outputs: Outputs, width: number) {
    this.components = components;
    this.outputs = outputs;
    this.lists = outputs.lists;
    this.vector = new Int32Array(width);
  }

  load(state: State): void {
    this.vector.set(state);
    this.forget();
  }

  /** Moves `slot` to `next` and carries out all that follows. False if a part of that blocks; `undo` either way. */
  execute(slot: number, next: number, outputs: number, budgetSlot: number): boolean {
    this.actor = actorAt(slot);
    this.partner = NO_SLOT;
    this.picked = 0;
    this.write(slot, next);
    if (budgetSlot !== NO_BUDGET) this.write(budgetSlot, this.vector[budgetSlot] + 1);
    return outputs === 0 || this.cascade(outputs, undefined, 0);
  }

  /** Whether the step has left the state different. Calls can write a slot and then write it back. */
  changed(): boolean {
    const { written, overwritten, vector } = this;
    if (this.writes < 2) return this.writes === 1;
    for (let index = 0; index < this.writes; index++) {
      const slot = written[index];
      if (vector[slot] !== overwritten[index] && written.indexOf(slot) === index) return true;
    }
    return false;
  }

  undo(): void {
    for (let index = this.writes - 1; index >= 0; index--) this.vector[this.written[index]] = this.overwritten[index];
    this.forget();
  }

  /** Makes what `vector` holds now the state to which `undo` returns. */
  forget(): void {
    this.writes = 0;
    this.outward = false;
    this.fork = undefined;
    if (this.released.length > 0) this.released.length = 0;
    if (this.signals.length > 0) this.signals.length = 0;
  }

  /** For a step whose result is remembered from an earlier `execute`. */
  write(slot: number, value: number): void {
    if (this.vector[slot] === value) return;
    this.written[this.writes] = slot;
    this.overwritten[this.writes++] = this.vector[slot];
    this.vector[slot] = value;
  }

  private branch({ slot, branches = [] }: Output, caller: Caller | undefined, depth: number): boolean {
    if (this.picked === this.picks.length) {
      this.fork = branches;
      return false;
    }
    const { next, outputs } = branches[this.picks[this.picked++]];
    this.write(slot, next);
    return this.cascade(outputs, caller, depth + 1);
  }

  private survey({ event }: Output): number {
    const { components, vector } = this;
    this.partner = SEVERAL_SLOTS;
    const activity = activityOfAll(components.length, (slot) => components[slot].activityOf(vector[slot]));
    return this.outputs.surveyed(event, activity);
  }

  private cascade(list: number, caller: Caller | undefined, depth: number): boolean {
    if (depth > MAX_CASCADE)
      throw new ModelError(`Calls and replies go on for over ${MAX_CASCADE} rounds in one step.`);
    const outputs = this.lists[list];
    for (let index = 0; index < outputs.length; index++) {
      const output = outputs[index];
      const { op } = output;
      this.observer?.(output, caller?.output);
      if (op === SIGNAL) {
        this.signals.push(output.signal as Signal);
        continue;
      }
      if (op === RELEASE) {
        this.released.push(...(output.constraints as string[]));
        continue;
      }
      if (op !== DELIVER) this.outward = true;
      if (op >= FORK) {
        this.partner = SEVERAL_SLOTS;
        if (op === PLACE) this.write(output.slot, output.event);
        else if (!this.branch(output, caller, depth)) return false;
        continue;
      }
      let { slot } = output;
      // An inbox never replies, but it may have to know who waits for its actor's reply.
      let nextCaller = op === DELIVER ? undefined : caller;
      if (op === TO_CALLERS_INBOX && caller) slot = inboxOf(caller.slot);
      if (op === CALL) nextCaller = { slot: output.source, output, outer: caller };
      if (op === REPLY) {
        if (!caller) throw new ModelError(`${this.components[slot].id} replies, but no call is waiting for it.`);
        slot = caller.slot;
        nextCaller = caller.outer;
      }
      if (actorAt(slot) !== this.actor && slot !== this.partner) {
        this.partner = this.partner === NO_SLOT ? slot : SEVERAL_SLOTS;
      }
      const component = this.components[slot];
      const event = op === SURVEY ? this.survey(output) : output.event;
      const at = component.react(this.vector[slot], event, op === DELIVER || op === CALL ? 1 : 0);
      const next = component.memo.rows[at];
      if (next === DEFERRED || (next === UNHANDLED && (op === CALL || op === SURVEY))) return false;
      if (next === UNHANDLED) continue;
      this.tracer?.(slot, this.vector[slot], event, next);
      this.write(slot, next);
      const further = component.memo.rows[at + 1];
      if (further !== 0 && !this.cascade(further, nextCaller, depth + 1)) return false;
    }
    return true;
  }
}
