import type { Move } from '../../kernel/actions.ts';
import type { State } from '../../kernel/slots.ts';
import { sameState } from '../../kernel/slots.ts';
import { ReductionInvalidated, type Space } from './space/space.ts';
import type { Store } from './space/store.ts';

/** Real moves from the initial state, and the real state that they reach. */
export interface Path {
  readonly moves: Move[];
  readonly state: State;
}

export function storedState(space: Space, store: Store, index: number): State {
  const state = new Int32Array(space.system.initial.length);
  store.read(index, state);
  return state;
}

function edgeTo(space: Space, from: State, target: State): { origin: State; move: Move; state: State } | undefined {
  const { stepper } = space.system;
  let edge: ReturnType<typeof edgeTo>;
  stepper.load(from);
  space.expand({
    step: (move, leads) => {
      if (edge || !leads || !sameState(space.representative(stepper.vector), target)) return;
      edge = { origin: space.origin(from), move, state: stepper.vector.slice() };
    },
  });
  return edge;
}

/** The store keeps neither moves nor exact parents: both are found again, by expanding a few states. */
export function pathTo(space: Space, store: Store, index: number): Path {
  const targets: State[] = [];
  for (let child = index; child > 0; ) {
    const target = storedState(space, store, child);
    targets.push(target);
    child = store.earliestParent(child);
    while (!edgeTo(space, storedState(space, store, child), target)) child++;
  }
  const moves: Move[] = [];
  let state = space.system.initial;
  for (const target of targets.reverse()) {
    const edge = edgeTo(space, state, target);
    if (!edge) throw new ReductionInvalidated('a path among interchanged actors does not exist among the real ones');
    moves.push(...space.drift(state, edge.origin), edge.move);
    state = edge.state;
  }
  return { moves, state };
}

/** On from a stored state to `target`, one of the states that it stands for. */
export function pathWithin(space: Space, store: Store, index: number, target: State): Path {
  const path = pathTo(space, store, index);
  let { state } = path;
  const rest = space.drift(state, target);
  for (const move of rest) state = space.system.take(state, move)?.state ?? state;
  return { moves: [...path.moves, ...rest], state };
}
