import { Pace } from '../../kernel/pace.ts';
import { WeftError } from '../../model/errors.ts';
import type { AnyModel } from '../../model/model.ts';
import type { Control } from '../../model/report.ts';
import type { Scenario } from '../../model/scenario.ts';
import { confirm, counterexampleOf } from '../counterexample.ts';
import type { JudgeCache } from '../judge-cache.ts';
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
function violates(judges: JudgeCache, { steps = [], loop }: Scenario, isAlike: IsAlike): boolean {
  const judge = judges.forRun();
  const { violations, refused, flaw } = play(judge, steps, loop);
  return !refused && !flaw && violations.some((finding) => isAlike(judge, finding));
}

/** One counterexample on its way down. Its generators pause after every try, and say whether that has gained anything. */
class Descent {
  private readonly candidates: Candidates;
  private readonly isAlike: IsAlike;
  private current: () => Scenario;

  constructor(model: AnyModel, start: Scenario, property: string, isAlike: IsAlike) {
    this.isAlike = isAlike;
    this.candidates = new Candidates(model, [property]);
    this.current = () => start;
  }

  get smallest(): Scenario {
    return this.current();
  }

  *run(): Generator<boolean> {
    for (;;) {
      const before = this.length;
      if (yield* this.applyPasses()) return;
      yield* this.thin();
      if (this.isLong && this.length > before * WORTH_ANOTHER) return;
    }
  }

  private get length(): number {
    return this.smallest.steps?.length ?? 0;
  }

  private get isLong(): boolean {
    return costOf(this.length, this.judges.forRun().system) > LONG;
  }

  private get judges(): JudgeCache {
    return this.candidates.judgesFor(this.smallest.params);
  }

  /** True once no pass finds anything smaller, and false if a long run has used up its effort first. */
  private *applyPasses(): Generator<boolean, boolean> {
    const { candidates } = this;
    const limit = candidates.effort.spent + ROUND.passes;
    let cursor: Cursor | undefined;
    for (let gained = true; gained; ) {
      gained = false;
      const { isLong } = this;
      for (const candidate of candidates.of(this.smallest, cursor)) {
        const scenario = candidate?.scenario;
        if (scenario && unlessRefused(() => violates(candidates.judgesFor(scenario.params), scenario, this.isAlike))) {
          [this.current, cursor, gained] = [() => scenario, candidate.cursor, true];
        }
        yield gained;
        if (isLong && candidates.effort.spent > limit) return false;
        if (gained) break;
      }
    }
    return true;
  }

  private *thin(): Generator<boolean> {
    const { smallest, judges } = this;
    const judge = judges.forRun();
    if (smallest.loop !== undefined || judge.promised.length > 0) return;
    const { effort } = this.candidates;
    const limit = effort.spent + ROUND.thinning;
    for (const soFar of thin(judge, smallest.steps ?? [], effort, this.isAlike)) {
      this.current = () => ({ ...smallest, steps: soFar() });
      yield false;
      if (effort.spent > limit) break;
    }
    const thinned = this.current();
    this.current = () => thinned;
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
  const descent = new Descent(model, start, property, isAlike);
  const pace = new Pace();
  let tries = 0;
  for (const gained of descent.run()) {
    tries++;
    if (gained || pace.due()) onProgress?.({ phase: 'shrink', scenario: descent.smallest, tries });
    if (pace.due()) await pace.rest();
    if (signal?.aborted) break;
  }
  const { smallest } = descent;
  if (smallest !== start) confirm(model, smallest);
  const { title, description } = scenario;
  return { ...smallest, model: scenario.model, ...(title && { title }), ...(description && { description }) };
}
