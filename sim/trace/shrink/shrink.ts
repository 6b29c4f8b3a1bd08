// The shrinker makes a counterexample smaller. It turns the run into a plan, in which a delivery is tied to the step
// that sent its message (plan.ts). Passes propose edits to the plan (passes.ts), and following an edited plan gives a
// candidate that replays (candidates.ts). The first candidate that still fails takes the run's place, until none does.
// A long run gets a fixed effort of that, and then has single steps removed in a cheaper way (thin.ts).

import type { Judge } from '../../kernel/judge.ts';
import { Pace } from '../../kernel/pace.ts';
import { WeftError } from '../../model/errors.ts';
import type { AnyModel } from '../../model/model.ts';
import type { Control } from '../../model/report.ts';
import type { Scenario } from '../../model/scenario.ts';
import { confirm, counterexampleOf } from '../counterexample.ts';
import { play } from '../play.ts';
import { replay } from '../replay.ts';
import { Candidates, type Cursor, unlessRefused } from './candidates.ts';
import { costOf } from './effort.ts';
import { LONG } from './passes.ts';
import { type IsAlike, thin } from './thin.ts';

/** What a round may spend on a long run, in memoised steps. Each is a second or two. */
const ROUND = { passes: 1_000_000, thinning: 3_000_000 };
/** A round that leaves more of a long run than this is the last. */
const WORTH_ANOTHER = 0.75;

/** The scenario as a counterexample: every parameter and step spelled out, and nothing after the violation. */
async function startingPoint(
  model: AnyModel,
  scenario: Scenario,
): Promise<{ start: Scenario; property: string; isAlike: IsAlike }> {
  const { trace, violated } = await replay(model, scenario);
  const refuse = (why: string): WeftError => new WeftError(`Only a failing scenario can be shrunk. ${why}`);
  if (!trace) throw refuse('The parameters of this one are refused.');
  if (trace.failure) throw refuse(`This one does not replay: ${trace.failure}`);
  const expected = scenario.expect?.violates;
  const violation = trace.violations.find(
    ({ property }) => !expected || property.toLowerCase() === expected.toLowerCase(),
  );
  if (!violation) {
    const instead = violated.length > 0 ? `, but ${violated.join(', ')}` : '';
    throw refuse(expected ? `This one does not violate ${expected}${instead}.` : 'This one violates no property.');
  }
  const { property, at } = violation;
  const isInvariant = trace.configuration.properties.some(({ name, kind }) => name === property && kind === 'always');
  const steps = trace.frames.flatMap(({ record }) => record?.step ?? []);
  const failure = isInvariant ? { property, steps: steps.slice(0, at) } : { property, steps, loop: trace.loop };
  const isAlike: IsAlike = (judge, finding) => {
    const { cause } = finding.property;
    return !cause || cause(judge.explain(finding) ?? '') === cause(violation.explanation ?? '');
  };
  return { start: counterexampleOf(trace.configuration, failure), property, isAlike };
}

/** One property is judged, and the steps are known to replay. */
function violates(judge: Judge, { steps = [], loop }: Scenario, isAlike: IsAlike): boolean {
  const { violations, refused, flaw } = play(judge, steps, loop);
  return !refused && !flaw && violations.some((finding) => isAlike(judge, finding));
}

/** After each try, yields a way to get the smallest scenario so far, and whether a pass has just gained it. */
function* descend(candidates: Candidates, start: Scenario, isAlike: IsAlike): Generator<[() => Scenario, boolean]> {
  const { effort } = candidates;
  let smallest = start;
  const judge = (): Judge => candidates.judgeFor(smallest.params);
  const length = (): number => smallest.steps?.length ?? 0;
  const isLong = (): boolean => costOf(length(), judge().system) > LONG;

  /** True once no pass finds anything smaller, and false if a long run has used up its effort first. */
  function* applyPasses(): Generator<[() => Scenario, boolean], boolean> {
    const limit = effort.spent + ROUND.passes;
    let cursor: Cursor | undefined;
    for (let gained = true; gained; ) {
      gained = false;
      const isLimited = isLong();
      for (const candidate of candidates.of(smallest, cursor)) {
        const scenario = candidate?.scenario;
        if (scenario && unlessRefused(() => violates(candidates.judgeFor(scenario.params), scenario, isAlike))) {
          [smallest, cursor, gained] = [scenario, candidate.cursor, true];
        }
        yield [() => smallest, gained];
        if (isLimited && effort.spent > limit) return false;
        if (gained) break;
      }
    }
    return true;
  }

  for (let before = length(); !(yield* applyPasses()); before = length()) {
    if (smallest.loop === undefined && judge().promised.length === 0) {
      const limit = effort.spent + ROUND.thinning;
      let thinned = (): Scenario => smallest;
      for (const soFar of thin(judge(), smallest.steps ?? [], effort, isAlike)) {
        thinned = () => ({ ...smallest, steps: soFar() });
        yield [thinned, false];
        if (effort.spent > limit) break;
      }
      smallest = thinned();
    }
    if (isLong() && length() > before * WORTH_ANOTHER) return;
  }
}

/**
 * A smaller scenario that violates the same property, and from which no single step can be removed, unless it stays so
 * long that finding out would take more than a fixed effort. An interrupt gives the smallest so far.
 */
export async function shrink(
  model: AnyModel,
  scenario: Scenario,
  { signal, onProgress }: Control = {},
): Promise<Scenario> {
  const { start, property, isAlike } = await startingPoint(model, scenario);
  let soFar = (): Scenario => start;
  const pace = new Pace();
  let tries = 0;
  for (const [current, gained] of descend(new Candidates(model, [property]), start, isAlike)) {
    soFar = current;
    tries++;
    if (gained || pace.due()) onProgress?.({ phase: 'shrink', scenario: soFar(), tries });
    if (pace.due()) await pace.rest();
    if (signal?.aborted) break;
  }
  const smallest = soFar();
  if (smallest !== start) confirm(model, smallest);
  const { title, description } = scenario;
  return { ...smallest, model: scenario.model, ...(title && { title }), ...(description && { description }) };
}
