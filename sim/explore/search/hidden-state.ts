import type { Judge } from '../../kernel/judge.ts';
import { isWeftError, ModelError } from '../../model/errors.ts';
import type { Closures } from './closures.ts';
import { refuseSilentChange } from './silent-change.ts';
import type { Limits } from './space/limits.ts';

const MAX_TRIALS = 400;
/** Each of so many trials is followed by each, in case one leaves something behind for another. */
const MAX_PAIRED = 40;

/** Something that the model's code has answered. `agrees` asks it again. */
interface Trial {
  readonly what: string;
  agrees(): boolean;
}

/** One of each kind first, and then others from all over. */
function sample(trials: readonly Trial[], size: number): Trial[] {
  const stride = Math.ceil(trials.length / size);
  const kinds = new Map(trials.toReversed().map((trial) => [trial.what, trial]));
  return [...new Set([...kinds.values(), ...trials.filter((_, index) => index % stride === 0)])].slice(0, size * 2);
}

function trialsOf({ system, questions }: Judge): Trial[] {
  const trials: Trial[] = [];
  for (const component of system.actors) {
    const { memo, id, unstarted } = component;
    const stride = Math.ceil(memo.size / (MAX_TRIALS * 10));
    for (const [local, key] of [...memo.keys()].filter((_, index) => index % stride === 0)) {
      if (local === unstarted) continue;
      const [event] = system.events.at(key >> 1);
      const agrees = (): boolean => {
        const at = memo.find(local, key);
        return `${component.compute(local, key >> 1, (key & 1) as 0 | 1)}` === `${memo.rows[at]},${memo.rows[at + 1]}`;
      };
      trials.push({ what: `How ${id} handles "${event.event?.type ?? event.type}"`, agrees });
    }
  }
  for (const action of system.actions.filter(({ rule }) => rule.declared)) {
    for (const [local, moves] of action.samples) {
      const agrees = (): boolean =>
        `${action.list(local).map(({ eventId }) => eventId)}` === `${moves.map(({ eventId }) => eventId)}`;
      trials.push({ what: `The "${action.kind}" options of ${action.actor}`, agrees });
    }
  }
  for (const question of questions) {
    let count = 0;
    for (const asked of question.asked()) {
      if (++count > MAX_TRIALS) break;
      const agrees = (): boolean =>
        question.askAgain(asked, (slot) => asked.reads.get(slot) ?? system.initial[slot]) === asked.passed;
      trials.push({ what: `The property "${question.name}"`, agrees });
    }
  }
  return trials;
}

const REMEDY = 'Keep all that changes in a context, and let actors share it by call() or by messages.';

export function refuseReassigned(closures: Closures | undefined): void {
  const name = closures?.reassigned();
  if (name === undefined) return;
  throw new ModelError(`The model is impure: it assigns to the variable "${name}", and reads it. ${REMEDY}`, {
    code: 'impure-model',
  });
}

/**
 * Each answer of a model's code is remembered, so none may depend on a variable outside the contexts. This asks again
 * in other orders and, where `closures` can see such variables, with each as it was at first and as each trial leaves it.
 */
export function refuseHiddenState(judge: Judge, closures: Closures | undefined, limits: Limits): void {
  const all = trialsOf(judge);
  const run = (trial: Trial): void => {
    limits.tick();
    let agrees = false;
    try {
      agrees = trial.agrees();
    } catch (error) {
      if (!isWeftError(error)) throw error;
    }
    if (!agrees)
      throw new ModelError(`${trial.what} is impure: it depends on a variable outside the state. ${REMEDY}`, {
        code: 'impure-model',
      });
  };
  refuseReassigned(closures);
  const trials = sample(all, judge.system.hasForms ? MAX_TRIALS : MAX_PAIRED);
  for (const trial of trials.toReversed()) run(trial);
  if (!judge.system.hasForms) return;
  const paired = sample(all, MAX_PAIRED);
  const forward = closures?.rewind();
  // If something has changed, what was first remembered may already have seen the change.
  for (const trial of forward ? trials : []) {
    run(trial);
    closures?.rewind();
  }
  for (const writer of paired) {
    run(writer);
    refuseReassigned(closures);
    const again = closures ? closures.rewind() : (): void => run(writer);
    for (const reader of again ? paired : []) {
      again?.();
      run(reader);
      closures?.rewind();
    }
  }
  forward?.();
  refuseSilentChange(judge.system, limits);
}
