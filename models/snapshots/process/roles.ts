import type { Flaw } from '../rules/flaws.ts';
import { bestHeaderFirst, boot, dropOwnFile } from './boot.ts';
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

/** Revision 1's boot under `coverage`. It surveys, so it always meets a dead file of its own. */
function surveyingBoot(survey: Chart): Chart {
  const chosen = ['chooseBestSeen', 'auditBoot'] as const;
  const onDone = [
    { guard: 'ownWasJudgedUnusable', target: 'dropOwnFile', actions: [...chosen, 'lookAtOwnFile'] },
    { target: 'finished', actions: chosen },
  ] as const;
  return {
    initial: 'survey',
    states: { survey: { ...survey, onDone }, dropOwnFile: { ...dropOwnFile, onDone: 'finished' }, finished },
  };
}

const readBeforeStat: Chart = surveyBy({
  reading: calling('read', { target: 'statting', actions: 'noteReading' }),
  statting: calling('stat', { target: 'next', actions: ['noteStamp', 'nextFile'] }),
});

export interface Variant {
  readonly flaws: readonly Flaw[];
  readonly revision: number;
}

/** A flaw, or the earlier revision, swaps a part here. No sound part asks about either. */
export function chartsOf({ flaws, revision }: Variant): Record<Role, Chart> {
  const survey = flaws.includes('read-before-stat') ? readBeforeStat : statThenRead;
  const publish = publishOr(revision === 1 ? finished : discardScratch);
  const open = boot(survey, revision === 1 ? surveyingBoot(survey) : bestHeaderFirst);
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
