import type { Answer } from '../../devices/device.ts';
import { DEVICES } from '../../devices/registry.ts';
import type { Reaction } from '../../kernel/behaviour.ts';
import { call, loseInbox, send, signal } from '../../model/effects.ts';
import type { AnyEvent } from '../../model/state.ts';
import { Histories, type History } from './histories.ts';
import { toEvent } from './messages.ts';
import { afterExit, afterTurn, hasCallsInFlight, NOTHING, type PendingCall } from './pending.ts';
import type { Code } from './runtime/bundle.ts';
import { unpack } from './runtime/packing.ts';
import {
  actorFor,
  type Bounds,
  DEFAULT_BOUNDS,
  isAlive,
  PHASES,
  type Phase,
  type ProcessControl,
  type ProcessSpec,
  type ProcessState,
  UNCAUGHT_SIGNAL,
  UNVERIFIED_SIGNAL,
  wordCrash,
} from './state.ts';

export type ProcessReaction = Reaction<ProcessControl> & ProcessState;

const FIRST_PID = 1000;
const PIDS_PER_RESTART = 100;
/** `verify` branches little, so it can be followed much further. */
const VERIFY_FACTOR = 20;

/** Runs a process's code from its launch to its end, and turns each turn of it into the next state and its effects. */
export class ProcessRunner {
  /** Set once some run has met a bound. */
  cutShort: string | undefined;
  readonly #id: string;
  /** The actors whose devices want to hear of this process's launch and end. */
  readonly #listeners: readonly string[];
  readonly #index: number;
  readonly #spec: ProcessSpec;
  readonly #histories: Histories;
  readonly #controls: Map<string, ProcessControl> = new Map();

  constructor(id: string, ids: readonly string[], code: Code, spec: ProcessSpec) {
    const listening = DEVICES.filter(({ hear }) => hear).map((device) => actorFor(spec, device));
    this.#listeners = ids.filter((other) => listening.includes(other));
    this.#id = id;
    this.#index = ids.indexOf(id);
    this.#spec = spec;
    this.#histories = new Histories(code, spec.liveInstances ?? code.liveInstances);
  }

  control(phase: Phase, bound?: keyof Bounds): ProcessControl {
    const control = this.#controls.get(bound ?? phase) ?? {
      id: PHASES.indexOf(phase) + (bound === 'timers' ? 1 : 0),
      value: phase,
      // Never `done`, as the clock and `verify` still call on a process that is over.
      status: 'active',
      waiting: isAlive(phase) || (phase === 'failed' && !this.#spec.watched),
      matches: (value) => value === phase,
      hasTag: () => false,
      cut: bound !== undefined,
    };
    if (bound) this.cutShort = this.#wordBound(bound);
    this.#controls.set(bound ?? phase, control);
    return control;
  }

  /** The effects that give a `Notice` to the devices. */
  notify(event: AnyEvent): AnyEvent[] {
    return this.#listeners.map((listener) => call(listener, { owner: this.#id, ...event }));
  }

  launch(state: ProcessState, restarts: number): ProcessReaction {
    const { entry, params = {} } = this.#spec;
    const { now } = state.context;
    const pid = FIRST_PID + restarts * PIDS_PER_RESTART + this.#index;
    const launch = { id: this.#id, entry, params, life: restarts, pid, now, results: state.hidden.results };
    const fresh = { ...state, context: { ...NOTHING, now, restarts }, hidden: {} };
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
    const { readsClock, started, emitted, returned } = this.#after(state, pending.id, pending.answer).turn;
    return readsClock || started.length > 0 || (this.#spec.endShows && (emitted.length > 0 || returned !== undefined));
  }

  /** A kill, a power loss, or the end of an exit. */
  strike(state: ProcessState): ProcessReaction {
    const { restart } = this.#spec;
    const phase = state.control.value === 'finishing' ? 'returned' : restart ? 'down' : 'killed';
    return this.#end(state, this.control(phase), [loseInbox()]);
  }

  #after({ context, hidden }: ProcessState, id: number, answer: Answer | undefined): History {
    return this.#histories.after(this.#histories.at(hidden.history as number), { id, answer, now: context.now });
  }

  #absorb(state: ProcessState, history: History): ProcessReaction {
    const { turn } = history;
    const moment = { now: state.context.now, epoch: history.answers, cause: history.last?.input.id };
    const returned = state.hidden.returned ?? turn.returned;
    const context = {
      ...state.context,
      ...afterTurn(state.context, turn, moment),
      ...(turn.returned !== undefined && { value: unpack(returned as string) }),
      ...(turn.crash && { error: turn.crash }),
    };
    const next = { control: state.control, context, hidden: { history: history.number, returned } };
    const effects: AnyEvent[] = turn.emitted.map((one) =>
      'to' in one ? send(one.to, toEvent(one.message)) : signal(one.signal, one.value),
    );
    if (turn.crash) {
      effects.push(signal(this.#spec.awaits ? UNVERIFIED_SIGNAL : UNCAUGHT_SIGNAL, wordCrash(this.#id, turn.crash)));
      return this.#end(
        next,
        this.control(returned === undefined || !this.#spec.watched ? 'failed' : 'returned'),
        effects,
      );
    }
    const exiting = turn.exited && !this.#spec.awaits && afterExit(context);
    if (exiting && hasCallsInFlight(exiting)) {
      return { ...next, context: { ...context, ...exiting }, control: this.control('finishing'), effects };
    }
    if (turn.exited || (returned !== undefined && !hasCallsInFlight(context))) {
      return this.#end(next, this.control('returned'), effects);
    }
    if (history.firings > this.#bound('timers')) return this.#end(next, this.control('truncated', 'timers'), effects);
    if (history.answers > this.#bound('calls')) return this.#end(next, this.control('truncated', 'calls'), effects);
    return { ...next, control: this.control(returned === undefined ? 'running' : 'finishing'), effects };
  }

  /** The history is forgotten, so all the ways to one end are one state. */
  #end({ context, hidden }: ProcessState, control: ProcessControl, effects: readonly AnyEvent[]): ProcessReaction {
    return {
      control,
      context: { ...context, ...NOTHING },
      hidden: { returned: hidden.returned },
      effects: [...effects, ...this.notify({ type: 'weft.ended' })],
    };
  }

  #bound(name: keyof Bounds): number {
    return (this.#spec.bounds?.[name] ?? DEFAULT_BOUNDS[name]) * (this.#spec.awaits ? VERIFY_FACTOR : 1);
  }

  #wordBound(name: keyof Bounds): string {
    return (
      `${this.#id} went on past its bound of ${this.#bound(name)} ${name} (max-steps), and was followed no further. ` +
      `It may retry or poll without end. If it does end, raise bounds.${name}.`
    );
  }
}
