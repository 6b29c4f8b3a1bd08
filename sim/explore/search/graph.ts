import type { Move } from '../../kernel/actions.ts';
import type { Predicate } from '../../kernel/conditions.ts';
import type { Judge } from '../../kernel/judge.ts';
import type { State } from '../../kernel/slots.ts';
import { ABSENT } from '../../kernel/tables.ts';
import { FullSpace } from './full-space.ts';
import type { Limits } from './space/limits.ts';
import type { Space } from './space/space.ts';
import type { Store } from './space/store.ts';

export interface Edge {
  readonly move: Move;
  /** ABSENT if the step is left to another part. Fairness must know of it all the same. */
  readonly to: number;
  readonly changed: boolean;
  /** The duties that it does, or ends without doing. */
  readonly serves: readonly string[];
}

/** A completely searched, unreduced space, as a graph on state numbers. Edges are worked out again, not stored. */
export class Graph {
  readonly size: number;
  /** The state to blame if a property throws. */
  lastJudged = 0;
  private readonly judge: Judge;
  private readonly space: Space;
  private readonly store: Store;
  private readonly scratch: State;

  constructor(judge: Judge, store: Store, limits: Limits) {
    const space = new FullSpace(judge.system, limits, [], true);
    this.judge = judge;
    this.space = space;
    this.store = store;
    this.size = store.size;
    this.scratch = space.system.initial.slice();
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
        edges.push({ move, to, changed, serves: [move.duty, ...stepper.released] });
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
