import { asyncProperty, check, PreconditionFailure } from 'fast-check';
import { Pace } from '../kernel/pace.ts';
import { WeftError } from '../model/errors.ts';
import type { AnyModel } from '../model/model.ts';
import type { Control } from '../model/report.ts';
import type { Scenario } from '../model/scenario.ts';
import { confirm, counterexampleOf } from '../scenario/counterexample.ts';
import type { Engine } from '../scenario/engine.ts';
import { play } from '../scenario/play.ts';
import { replay } from '../scenario/replay.ts';
import { ScheduleArbitrary, unlessRefused } from './arbitrary.ts';

/** The scenario as a counterexample: every parameter and step spelled out, and nothing after the violation. */
async function startingPoint(model: AnyModel, scenario: Scenario): Promise<{ start: Scenario; property: string }> {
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
  return { start: counterexampleOf(trace.configuration, failure), property };
}

/** The engine judges one property, and the steps are known to replay. */
function violates(engine: Engine, { steps = [], loop }: Scenario): boolean {
  const { violations, refused, flaw } = play(engine.forRun(), steps, loop);
  return !refused && !flaw && violations.length > 0;
}

/**
 * A smaller scenario that violates the same property, and from which no single step can be removed.
 * An interrupt gives the smallest so far.
 */
export async function shrink(
  model: AnyModel,
  scenario: Scenario,
  { signal, onProgress }: Control = {},
): Promise<Scenario> {
  const { start, property } = await startingPoint(model, scenario);
  const arbitrary = new ScheduleArbitrary(model, () => start, [property]);
  const pace = new Pace();
  let smallest = start;
  const passes = asyncProperty(arbitrary, async (candidate) => {
    if (pace.due()) await pace.rest();
    if (signal?.aborted) throw new PreconditionFailure(true);
    if (!unlessRefused(() => violates(arbitrary.engineFor(candidate.params), candidate))) return true;
    smallest = candidate;
    onProgress?.({ phase: 'shrink', scenario: candidate });
    return false;
  });
  // Spelled out, as the caller's tests may have configured fast-check globally.
  await check(passes, { numRuns: 1, endOnFailure: false, examples: [], noGlobalPlugins: true });
  confirm(model, smallest);
  const { title, description } = scenario;
  return { ...smallest, model: scenario.model, ...(title && { title }), ...(description && { description }) };
}
