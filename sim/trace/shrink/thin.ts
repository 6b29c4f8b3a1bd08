import type { Finding, Judge } from '../../kernel/judge.ts';
import type { State } from '../../kernel/slots.ts';
import type { Taken } from '../../kernel/system.ts';
import type { Step } from '../../model/scenario.ts';
import { unlessRefused } from './candidates.ts';
import type { Effort } from './effort.ts';

/** Whether a violation has the cause of the one that is being shrunk. */
export type IsAlike = (judge: Judge, finding: Finding) => boolean;

/**
 * Removes single steps from a long run that breaks an invariant at its end, until none can go. After each try it
 * yields a way to get the run so far.
 *
 * Replaying the whole run for each step would cost the square of its length. But the steps are tried from the last to
 * the first, so all before the one in hand are as they were, and a try starts there. And it ends at a step that is not
 * enabled, or where an earlier try was in the same state and came to nothing.
 */
export function* thin(judge: Judge, whole: readonly Step[], effort: Effort, isAlike: IsAlike): Generator<() => Step[]> {
  const { system } = judge;
  const take = (state: State, step: Step): Taken | undefined => {
    const move = system.find(state, step);
    return move && system.take(state, move);
  };
  let remaining = whole;
  for (let length = Number.POSITIVE_INFINITY; remaining.length < length; ) {
    const steps = remaining;
    ({ length } = steps);
    const states = [system.initial];
    for (const step of steps) states.push((take(states[states.length - 1], step) as Taken).state);
    /** Of the steps after the one in hand, the indices of those that stay, from the last to the first. */
    let later: number[] = [];
    const fruitless = new Set<string>();

    /** How many of the later steps are left over at a violation, if they lead to one from `start`. */
    const leftOver = (start: State, visited: string[]): number | undefined => {
      let state = start;
      for (let left = later.length - 1; left >= 0; left--) {
        const key = `${later[left]} ${state}`;
        const taken = fruitless.has(key) ? undefined : take(state, steps[later[left]]);
        if (!taken) return undefined;
        visited.push(key);
        ({ state } = taken);
        const [finding] = judge.observe(state, taken.signals);
        if (finding) return isAlike(judge, finding) ? left : undefined;
      }
      return undefined;
    };
    let index = length;
    const soFar = (): Step[] => [...steps.slice(0, index), ...later.map((at) => steps[at]).reverse()];

    while (index > 0) {
      index--;
      const visited: string[] = [];
      const left = unlessRefused(() => leftOver(states[index], visited));
      if (left === undefined) {
        for (const key of visited) fruitless.add(key);
        later.push(index);
      } else if (left > 0) later = later.slice(left);
      effort.add(visited.length + 1, system);
      yield soFar;
    }
    remaining = soFar();
  }
}
