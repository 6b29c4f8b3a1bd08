import type { Move } from '../../kernel/actions.ts';
import type { Predicate } from '../../kernel/conditions.ts';
import type { Judge } from '../../kernel/judge.ts';
import type { State } from '../../kernel/slots.ts';
import { NO_BUDGET } from '../../kernel/stepper.ts';
import { ABSENT, Ints } from '../../kernel/tables.ts';
import { FullSpace } from './full-space.ts';
import type { Limits } from './space/limits.ts';
import type { Space, Visitor } from './space/space.ts';
import type { Store } from './space/store.ts';

const [UNVISITED, ON_PATH, CLOSES_CYCLE, FINISHED] = [0, 1, 2, 3];

export interface Edge {
  readonly move: Move;
  /** ABSENT if the step is left to another part. Fairness must know of it all the same. */
  readonly to: number;
  readonly changed: boolean;
  /** The fairness constraints that it serves, or ends without serving. */
  readonly serves: readonly string[];
}

/** The fairness constraints that are enabled: those with a progress step that changes the state. */
export function constraintsOf(edges: readonly Edge[]): Set<string> {
  return new Set(
    edges.filter(({ move, changed }) => changed && move.action.role === 'progress').map(({ move }) => move.fairness),
  );
}

/** A completely searched, unreduced space, as a graph on state numbers. Edges are worked out again, not stored. */
export class Graph {
  readonly size: number;
  /** The state to blame if a property throws. */
  lastJudged = 0;
  private readonly judge: Judge;
  private readonly limits: Limits;
  /** The space that was searched, which knows its steps already. */
  private readonly searched: Space;
  /** Has the steps that change nothing, and those of other parts, too. */
  private readonly space: Space;
  private readonly store: Store;
  private readonly scratch: State;
  private ends: Int32Array | undefined;

  constructor(judge: Judge, { space, store }: { space: Space; store: Store }, limits: Limits) {
    this.judge = judge;
    this.limits = limits;
    this.searched = space;
    this.space = new FullSpace(judge.system, limits, [], true);
    this.store = store;
    this.size = store.size;
    this.scratch = judge.system.initial.slice();
  }

  /**
   * Every fair run stays in one of these states for ever, or passes one again and again: they are the states in which
   * no progress step changes anything, and a state of each cycle. In most models they are few.
   */
  async endStates(): Promise<Int32Array> {
    this.ends ??= await this.findEndStates();
    return this.ends;
  }

  /** A depth-first search, in which every cycle has an edge back to the path. No cycle spends a budget. */
  private async findEndStates(): Promise<Int32Array> {
    const { store, limits, searched } = this;
    const { system } = searched;
    const { stepper } = system;
    limits.enforce(this.size);
    const colours = new Uint8Array(this.size);
    const ends = new Ints();
    // The states to enter and, as their complements, those to leave.
    const stack = new Ints();
    let progresses = false;
    const visitor: Visitor = {
      step: ({ action }, changed) => {
        progresses ||= changed && action.role === 'progress';
        if (action.budgetSlot !== NO_BUDGET) return;
        const to = store.indexOf(stepper.vector);
        if (colours[to] === UNVISITED) stack.push(to);
        if (colours[to] !== ON_PATH) return;
        colours[to] = CLOSES_CYCLE;
        ends.push(to);
      },
    };
    for (let root = this.size - 1, entered = 0; root >= 0; root--) {
      for (stack.push(root); stack.length > 0; ) {
        const index = stack.items[--stack.length];
        if (index < 0) colours[~index] = FINISHED;
        if (index < 0 || colours[index] !== UNVISITED) continue;
        if (++entered % 1024 === 0 && limits.pace.due()) await limits.rest();
        colours[index] = ON_PATH;
        stack.push(~index);
        progresses = false;
        if (!this.isBoundary(index)) {
          store.read(index, stepper.vector);
          stepper.forget();
          searched.expand(visitor);
          // A step that changes nothing is a cycle too, and can serve a fairness constraint.
          if (searched.graphs.some((graph) => graph.stuttering.has(graph.current()))) ends.push(index);
          // The step may be one that is left to another part.
          progresses ||= searched.part.length > 0 && constraintsOf(this.edgesFrom(index)).size > 0;
        }
        if (!progresses) ends.push(index);
      }
    }
    return ends.items.subarray(0, ends.length);
  }

  satisfies(index: number, predicate: Pick<Predicate, 'test'>): boolean {
    this.lastJudged = index;
    this.store.read(index, this.scratch);
    return this.space.system.hasStarted(this.scratch) && predicate.test(this.scratch);
  }

  /** Whether a constraint has kept the search from going on from here. What a run does next is then unknown. */
  isBoundary(index: number): boolean {
    const { judge, scratch } = this;
    if (judge.constraints.length === 0) return false;
    this.store.read(index, scratch);
    return judge.system.hasStarted(scratch) && judge.boundaryOf(judge.sceneOf(scratch)) !== undefined;
  }

  /** All steps, those that change nothing included. */
  edgesFrom(index: number): Edge[] {
    const { stepper } = this.space.system;
    const edges: Edge[] = [];
    if (this.isBoundary(index)) return edges;
    this.store.read(index, this.scratch);
    stepper.load(this.scratch);
    this.space.expand({
      step: (move, changed) => {
        const to = changed ? this.store.indexOf(stepper.vector) : index;
        edges.push({ move, to, changed, serves: [move.fairness, ...stepper.released] });
      },
    });
    return edges;
  }

  /** A shortest non-empty path through `allowed` states that ends with a `wanted` edge. There must be one. */
  route(from: number, allowed: (index: number) => boolean, wanted: (edge: Edge) => boolean): Edge[] {
    const arrivals = new Map<number, [number, Edge] | undefined>([[from, undefined]]);
    for (const index of arrivals.keys()) {
      for (const edge of this.edgesFrom(index).filter(({ to }) => to !== ABSENT && allowed(to))) {
        if (wanted(edge)) {
          const path = [edge];
          for (let back = arrivals.get(index); back; back = arrivals.get(back[0])) path.push(back[1]);
          return path.reverse();
        }
        if (!arrivals.has(edge.to)) arrivals.set(edge.to, [index, edge]);
      }
    }
    throw new Error('A state of a strongly connected component cannot be reached.');
  }
}
