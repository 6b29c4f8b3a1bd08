import type { Move } from '../../kernel/actions.ts';
import type { Predicate } from '../../kernel/conditions.ts';
import type { Judge } from '../../kernel/judge.ts';
import type { State } from '../../kernel/slots.ts';
import { ABSENT } from '../../kernel/tables.ts';
import type { BreadthFirst } from './breadth-first.ts';
import { FullSpace } from './full-space.ts';
import type { Limits } from './space/limits.ts';
import type { Space } from './space/space.ts';
import type { Store } from './space/store.ts';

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

/** A completely searched, unreduced space, as a graph on state numbers. Its steps are worked out again, not stored. */
export class Graph {
  readonly size: number;
  /** Every run stays for ever in one of the first, or passes one of the second again and again. Mostly they are few. */
  readonly endStates: readonly Int32Array[];
  /** The state to blame if a property throws. */
  lastJudged = 0;
  private readonly judge: Judge;
  /** Has the steps that change nothing, and those of other parts, too. */
  private readonly space: Space;
  private readonly store: Store;
  private readonly scratch: State;

  constructor(judge: Judge, { store, successors }: BreadthFirst, limits: Limits) {
    this.judge = judge;
    this.space = new FullSpace(judge.system, limits, [], true);
    this.store = store;
    this.size = store.size;
    if (!successors) throw new Error('The search did not judge liveness.');
    const { items, length } = successors.staying;
    this.endStates = [items.subarray(0, length), Int32Array.from(successors.onCycles())];
    this.scratch = judge.system.initial.slice();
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
