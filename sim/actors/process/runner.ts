import type { Answer, Call } from '../../devices/device.ts';
import { DEVICES, deviceOf } from '../../devices/registry.ts';
import type { Reaction } from '../../kernel/behaviour.ts';
import { call, loseInbox, send, signal } from '../../model/effects.ts';
import { ModelError } from '../../model/errors.ts';
import type { AnyEvent } from '../../model/state.ts';
import { Histories, type History } from './histories.ts';
import { type Mail, withMail } from './mailbox.ts';
import { toEvent } from './messages.ts';
import { afterExit, afterTurn, inPhases, isImmediate, NOTHING, type PendingCall } from './pending.ts';
import { racesAfter } from './races.ts';
import type { Code } from './runtime/bundle.ts';
import { unpack } from './runtime/packing.ts';
import type { Emitted } from './runtime/turn.ts';
import {
  actorFor,
  type Bounds,
  boundOf,
  LOG_SIGNAL,
  PHASES,
  type Phase,
  type ProcessControl,
  type ProcessSpec,
  type ProcessState,
  STUCK,
  UNCAUGHT_SIGNAL,
  UNVERIFIED_SIGNAL,
  wordCrash,
} from './state.ts';
import { Variations } from './variations.ts';

export type ProcessReaction = Reaction<ProcessControl> & ProcessState;

const FIRST_PID = 1000;
const PIDS_PER_RESTART = 100;

/** Runs a process's code from its launch to its end, and turns each turn of it into the next state and its effects. */
export class ProcessRunner {
  /** Set once some run has met a bound. */
  whyTruncated: string | undefined;
  /** Whether its export has come to an end in some run. */
  hasEverEnded = false;
  readonly variations: Variations;
  readonly #id: string;
  readonly #ids: readonly string[];
  /** The actors whose devices want to hear of this process's launch and end. */
  readonly #listeners: readonly string[];
  readonly #index: number;
  readonly #spec: ProcessSpec;
  readonly #histories: Histories;
  readonly #controls: Map<string, ProcessControl> = new Map();
  #absorbed: History | undefined;

  constructor(id: string, ids: readonly string[], code: Code, spec: ProcessSpec) {
    const listening = DEVICES.filter(({ hear }) => hear).map((device) => actorFor(spec, device));
    this.#listeners = ids.filter((other) => listening.includes(other));
    this.#id = id;
    this.#ids = ids;
    this.#index = ids.indexOf(id);
    this.#spec = spec;
    this.#histories = new Histories(code, spec.liveInstances ?? code.liveInstances);
    this.variations = new Variations(code, this.#histories, spec.skips ?? []);
  }

  control(phase: Phase, bound?: keyof Bounds): ProcessControl {
    const control = this.#controls.get(bound ?? phase) ?? {
      id: PHASES.indexOf(phase) + (bound === 'timers' ? 1 : 0),
      value: phase,
      // Never `done`, as the clock and `verify` still call on a process that is over.
      status: 'active',
      waiting: this.#isWaiting(phase),
      matches: (value) => value === phase,
      hasTag: () => false,
      truncated: bound !== undefined,
    };
    if (bound) this.whyTruncated = this.#wordBound(bound);
    this.#controls.set(bound ?? phase, control);
    return control;
  }

  /** The effects that give a `Notice` to the devices. */
  notify(event: AnyEvent): AnyEvent[] {
    return this.#listeners.map((listener) => call(listener, { owner: this.#id, ...event }));
  }

