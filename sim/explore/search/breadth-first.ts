import type { Move } from '../../kernel/actions.ts';
import type { Finding, Judge, StateWatch } from '../../kernel/judge.ts';
import type { State } from '../../kernel/slots.ts';
import { ModelError, reachedBy } from '../../model/errors.ts';
import type { Step } from '../../model/scenario.ts';
import { pathWithin, storedState } from './paths.ts';
import { type Limits, Stopped } from './space/limits.ts';
import { ReductionInvalidated, type Space, type Visitor } from './space/space.ts';
import { Store } from './space/store.ts';
import { Successors } from './successors.ts';

/** The clock is read once in this many states, and more often while states are slow. */
const MAX_STRIDE = 1024;
/** A false assumption of a reduction mostly shows by now, long before the audit at the end. */
const EARLY_AUDIT = 256;

/** What a state and a memoised value or transition cost, in about microseconds. */
const WORK = { state: 2, memo: 40, checkEvery: 32 };

/** Of a memoised value or transition. It is 200 to 450 for marks, workspace and yjs in Node. */
const MEMO_BYTES = 500;

/** Is shown a search once that has done so much work, and may end it by throwing. */
export interface Reviewer {
  readonly work: number;
  review(search: BreadthFirst): Promise<void>;
}

/** Walks a space until a property is violated, a bound is met, or nothing is left. */
export class BreadthFirst implements Visitor {
  readonly store: Store;
  readonly successors: Successors | undefined;
  readonly witnessed: Set<string> = new Set();
  /** For each constraint, the number of states from which it has kept the search from going on. */
  readonly cutOff: Map<string, number> = new Map();
  /** 1 if the first stored state is the one before the step `start`. */
  readonly unstarted: number;
  depth = 0;
  /** The number of states up to each depth. */
  readonly levels: number[] = [1];
  readonly space: Space;
  private readonly judge: Judge;
  private readonly limits: Limits;
  private watches: readonly StateWatch[];
  private hit: (Finding & { index: number }) | undefined;
  private cursor = 0;
  private levelEnd = 1;
  private readonly memoBefore: number;
  private reviewer: Reviewer | undefined;
  private isDue = false;
  private horizon = Number.POSITIVE_INFINITY;

  constructor(space: Space, judge: Judge, limits: Limits) {
    this.space = space;
    this.judge = judge;
    this.limits = limits;
    this.watches = judge.onStates;
    this.unstarted = Number(!space.system.hasStarted(space.system.initial));
    this.successors = judge.promised.length > 0 ? new Successors() : undefined;
    this.store = new Store(() => space.system.greatest(), this.successors?.targets);
    this.memoBefore = space.system.memoSize;
  }

  get states(): number {
    return this.store.size - this.unstarted;
  }

  get transitions(): number {
    return Math.max(this.store.offered - 1, 0);
  }

  get expanded(): number {
    return this.cursor;
  }

  /** A measure of time and memory that is the same on every machine. */
  get work(): number {
    return this.store.size * WORK.state + (this.space.system.memoSize - this.memoBefore) * WORK.memo;
  }

  /** Whether a constraint keeps the search from going on from a state. */
  isBoundary(state: State): boolean {
    const { judge } = this;
    return judge.constraints.length > 0 && judge.system.hasStarted(state) && !!judge.boundaryOf(judge.sceneOf(state));
  }

  /** Undefined once every state has been judged and none violates. Throws Stopped at a bound, or beyond `horizon`. */
  async run(reviewer?: Reviewer, horizon = this.horizon): Promise<{ property: string; steps: Step[] } | undefined> {
    const { space, store, limits } = this;
    this.reviewer = reviewer;
    this.horizon = horizon;
    const { maxStates = Number.POSITIVE_INFINITY, maxDepth } = limits.options;
    store.offer(space.representative(space.system.initial));
    store.flush();
    store.limit = maxDepth === 0 ? 1 : maxStates + this.unstarted;
    this.judge.inSignals(space.system.initialSignals, () => space.system.initial, this.found);
    const starting = this.hit?.property.name;
    if (starting !== undefined) return { property: starting, steps: [] };
    try {
      await this.walk();
    } catch (error) {
      throw error instanceof ModelError ? reachedBy(error, () => this.stepsToError()) : error;
    }
    if (this.hit) return { property: this.hit.property.name, steps: this.stepsTo(this.hit) };
    if (store.refused && store.size >= maxStates + this.unstarted) {
      throw new Stopped('max-states', `The search reached its limit of ${maxStates} states (max-states).`);
    }
    if (store.refused) throw new Stopped('max-depth', `The search reached its limit of ${maxDepth} steps (max-depth).`);
    space.audit();
    return undefined;
  }

