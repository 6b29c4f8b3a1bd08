import type { Flaw } from '../rules/flaws.ts';
import { bestHeaderFirst, boot, surveyingBoot } from './boot.ts';
import type { Role } from './context.ts';
import {
  collectScratch,
  discardScratch,
  exclusively,
  finished,
  prune,
  publishOr,
  sequence,
  statThenRead,
  surveyBy,
} from './procedures.ts';
import { type Chart, calling } from './setup.ts';

const serve: Chart = {
  entry: 'lookAtOwnFile',
  initial: 'reading',
  states: { reading: calling('read', { target: 'finished', actions: 'auditServe' }), finished },
};

const makeUpEntry: Chart = {
  entry: 'lookAtGivenPath',
  initial: 'statting',
  states: { statting: calling('stat', { target: 'finished', actions: ['noteStamp', 'makeUpVerdict'] }), finished },
};

const readBeforeStat: Chart = surveyBy({
  reading: calling('read', { target: 'statting', actions: 'noteReading' }),
  statting: calling('stat', { target: 'next', actions: ['noteStamp', 'nextFile'] }),
});

export const COVERAGE_BOOTS = ['headers', 'survey'] as const;
export const SCRATCH_RULES = ['unlink', 'leave'] as const;

/** The parameters that shape the charts. */
export interface Variant {
  readonly flaws: readonly Flaw[];
  readonly coverageBoot: (typeof COVERAGE_BOOTS)[number];
  readonly scratchOnError: (typeof SCRATCH_RULES)[number];
}

/** A flaw or a choice of rule swaps a part here, so that no part has to ask which is in force. */
export function chartsOf({ flaws, coverageBoot, scratchOnError }: Variant): Record<Role, Chart> {
  const survey = flaws.includes('read-before-stat') ? readBeforeStat : statThenRead;
  const publish = publishOr(scratchOnError === 'unlink' ? discardScratch : finished);
  const open = boot(survey, coverageBoot === 'headers' ? bestHeaderFirst : surveyingBoot(survey));
  const sweep = exclusively('sweeping', sequence({ survey, prune, collectScratch }));
  return {
    'background-writer': sequence({ publish, sweep }),
    'shutdown-writer': sequence({ publish }),
    pull: sequence({ publish }),
    sweep,
    prune: sequence({ makeUpEntry, prune }),
    serve,
    boot: flaws.includes('sweep-on-boot') ? sequence({ open, sweep }) : open,
    doctor: sequence({ survey }),
    repair: sequence({ plan: { ...survey, exit: 'notePlan' }, sweep }),
  };
}