  /** The effect that carries a call to its device. */
  callOn(made: Call & { readonly isTold?: true }): AnyEvent {
    const device = deviceOf(made);
    const actor = actorFor(this.#spec, device);
    if (!this.#ids.includes(actor))
      throw new ModelError(`${this.#id} calls ${made.call}, but the system has no actor "${actor}".`);
    return call(actor, { type: device.event, owner: this.#id, ...made });
  }

  /** Puts an event in the mailbox. A poll phase that has begun takes only what had come by then. */
  post(state: ProcessState, mail: Mail): ProcessState {
    const { context, hidden } = state;
    const isLate =
      context.timers.some(isImmediate) && this.#histories.at(hidden.history as number).turn.task.phase === 'poll';
    const mailbox = withMail(context, isLate ? { ...mail, afterImmediates: true } : mail);
    return { ...state, context: { ...context, mailbox } };
  }

  /** Gives a reaction with the history that it has led to, if the program's code has run in it. */
  watching<TResult>(react: () => TResult): [TResult, History | undefined] {
    this.#absorbed = undefined;
    return [react(), this.#absorbed];
  }

  launch(state: ProcessState, restarts: number): ProcessReaction {
    const { entry, params = {}, server: isServer, tab: isTab, awaits, isFormat1 } = this.#spec;
    const { now } = state.context;
    const { results, drewExtreme } = state.hidden;
    const pid = FIRST_PID + restarts * PIDS_PER_RESTART + this.#index;
    const launch = {
      id: this.#id,
      entry,
      params,
      life: restarts,
      pid,
      now,
      results,
      isServer,
      isTab,
      host: this.#spec.disk,
      isAlone: this.#spec.isAlone,
      isFormat1,
      pauses: !awaits && !isFormat1,
    };
    const fresh = { ...state, context: { ...NOTHING, now, restarts }, hidden: drewExtreme ? { drewExtreme } : {} };
    const next = this.#absorb(fresh, this.#histories.launched(launch));
    return { ...next, effects: [...this.notify({ type: 'weft.launched', pid }), ...next.effects] };
  }

  /** Gives the process an answer or, without one, fires its timer. */
  resume(state: ProcessState, id: number, answer?: Answer): ProcessReaction {
    return this.#absorb(state, this.#after(state, id, answer));
  }

  /** Whether anything could come of hearing an answer later and not at once. If not, search is spared that step. */
  mayHearLate(state: ProcessState, pending: PendingCall): boolean {
    const { calls, timers } = state.context;
    if (!pending.blocking && calls.length + timers.length > 1) return true;
    const { turn } = this.#after(state, pending.id, pending.answer);
    // If all that it does is to make its next calls, those can come as late as the answer could.
    const asksOnly = turn.asked.length > 0 && turn.started.length + turn.emitted.length === 0;
    return !asksOnly || turn.readsClock || turn.returned !== undefined || turn.crash !== undefined;
  }

  /** A kill, a power loss, or the end of an exit. */
  strike(state: ProcessState, isExit: boolean): ProcessReaction {
    const { restart, server } = this.#spec;
    const hasReturned = state.control.value === 'finishing';
    // A server's work goes on after its export has returned.
    const startsAgain = restart && !isExit && (server || !hasReturned);
    const control = this.control(startsAgain ? 'down' : hasReturned ? 'returned' : 'killed');
    return this.#end(state, control, [loseInbox()], !isExit);
  }

  /** Follows the process no further. */
  truncate({ effects, ...state }: ProcessReaction, bound: keyof Bounds): ProcessReaction {
    return this.#end(state, this.control('truncated', bound), effects);
  }

  #isWaiting(phase: Phase): boolean {
    const { server, awaits, watched } = this.#spec;
    if (phase === 'unstarted') return !awaits;
    return phase === 'running' ? !server : phase === 'stuck' || (phase === 'failed' && !watched);
  }

  #after({ context, hidden }: ProcessState, id: number, answer: Answer | undefined): History {
    const isFiring = context.timers.some((timer) => timer.id === id && timer.chain === undefined);
    const before = this.#histories.at(hidden.history as number);
    return this.#histories.after(before, { id, answer, now: context.now }, isFiring);
  }

  #effectOf(emitted: Emitted): AnyEvent {
    if ('told' in emitted) return this.callOn({ ...emitted.told, isTold: true });
    return 'to' in emitted ? send(emitted.to, toEvent(emitted.message)) : signal(emitted.signal, emitted.value);
  }

  #effectsOf({ turn, hasReadTime, last }: History): AnyEvent[] {
    const failure = this.#spec.awaits ? UNVERIFIED_SIGNAL : UNCAUGHT_SIGNAL;
    return [
      ...turn.logged.map((line) => signal(LOG_SIGNAL, line)),
      ...turn.emitted.map((one) => this.#effectOf(one)),
      ...(turn.crash ? [signal(failure, wordCrash(this.#id, turn.crash))] : []),
      ...(hasReadTime && !last?.before.hasReadTime ? this.notify({ type: 'weft.readTime' }) : []),
    ];
  }

  #absorb(state: ProcessState, history: History): ProcessReaction {
    const { turn } = history;
    this.#absorbed = history;
    const returned = state.hidden.returned ?? turn.returned;
    const pending = afterTurn(state.context, turn, { now: state.context.now, cause: history.last?.input.id });
    const context = {
      ...state.context,
      ...(this.#spec.isFormat1 ? pending : inPhases(pending, turn.task)),
      ...(turn.returned !== undefined && { value: unpack(returned as string) }),
      ...(turn.crash && { error: turn.crash }),
      ran: turn.ran,
      awaiting: returned === undefined ? turn.awaiting : undefined,
    };
    const { awaits, isFormat1 } = this.#spec;
    const racing = awaits && !isFormat1 && { isRacing: racesAfter(pending, turn, state.hidden.isRacing === true) };
    const next = {
      control: this.control(returned === undefined ? 'running' : 'finishing'),
      context,
      hidden: { ...state.hidden, history: history.number, returned, ...racing },
      effects: this.#effectsOf(history),
    };
    this.hasEverEnded ||= turn.returned !== undefined || turn.exited === true;
    if (turn.exited) return this.#exit(next);
    if (history.firings > boundOf(this.#spec, 'timers')) return this.truncate(next, 'timers');
    return history.inputs - history.firings > boundOf(this.#spec, 'calls') ? this.truncate(next, 'calls') : next;
  }

  #exit(state: ProcessReaction): ProcessReaction {
    const { awaits, watched } = this.#spec;
    const { context, hidden, effects } = state;
    const hasReturned = hidden.returned !== undefined;
    if (context.error) return this.#end(state, this.control(hasReturned && watched ? 'returned' : 'failed'), effects);
    if (!hasReturned) {
      const failure = awaits ? [signal(UNVERIFIED_SIGNAL, `${this.#id} ${STUCK}`)] : [];
      return this.#end(state, this.control('stuck'), [...effects, ...failure]);
    }
    const exiting = afterExit(context);
    if (awaits || exiting.calls.length === 0) return this.#end(state, this.control('returned'), effects);
    return { ...state, context: { ...context, ...exiting } };
  }

  /** The history is forgotten, so all the ways to one end are one state. */
  #end(
    { context, hidden }: ProcessState,
    control: ProcessControl,
    effects: readonly AnyEvent[],
    isKilled = false,
  ): ProcessReaction {
    const { returned, drewExtreme } = hidden;
    const { ran: _, awaiting, ...lasting } = context;
    return {
      control,
      context: { ...lasting, ...NOTHING, ...(control.value === 'stuck' && { awaiting }) },
      hidden: { returned, ...(drewExtreme && { drewExtreme }) },
      effects: [...effects, ...this.notify({ type: 'weft.ended', ...(isKilled && { isKilled }) })],
    };
  }

  #wordBound(name: keyof Bounds): string {
    return (
      `${this.#id} went on past its bound of ${boundOf(this.#spec, name)} ${name} (max-steps), and was followed no further. ` +
      `It may retry or poll without end. If it does end, raise bounds.${name}.`
    );
  }
}