  step(_move: Move, leads: boolean): void {
    const { space } = this;
    const { signals } = space.system.stepper;
    this.limits.tick();
    if (signals.length > 0) this.judge.inSignals(signals, () => this.origin(), this.found);
    if (leads) space.keep(this.store);
  }

  private async walk(): Promise<void> {
    const { store, limits } = this;
    const startedAt = limits.seconds;
    let stride = 1;
    limits.reckoned = () => store.bytes + (this.successors?.bytes ?? 0) + this.space.system.memoSize * MEMO_BYTES;
    limits.enforce();
    for (let before = limits.seconds; this.advance(stride); before = limits.seconds) {
      stride = limits.seconds - before > 0.01 ? Math.ceil(stride / 4) : Math.min(stride * 2, MAX_STRIDE);
      if (this.isDue) await this.review();
      if (!limits.pace.due()) continue;
      await limits.rest(store.imminentBytes);
      limits.options.onProgress?.({
        phase: 'search',
        states: store.size,
        statesPerSecond: store.size / (limits.seconds - startedAt),
        depth: this.depth,
        queue: store.size - this.cursor,
        memoryBytes: limits.memoryBytes,
        preemptions: limits.preemptions,
      });
    }
  }

  private async review(): Promise<void> {
    const { stepper } = this.space.system;
    const held = stepper.vector.slice();
    this.isDue = false;
    this.store.flush();
    await this.reviewer?.review(this);
    stepper.load(held);
  }

  /** Visits up to `count` states. False when the walk is over. */
  private advance(count: number): boolean {
    const { space, store } = this;
    for (let left = count; left > 0 && !this.isDue; left--, this.cursor++) {
      if (this.cursor === this.levelEnd) {
        store.flush();
        if (this.cursor === store.size) return false;
        if (this.depth >= this.horizon) throw new Stopped('max-depth', 'No shorter counterexample lies in this part.');
        this.levelEnd = store.size;
        this.levels.push(store.size);
        if (++this.depth === this.limits.options.maxDepth) store.limit = store.size;
      }
      if (this.cursor === EARLY_AUDIT) space.audit();
      space.open(store, this.cursor);
      space.system.stepper.forget();
      space.progresses = false;
      this.visit();
      this.successors?.close(store.offered, !space.progresses || space.stutters());
      if (this.hit) {
        store.flush();
        return false;
      }
      if (this.reviewer && this.cursor % WORK.checkEvery === 0) this.isDue = this.work >= this.reviewer.work;
    }
    return true;
  }

  private visit(): void {
    const { space, judge, store } = this;
    if (this.cursor < this.unstarted) {
      space.expand(this, store);
      return;
    }
    const boundary = judge.constraints.length > 0 ? judge.boundaryOf(space) : undefined;
    if (boundary === undefined) space.expand(this, store);
    else this.cutOff.set(boundary, (this.cutOff.get(boundary) ?? 0) + 1);
    judge.inStates(space, this.found, this.watches);
    if (boundary === undefined) judge.inDeadlocks(space, this.found);
  }

  private readonly found = (finding: Finding): void => {
    const { property } = finding;
    if (property.kind !== 'sometimes') this.hit ??= { ...finding, index: this.cursor };
    else if (!this.witnessed.has(property.name)) {
      this.witnessed.add(property.name);
      this.watches = this.watches.filter((watch) => watch.property !== property);
    }
  };

  private origin(): State {
    return this.space.origin(storedState(this.space, this.store, this.cursor));
  }

  private stepsTo({ index, state: target, signal }: Finding & { index: number }): Step[] {
    const { system } = this.space;
    const { moves, state } = pathWithin(this.space, this.store, index, target);
    if (signal !== undefined) {
      const emits = (move: Move): boolean =>
        !!system.take(state, move)?.signals.some(({ name }) => name === signal.name);
      const last = system.enabled(state).find(emits);
      if (!last) throw new ReductionInvalidated('interchanged actors do not emit the same signals');
      moves.push(last);
    }
    return system.stepsOf(moves);
  }

  private stepsToError(): Step[] {
    const { system } = this.space;
    const { moves, state } = pathWithin(this.space, this.store, this.cursor, this.origin());
    const steps = system.stepsOf(moves);
    let attempt: Move | undefined;
    try {
      for (const action of system.actionsIn(state)) {
        attempt = undefined;
        for (attempt of action.movesIn(state)) system.take(state, attempt);
      }
    } catch {
      if (attempt) steps.push(attempt.step);
    }
    return steps;
  }
}
