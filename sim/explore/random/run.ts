import type { Action, Move } from '../../kernel/actions.ts';
import type { Judge } from '../../kernel/judge.ts';
import type { SeededRandom } from '../../kernel/seeded-random.ts';
import type { State } from '../../kernel/slots.ts';
import type { System } from '../../kernel/system.ts';
import { ModelError, reachedBy } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Signal } from '../../model/model.ts';
import type { Step } from '../../model/scenario.ts';
import type { ActionName } from '../../model/workload.ts';
import type { Failure } from '../../trace/counterexample.ts';
import { addToTotals, type RunSummary } from './tally.ts';

/** What a step must do to be taken: nothing at all, signal or change the state, or change the state. */
type Needs = 'nothing' | 'effect' | 'change';

/** Asked between steps: true ends the run where it is, undrained. */
export type Halt = (run: Run) => boolean;

/** Among more actions than this, drawing until one has a move would cost more than asking them all. */
const MANY_ACTIONS = 128;
/** Adding up the weights of so many actions costs as much as looking at one. */
const WEIGHTS_AN_ACTION = 8;

/** One path through a system, judged as it grows. */
export class Run {
  readonly system: System;
  readonly random: SeededRandom;
  readonly outcome: RunSummary = { steps: 0, violated: [], witnessed: [], signals: {}, rested: false };
  state: State;
  /** The actions looked through so far. In a system of many actors, that is where the time goes. */
  work = 0;
  /** Called before each step that a strategy picks. True says that it has taken one in its place. */
  beforeStep: (() => boolean) | undefined;
  /** See `CheckedWorkload`. */
  samples = false;
  readonly judge: Judge;
  private readonly keepGoing: boolean;
  private readonly halts: Halt | undefined;
  private readonly moves: Move[] = [];
  /** Kept only if liveness is judged. */
  private readonly states: State[] | undefined;
  private outOfScope = false;
  private firstBreak: { length: number; loop?: number } | undefined;

  constructor(judge: Judge, random: SeededRandom, keepGoing: boolean, halts?: Halt) {
    this.halts = halts;
    this.judge = judge;
    this.system = this.judge.system;
    this.random = random;
    this.keepGoing = keepGoing;
    this.state = this.system.initial;
    this.states = judge.promised.length > 0 ? [] : undefined;
  }

  /** A property is broken and the run is not meant to go on, or a constraint is met, or it is halted. */
  get over(): boolean {
    return (!this.keepGoing && this.firstBreak !== undefined) || this.outOfScope || this.halts?.(this) === true;
  }

  steps(length?: number): Step[] {
    return this.moves.slice(0, length).map(({ step }) => step);
  }

  /** The first broken property, with the steps up to there. */
  failure(): Failure | undefined {
    if (!this.firstBreak) return undefined;
    const { length, loop } = this.firstBreak;
    return { property: this.outcome.violated[0], steps: this.steps(length), loop };
  }

  start(): void {
    this.arrive(this.system.initialSignals);
    if (!this.system.hasStarted(this.state)) this.takeWeighted(() => 1);
  }

  take(move: Move, needs: Needs = 'effect'): boolean {
    const next = this.successor(move);
    if (!next) return false;
    if (!next.changed && (needs === 'change' || (needs === 'effect' && next.signals.length === 0))) return false;
    // Only a fault leads out of a deadlock.
    if (move.action.role === 'fault') this.judgeDeadlock();
    if (this.over) return true;
    if (this.moves.length === LIMITS.steps) throw new ModelError(`A run took more than ${LIMITS.steps} steps.`);
    this.outcome.steps = this.moves.push(move);
    this.state = next.state;
    this.arrive(next.signals);
    return true;
  }

  takeWeighted(weightOf: (action: ActionName) => number, take?: (move: Move) => boolean): boolean {
    return this.beforeStep?.() || this.takeAmong(weightOf, take);
  }

  /** Picks an actor's kind of action first and its data second, so that many variants do not starve a single one. */
  takeAmong(weightOf: (action: ActionName) => number, take = (move: Move): boolean => this.take(move)): boolean {
    let actions = this.system.actionsIn(this.state);
    if (actions.length > MANY_ACTIONS) actions = actions.filter((action) => action.movesIn(this.state).length > 0);
    this.work += this.system.actions.length;
    const weights = actions.map((action) => weightOf(action));
    for (let index = this.random.weighted(weights); index >= 0; index = this.random.weighted(weights)) {
      if (this.random.some(this.movesOf(actions[index]), take)) return true;
      weights[index] = 0;
      this.work += weights.length / WEIGHTS_AN_ACTION;
    }
    return false;
  }

  /** Takes what is bound to happen, heals included. Liveness is judged only at rest, where nothing more is owed. */
  drain(limit: number): void {
    const owed = ({ role }: ActionName): number => (role === 'progress' ? 1 : 0);
    const take = (move: Move): boolean => this.take(move, 'change');
    const end = Math.min(this.moves.length + limit, LIMITS.steps);
    while (this.moves.length < end && !this.over) {
      if (this.takeAmong(owed, take)) continue;
      this.outcome.rested = true;
      this.judgeDeadlock();
      const loop = this.moves.length;
      for (const { property } of this.states ? this.judge.unmet(this.states, loop) : [])
        this.break(property.name, loop);
      return;
    }
  }

  private movesOf(action: Action): readonly Move[] {
    const sample = this.samples ? action.rule.sample?.(this.random) : undefined;
    return sample ? [action.find(this.state, sample) as Move] : action.movesIn(this.state);
  }

  private successor(move: Move): ReturnType<System['take']> {
    try {
      return this.system.take(this.state, move);
    } catch (error) {
      throw reachedBy(error, () => [...this.steps(), move.step]);
    }
  }

  private arrive(signals: readonly Signal[]): void {
    const { outcome } = this;
    this.states?.push(this.state);
    for (const { name, value } of signals) {
      const amount = typeof value === 'number' ? value : 1;
      if (!Number.isFinite(amount)) throw new ModelError(`Signal "${name}" is ${amount}, which cannot be totalled.`);
      addToTotals(outcome.signals, name, 1, amount, amount);
    }
    const { judge, state } = this;
    if (!this.system.hasStarted(state)) return;
    this.outOfScope = judge.constraints.length > 0 && judge.boundaryOf(judge.sceneOf(state)) !== undefined;
    for (const { property } of judge.observe(state, signals, false)) {
      if (property.kind !== 'sometimes') this.break(property.name);
      else if (!outcome.witnessed.includes(property.name)) outcome.witnessed.push(property.name);
    }
  }

  private judgeDeadlock(): void {
    const findings = this.judge.onDeadlock ? this.judge.observe(this.state, []) : [];
    for (const { property } of findings) if (property === this.judge.onDeadlock) this.break(property.name);
  }

  private break(property: string, loop?: number): void {
    this.firstBreak ??= { length: this.moves.length, loop };
    if (!this.outcome.violated.includes(property)) this.outcome.violated.push(property);
  }
}
