import type { Action, Move } from '../kernel/actions.ts';
import { isStill } from '../kernel/deadlock.ts';
import type { Finding, Judge } from '../kernel/judge.ts';
import type { State } from '../kernel/slots.ts';
import type { System, Taken } from '../kernel/system.ts';
import { reachedBy } from '../model/errors.ts';
import type { Step } from '../model/scenario.ts';
import { inModelsCase, movesMeant } from './match.ts';

export const DEFAULT_RUN_LIMIT = 10_000;

export const isOwed = ({ role }: Action): boolean => role === 'progress';

const single = (moves: readonly Move[]): Move | undefined => (moves.length === 1 ? moves[0] : undefined);

export interface Played {
  /** The first finding for each violated property, and after how many steps it shows. */
  readonly violations: readonly (Finding & { readonly at: number })[];
  readonly loop?: number;
  /** The step that was not enabled, or that fits several, in the state where the run has ended. */
  readonly refused?: Step;
  /** A run without steps was still going at the limit. */
  readonly cutOff?: boolean;
  /** Why the run is no fair lasso. */
  readonly flaw?: string;
}

/** The duties that fairness could ask for here: those with a progress step that changes more than bookkeeping. */
function dutiesAt(system: System, state: State): Set<string> {
  const moves = system.actionsIn(state).flatMap((action) => (isOwed(action) ? action.movesIn(state) : []));
  return new Set(
    moves.filter((move) => !system.alike(state, system.take(state, move)?.state ?? state)).map(({ duty }) => duty),
  );
}

/**
 * Why repeating `steps` from index `loop` on is not a fair run, if it is not. `states` has one more entry.
 * A round may end in another form than it began in. More are then taken, and added to `states`, until one recurs.
 */
function lassoFlaw(system: System, states: State[], steps: readonly Step[], loop: number): string | undefined {
  if (loop > steps.length) return `The loop starts after step ${loop}, but there are only ${steps.length} steps.`;
  const unclosed = `The last step does not return to the state after step ${loop}.`;
  let state = states[steps.length];
  if (!system.alike(states[loop], state)) return unclosed;
  const neglected = dutiesAt(system, state);
  for (const starts = new Set<string>(); !starts.has(state.join()); ) {
    starts.add(state.join());
    for (const step of steps.slice(loop)) {
      const move = system.find(state, step);
      const taken = move && system.take(state, move);
      if (!taken) return unclosed;
      state = taken.state;
      states.push(state);
      const duties = dutiesAt(system, state);
      for (const duty of neglected) {
        if (duty === move.duty || taken.released.includes(duty) || !duties.has(duty)) neglected.delete(duty);
      }
    }
    if (!system.alike(states[loop], state)) return unclosed;
  }
  const [duty] = neglected;
  if (duty) return `The loop is not fair: ${duty} is enabled throughout and never taken.`;
  return loop < steps.length || isStill(system, state, isOwed) ? undefined : 'The last state is not at rest.';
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
    while (!steps || moves.length < steps.length) {
      const step = steps?.[moves.length];
      const move = step
        ? single(movesMeant(system, state, inModelsCase(system, step)))
        : system.firstChange(state, ({ role }) => role === 'progress' || role === 'optional');
      if (!step && !move) break;
      if (!step && moves.length === DEFAULT_RUN_LIMIT) return { violations, cutOff: true };
      if (move) moves.push(move);
      const taken = move && take(state, move);
      if (!taken) return { violations, refused: step && inModelsCase(system, step) };
      state = taken.state;
      states.push(state);
      note(judge.observe(state, taken.signals));
    }
    // A run that has come to rest may stay there for ever, whether or not the scenario says so.
    const end = loop ?? (judge.promised.length > 0 && isStill(system, state, isOwed) ? moves.length : undefined);
    if (end === undefined) return { violations };
    const flaw = lassoFlaw(
      system,
      states,
      moves.map(({ step }) => step),
      end,
    );
    if (flaw) return { violations, flaw };
    const unmet = judge.unmet(states, end);
    note(unmet);
    return { violations, loop: unmet.length > 0 ? end : loop };
  } catch (error) {
    throw reachedBy(error, () => moves.map(({ step }) => step));
  }
}
