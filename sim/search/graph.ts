import type { Move } from '../kernel/actions.ts';
import type { Predicate } from '../kernel/conditions.ts';
import type { State } from '../kernel/slots.ts';
import type { Space } from './space.ts';
import type { Store } from './store.ts';

export interface Edge {
  readonly move: Move;
  readonly to: number;
}

/** A completely searched, unreduced space, as a graph on state numbers. Edges are worked out again, not stored. */
export class Graph {
  readonly size: number;
  /** The state to blame if a property throws. */
  lastJudged = 0;
  private readonly space: Space;
  private readonly store: Store;
  private readonly scratch: State;

  constructor(space: Space, store: Store) {
    this.space = space;
    this.store = store;
    this.size = store.size;
    this.scratch = space.system.initial.slice();
  }

  satisfies(index: number, predicate: Predicate): boolean {
    this.lastJudged = index;
    this.store.read(index, this.scratch);
    return predicate.test(this.scratch);
  }

  /** The steps that change the state. */
  edgesFrom(index: number): Edge[] {
    const { stepper } = this.space.system;
    const edges: Edge[] = [];
    this.store.read(index, this.scratch);
    stepper.load(this.scratch);
    this.space.expand({
      step: (move, leads) => {
        if (leads) edges.push({ move, to: this.store.indexOf(stepper.vector) });
      },
    });
    return edges;
  }

  /** A shortest non-empty path through `allowed` states that ends with a `wanted` edge. There must be one. */
  route(from: number, allowed: (index: number) => boolean, wanted: (edge: Edge) => boolean): Edge[] {
    const arrivals = new Map<number, [number, Edge] | undefined>([[from, undefined]]);
    for (const index of arrivals.keys()) {
      for (const edge of this.edgesFrom(index).filter(({ to }) => allowed(to))) {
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
