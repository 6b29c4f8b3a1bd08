// The audit asks one question: is the model a function of its state? The kernel remembers each answer of a model's code,
// and a search takes equal values for one state, so a pass means nothing unless the answer is yes.
// - kernel/purity.ts refuses the clock and chance as they are used, and kernel/sampler.ts repeats a sample of the calls.
// - outside-state.ts makes the sampled calls again in other orders, to find state that is kept outside the contexts.
//   closures.ts finds the variables that could hold such state.
// - representation.ts shows that neither the order of keys nor the identity of objects changes a search's result.
import type { Judge } from '../kernel/judge.ts';
import { Closures } from './closures.ts';
import { refuseOutsideState } from './outside-state.ts';
import { whyRepresentationMatters } from './representation.ts';

/** Is called often during an audit, and may end it by throwing. */
export type Tick = () => void;

const noLimit: Tick = () => {};

/** One audit serves all the systems that a job makes of one model, as they share that model's variables. */
export class Audit {
  private readonly closures: Closures = new Closures();

  /** Notes what the variables of a judge's model hold. Call it before the judge's system takes a step. */
  watch({ system, properties }: Judge): void {
    // With keyOf, the model vouches for a library's objects, whose code keeps books of its own.
    this.closures.watch([system.spec, properties], system.spec.keyOf === undefined);
  }

  /** Throws if an answer that the judge's system has remembered depends on something outside its state. */
  refuseImpurity({ system }: Judge, tick = noLimit): void {
    refuseOutsideState(system.sampler.kept, this.closures, tick);
  }

  /** After a complete search that took equal values for one: why its verdict may not be JavaScript's, if so. */
  representationMatters(judge: Judge, tick = noLimit): string | undefined {
    return whyRepresentationMatters(judge, tick, this.closures.mayLoopOverKeys);
  }
}

/** Runs a job on the judge's system, and refuses an impure model in place of a result that passes. */
export async function audited<TResult>(
  judge: Judge,
  job: () => TResult | Promise<TResult>,
  passes: (result: TResult) => boolean,
  tick = noLimit,
): Promise<TResult> {
  const audit = new Audit();
  audit.watch(judge);
  const result = await job();
  if (passes(result)) audit.refuseImpurity(judge, tick);
  return result;
}
