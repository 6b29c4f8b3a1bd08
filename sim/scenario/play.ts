import type { Move } from '../kernel/actions.ts';
import type { Finding, Judge } from '../kernel/judge.ts';
import { type State, sameState } from '../kernel/slots.ts';
import type { System, Taken } from '../kernel/system.ts';
import { matchName, reachedBy } from '../model/errors.ts';
import type { Step } from '../model/scenario.ts';

const DEFAULT_RUN_LIMIT = 10_000;

export interface Played {
  /** The first finding for each violated property, and after how many steps it shows. */
  readonly violations: readonly (Finding & { readonly at: number })[];
  readonly loop?: number;
  /** The step that was not enabled, in the state where the run has ended. */
  readonly refused?: Step;
  /** Why the run is no fair lasso. */
  readonly flaw?: string;
}

export function kindsOf(system: System, id: string): string[] {
  return system.actions.filter(({ actor }) => actor === id).map(({ kind }) => kind);
}

function inModelsCase(system: System, step: Step): Step {
  const actor = matchName(step.actor, system.ids) ?? step.actor;
  return { ...step, actor, do: matchName(step.do, kindsOf(system, actor)) ?? step.do };
}

/** The duties that fairness could ask for here: those with a progress step that changes the state. */
function dutiesAt(system: System, state: State): Set<string> {
  const moves = system.actionsIn(state).flatMap((action) => (action.role === 'progress' ? action.movesIn(state) : []));
  return new Set(moves.filter((move) => system.take(state, move)?.changed).map(({ duty }) => duty));
}

/** Why repeating `moves` from index `loop` on is not a fair run, if it is not. `states` has one more entry. */
function lassoFlaw(system: System, states: readonly State[], moves: readonly Move[], loop: number): string | undefined {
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

/**
 * Takes the steps and judges on the way. Without steps, it keeps taking the first move that changes the state
 * and is neither a fault nor a tick. A caller that wants more of each step than its result supplies `take`.
 */
export function play(
  judge: Judge,
  steps: readonly Step[] | undefined,
  loop: number | undefined,
  take = (state: State, move: Move): Taken | undefined => judge.system.take(state, move),
): Played {
  const { system } = judge;
  const states = [system.initial];
  const moves: Move[] = [];
  const violations: Played['violations'][number][] = [];
  const note = (findings: readonly Finding[]): void => {
    for (const finding of findings) {
      const known = violations.some(({ property }) => property === finding.property);
      if (!known && finding.property.kind !== 'sometimes') violations.push({ ...finding, at: moves.length });
    }
  };
  try {
    let state = system.initial;
    note(judge.observe(state, system.initialSignals));
    while (moves.length < (steps?.length ?? DEFAULT_RUN_LIMIT)) {
      const step = steps?.[moves.length];
      const move = step
        ? (system.find(state, step) ?? system.find(state, inModelsCase(system, step)))
        : system.firstChange(state, ({ role }) => role === 'progress' || role === 'optional');
      if (!step && !move) break;
      if (move) moves.push(move);
      const taken = move && take(state, move);
      if (!taken) return { violations, refused: step && inModelsCase(system, step) };
      state = taken.state;
      states.push(state);
      note(judge.observe(state, taken.signals));
    }
    // A run that has come to rest may stay there for ever, whether or not the scenario says so.
    const end = loop ?? (judge.promised.length > 0 && system.atRest(state) ? moves.length : undefined);
    if (end === undefined) return { violations };
    const flaw = lassoFlaw(system, states, moves, end);
    if (flaw) return { violations, flaw };
    const unmet = judge.unmet(states, end);
    note(unmet);
    return { violations, loop: unmet.length > 0 ? end : loop };
  } catch (error) {
    throw reachedBy(error, () => moves.map(({ step }) => step));
  }
}
