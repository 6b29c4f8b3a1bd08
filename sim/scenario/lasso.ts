import { type Move, type State, type System, sameState } from '../kernel/system.ts';

/** The duties that fairness could ask for here: those with a progress step that changes the state. */
function dutiesAt(system: System, state: State): Set<string> {
  const moves = system.offers(state).flatMap(({ role, moves }) => (role === 'progress' ? moves : []));
  return new Set(moves.filter((move) => system.take(state, move)?.changed).map(({ duty }) => duty));
}

/** Why repeating `moves` from index `loop` on is not a fair run, if it is not. `states` has one more entry. */
export function lassoFlaw(
  system: System,
  states: readonly State[],
  moves: readonly Move[],
  loop: number,
): string | undefined {
  if (loop > moves.length) return `The loop starts after step ${loop}, but there are only ${moves.length} steps.`;
  if (!sameState(states[loop], states[moves.length]))
    return `The last step does not return to the state after step ${loop}.`;
  const neglected = dutiesAt(system, states[loop]);
  for (let index = loop; index < moves.length; index++) {
    if (!sameState(states[index], states[index + 1])) neglected.delete(moves[index].duty);
    const duties = dutiesAt(system, states[index + 1]);
    for (const duty of neglected) if (!duties.has(duty)) neglected.delete(duty);
  }
  const [duty] = neglected;
  return duty && `The loop is not fair: ${duty} is enabled throughout and never taken.`;
}
