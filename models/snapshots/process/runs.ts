import { greatestHlc } from '../rules/snapshot.ts';
import type { Job, ProcessContext } from './context.ts';

/** How far a writer's own HLC rises from one run to the next. It leaves room for other writers' cutoffs in between. */
const HLC_PER_RUN = 10;

export function hasRunsLeft({ job, run }: ProcessContext): boolean {
  return job?.runs === 'forever' || run < (job?.runs ?? 1);
}

export function nextRun({ job, run }: ProcessContext): Partial<ProcessContext> {
  return { run: job?.runs === 'forever' ? run : run + 1 };
}

/** At each call. The first one of a run puts the outcome of the boot before it on record. */
export function markStarted({ started, outcome, tally }: ProcessContext): Partial<ProcessContext> {
  if (started || !outcome) return { started: true };
  const earlierBoots = [...tally.earlierBoots, outcome.adopted?.name ?? null];
  return { started: true, outcome: null, tally: { ...tally, earlierBoots } };
}

export function uniqueInRun(unique: string, run: number): string {
  return run === 1 ? unique : `${unique}#${run}`;
}

/** What a writer publishes in this run. */
export function writeInRun({ job, run }: ProcessContext): Job['write'] {
  if (!job?.write || !job.actor || run === 1) return job?.write;
  const { body, bytes, unique } = job.write;
  const cutoff = { ...body.cutoff, [job.actor]: greatestHlc(body.cutoff) + (run - 1) * HLC_PER_RUN };
  return { body: { ...body, cutoff }, bytes, unique: uniqueInRun(unique, run) };
}
