import { Pace } from '../../kernel/pace.ts';
import type { System } from '../../kernel/system.ts';
import type { Configuration } from '../../model/configure.ts';
import type { Control } from '../../model/report.ts';
import type { Scenario } from '../../model/scenario.ts';
import { counterexampleOf } from '../../trace/counterexample.ts';
import type { Run } from './run.ts';
import { Runner } from './runner.ts';
import { STRATEGIES } from './strategies.ts';
import { workloadOf } from './workload.ts';

// Work is counted, not timed, so that every machine finds the same thing.
const MAX_RUNS = 3000;
const MAX_STEPS = 60_000;
/** A step that is not yet memoised costs far more than one that is. */
const MAX_MEMO_GROWTH = 150_000;
/** A step of many actors costs far more than one of a few. This is in `Run.work`. */
const MAX_WORK = 30_000_000;
/** Runs in a row without a new local transition. By then the model is small, and the search will be quick. */
const MAX_STALE_RUNS = 100;

/** A few random runs that look for a violation, ahead of an exhaustive search. What it finds is not yet replayed or shrunk. */
export async function probe(
  configuration: Configuration,
  { signal, onProgress, maxSeconds = Number.POSITIVE_INFINITY }: Control & { maxSeconds?: number } = {},
  onTruncated?: (reason: string) => void,
): Promise<Scenario | undefined> {
  if (configuration.judged.every(({ kind }) => kind === 'sometimes')) return undefined;
  await configuration.model.prepare?.();
  // A script, or a sample, may take steps that the search would not.
  const runner = new Runner(configuration, { ...workloadOf(configuration), script: undefined, samples: false });
  const pace = new Pace();
  let steps = 0;
  let memoGrowth = 0;
  let work = 0;
  const deadline = performance.now() + maxSeconds * 1000;
  // One run can outlast both limits, and no timer fires during it.
  const isSpent = (current?: Run): boolean => work + (current?.work ?? 0) >= MAX_WORK || performance.now() >= deadline;
  let fresh: { run: number; system?: System; memoSize: number } = { run: 0, memoSize: 0 };
  for (let runs = 1; runs <= MAX_RUNS && runs - fresh.run <= MAX_STALE_RUNS; runs++) {
    if (signal?.aborted || steps >= MAX_STEPS || memoGrowth >= MAX_MEMO_GROWTH || isSpent()) break;
    const run = runner.run(
      { seed: 0, strategy: STRATEGIES[runs % STRATEGIES.length], keepGoing: false },
      runs,
      isSpent,
    );
    const failure = run.failure();
    if (failure) return counterexampleOf(configuration, failure);
    steps += run.outcome.steps;
    work += run.work;
    const { system } = run;
    const reason = system.whyTruncated();
    if (reason) onTruncated?.(reason);
    const growth = system.memoSize - (system === fresh.system ? fresh.memoSize : 0);
    if (growth > 0) fresh = { run: runs, system, memoSize: system.memoSize };
    memoGrowth += growth;
    if (pace.due()) {
      onProgress?.({ phase: 'probe', runs, failedRuns: 0, steps });
      await pace.rest();
    }
  }
  return undefined;
}
