import type { Local, Reaction } from '../../kernel/behaviour.ts';
import { drawing } from '../../kernel/purity.ts';
import { ModelError } from '../../model/errors.ts';

const MAX_DRAWS = 200;
const MAX_WAYS = 10_000;

/** Runs a reaction once for each sequence of `outcomes` that its calls of Math.random can get. */
export function everyDraw<TReaction extends Reaction>(
  outcomes: readonly number[],
  run: () => TReaction | undefined,
  untaken?: Local,
): TReaction[] | TReaction | undefined {
  const reactions: TReaction[] = [];
  // An odometer: for each draw so far, the index of its outcome.
  const picks: number[] = [];
  for (let ways = 1; ; ways++) {
    let drawn = 0;
    const draw = (): number => {
      if (drawn === MAX_DRAWS || ways > MAX_WAYS) {
        throw new ModelError(
          `One step draws over ${MAX_DRAWS} random numbers, or can go in over ${MAX_WAYS} ways. ` +
            'List fewer outcomes in "random", and none on which it draws again for ever.',
        );
      }
      if (drawn === picks.length) picks.push(0);
      return outcomes[picks[drawn++]];
    };
    const reaction = drawing(draw, run);
    if (drawn === 0) return reaction;
    // A guard may have drawn, and said no. That is one way in which it can go, and changes nothing.
    reactions.push({
      ...(reaction ?? { ...untaken, effects: [] }),
      label: picks.map((pick) => outcomes[pick]),
    } as TReaction);
    while (picks.at(-1) === outcomes.length - 1) picks.pop();
    if (picks.length === 0) return reactions;
    picks[picks.length - 1]++;
  }
}
