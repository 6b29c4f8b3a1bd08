import type { AnyEventObject, AnyMachineSnapshot, MachineContext } from 'xstate';
import { NOTHING_PENDING, type Pending, performAll, type Timer, withoutInvocation } from '../machines/actions.ts';
import { actorState, type Shell, Shells } from '../machines/shell.ts';
import { type Macrostep, PureMachine } from '../machines/xstate.ts';
import type { ActorSpec } from '../model/actor.ts';
import { send } from '../model/effects.ts';
import { ModelError } from '../model/errors.ts';
import type { ActorState } from '../model/state.ts';
import { purely } from './purity.ts';
import { ABSENT, Ints, PairTable } from './tables.ts';
import type { Values } from './values.ts';

/** In place of a next local state: the machine has no transition for the event. */
export const UNHANDLED = -1;
/** In place of a next local state: `accepts` says not yet. */
export const DEFERRED = -2;

// A machine is run twice over on its first transitions, and now and then after, to catch hidden state.
const FIRST_RERUNS = 100;
const RERUN_EVERY = 64;

export interface Reaction {
  readonly next: number;
  /** The id of a list of outputs; 0 for none. */
  readonly outputs: number;
}

export interface Surroundings {
  readonly values: Values;
  readonly peers: readonly string[];
  route(effects: readonly AnyEventObject[]): number;
}

/** One machine, an actor or an inbox, as a memoised function over small integers. */
export class Component {
  readonly id: string;
  readonly spec: ActorSpec;
  readonly pure: PureMachine;
  readonly shells: Shells;
  /** (local state, event id * 2 + gated) -> (next local state, outputs) */
  readonly memo: PairTable = new PairTable();
  private readonly around: Surroundings;
  private readonly locals: PairTable = new PairTable();
  private readonly shellIds: Ints = new Ints();
  private readonly contexts: MachineContext[] = [];
  private readonly contextName: string;
  private runs = 0;

  constructor(id: string, spec: ActorSpec, around: Surroundings) {
    this.id = id;
    this.spec = spec;
    this.around = around;
    this.pure = new PureMachine(id, spec.machine, around.peers);
    this.shells = new Shells(this.pure, around.values);
    this.contextName = `The context of ${id}`;
  }

  get lastLocal(): number {
    return this.contexts.length - 1;
  }

  shellOf(local: number): Shell {
    return this.shells.all[this.shellIds.items[local]];
  }

  stateOf(local: number): ActorState {
    return actorState(this.id, this.shellOf(local), this.contexts[local]);
  }

  localOf(shell: Shell, rawContext: MachineContext): number {
    const { values } = this.around;
    const context = values.intern(rawContext, this.contextName);
    const known = this.locals.get(values.idOf(context), shell.id);
    if (known !== ABSENT) return known;
    this.locals.add(values.idOf(context), shell.id, this.contexts.length);
    this.shellIds.push(shell.id);
    return this.contexts.push(context) - 1;
  }

  start(): Reaction {
    return this.checked(
      () => `${this.id}, on starting`,
      () => this.absorb(this.pure.start(this.spec.input), NOTHING_PENDING),
    );
  }

  /** The index in `memo.rows` of the reaction. `gated` is 1 for a message or a call, which `accepts` may defer. */
  react(local: number, eventId: number, gated: 0 | 1): number {
    const at = this.memo.find(local, eventId * 2 + gated);
    if (at !== ABSENT) return at;
    const event = this.around.values.at<AnyEventObject>(eventId);
    const { next, outputs } = this.checked(
      () => `${this.id}, on "${(event.type.startsWith('weft.') && event.event?.type) || event.type}"`,
      () => this.run(local, event, gated),
    );
    return this.memo.add(local, eventId * 2 + gated, next, outputs);
  }

  private checked(where: () => string, run: () => Reaction): Reaction {
    const first = purely(where, run);
    if (++this.runs > FIRST_RERUNS && this.runs % RERUN_EVERY !== 0) return first;
    const second = purely(where, run);
    if (first.next === second.next && first.outputs === second.outputs) return first;
    throw new ModelError(`${where()} is impure: the same state and event gave two different results.`);
  }

  private run(local: number, event: AnyEventObject, gated: 0 | 1): Reaction {
    const shell = this.shellOf(local);
    if (shell.snapshot.status !== 'active') return { next: UNHANDLED, outputs: 0 };
    if (gated && this.spec.accepts && !this.spec.accepts(this.stateOf(local), event)) {
      return { next: DEFERRED, outputs: 0 };
    }
    const snapshot = { ...shell.snapshot, context: this.contexts[local] } as AnyMachineSnapshot;
    if (event.type === 'weft.timer') return this.fire(snapshot, shell.pending, event.timer);
    if (event.type === 'weft.settle') {
      const step = this.pure.transition(snapshot, event.event);
      if (step.snapshot.status === 'error') throw new Error(`no onError handles the failure of "${event.id}".`);
      return this.absorb(step, withoutInvocation(shell.pending, event.id));
    }
    const step = this.pure.transition(snapshot, event);
    return step.handled ? this.absorb(step, shell.pending, shell) : { next: UNHANDLED, outputs: 0 };
  }

  private fire(snapshot: AnyMachineSnapshot, pending: Pending, timer: Timer): Reaction {
    const left = { ...pending, timers: pending.timers.toSpliced(pending.timers.indexOf(timer), 1) };
    if (timer.to === undefined) return this.absorb(this.pure.transition(snapshot, timer.event), left);
    const actions = [{ type: 'xstate.emit', params: { event: send(timer.to, timer.event) }, exec: undefined }];
    return this.absorb({ snapshot, actions, handled: true }, left);
  }

  private absorb(step: Macrostep, before: Pending, previous?: Shell): Reaction {
    const effects: AnyEventObject[] = [];
    const pending = performAll(this.spec, step, before, effects);
    const { snapshot } = step;
    const unmoved =
      previous?.pending === pending &&
      previous.snapshot._nodes === snapshot._nodes &&
      previous.snapshot.historyValue === snapshot.historyValue;
    const next = this.localOf(unmoved ? previous : this.shells.of(snapshot, pending), snapshot.context);
    return { next, outputs: effects.length === 0 ? 0 : this.around.route(effects) };
  }
}
