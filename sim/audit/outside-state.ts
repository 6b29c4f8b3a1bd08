// Finds state that a model keeps outside its contexts, by making the sampled calls again. Each must answer as it did,
// whatever the others have left behind. A cache passes, as it changes no answer.
import { impure } from '../kernel/purity.ts';
import { type Sample, stillAgrees } from '../kernel/sampler.ts';
import { SeededRandom } from '../kernel/seeded-random.ts';
import type { Closures, Contents } from './closures.ts';

/** Calls in a random order: so many for each sample, and at most so many in all. */
const RANDOM_CALLS = { each: 6, most: 300 };
/** The search of outside states ends after so many calls. A cache has more states than can be tried. */
const MAX_SEARCH_CALLS = 10_000;
/** Reading so many watched values takes about as long as a call. */
const VALUES_A_CALL = 200;

const REMEDY = 'Keep all that changes in a context, and let actors share it by call() or by messages.';

export function refuseOutsideState(samples: readonly Sample[], closures: Closures, tick: () => void): void {
  const random = new SeededRandom(0, 0);
  const call = (sample: Sample): void => {
    tick();
    if (stillAgrees(sample)) return;
    throw impure(`${sample.what} is impure: it depends on a variable outside the state. ${REMEDY}`);
  };
  const refuseReassigned = (): void => {
    const name = closures.reassigned();
    if (name === undefined) return;
    throw impure(
      `The model is impure: it assigns to the variable "${name}", and reads it. ${REMEDY} ` +
        'If no result depends on it, put the code that uses it inside trusted(() => ...).',
    );
  };

  refuseReassigned();
  // This needs no sight of the variables, so it also covers a browser, and code that cannot be looked into.
  const calls = Math.min(samples.length * RANDOM_CALLS.each, RANDOM_CALLS.most);
  for (let made = 0; made < calls; made++) call(random.pick(samples));
  if (!closures.isWatching) return;

  // Where they can be seen, the contents of the watched objects are searched like any state, with the calls as steps.
  const left = closures.changes();
  const seen = new Set([closures.keyOf(new Map())]);
  const open: Contents[] = [new Map()];
  let budget = MAX_SEARCH_CALLS / (1 + closures.size / VALUES_A_CALL);
  try {
    for (let round = 0; open.length > 0 && budget > 0; round++, budget -= samples.length) {
      // In turn the oldest, which tries every short sequence of writes, and a late one, which tries long ones.
      const at = round % 2 === 0 ? 0 : random.int(Math.max(0, open.length - samples.length), open.length - 1);
      const [contents] = open.splice(at, 1);
      for (const sample of samples) {
        closures.restore(contents);
        call(sample);
        if (round === 0) refuseReassigned();
        const next = closures.changes();
        if (seen.size < seen.add(closures.keyOf(next)).size) open.push(next);
      }
    }
    refuseReassigned();
  } finally {
    closures.restore(left);
  }
}
