import { systemOf } from '../actors/xstate/assemble.ts';
import { coverageOf } from '../kernel/coverage/coverage.ts';
import { type CoveragePoint, reviewOf } from '../kernel/coverage/record.ts';
import { Judge } from '../kernel/judge.ts';
import type { Trace } from '../kernel/trace.ts';
import { isSafety } from '../model/properties.ts';
import { play } from './play.ts';

/**
 * What a property needs in order to fail, and this run does not come to, though another may: a `verify` that ends,
 * say, or a trigger that is true. A system remembers all that it has been shown, so the run is played on a new one.
 */
export function untriedIn({ configuration, frames }: Trace): CoveragePoint[] {
  // Seeking a deadlock tries out steps that are not the run's.
  const judged = configuration.judged.filter((one) => !isSafety(one) || one.condition.scope !== 'deadlock');
  const judge = new Judge(systemOf(configuration), judged);
  play(
    judge,
    frames.flatMap(({ record }) => record?.step ?? []),
    undefined,
  );
  return reviewOf(coverageOf(judge, configuration)).vacuous.filter(
    ({ needsSearch, property }) => needsSearch && property,
  );
}
