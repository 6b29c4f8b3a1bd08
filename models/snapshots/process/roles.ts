import type { Policy } from '../rules/flaws.ts';
import { bestHeaderFirst, boot, dropOwnFileBy, surveyingBoot } from './boot.ts';
import type { Role } from './context.ts';
import {
  collectScratch,
  discardScratch,
  exclusively,
  finished,
  ifVanished,
  pruneBy,
  publishOr,
  type Removal,
  type Scan,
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

function readBeforeStat(scan: Scan): Chart {
  return surveyBy(scan, {
    reading: calling('read', [...ifVanished(scan), { target: 'statting', actions: 'noteReading' }]),
    statting: calling('stat', { target: 'next', actions: ['noteStamp', 'nextFile'] }),
  });
}

function serveByListing(survey: Chart): Chart {
  const onDone = { target: 'finished', actions: 'auditServeByListing' } as const;
  return { initial: 'survey', states: { survey: { ...survey, onDone }, finished } };
}

/** A boot, then one background write. outl counts the ops of a full replay towards that write, which so comes at once. */
function session(open: Chart, write: Chart, writesAfterReplay: boolean): Chart {
  const skip = writesAfterReplay ? [] : [{ guard: 'replayed', target: 'finished' } as const];
  return {
    initial: 'open',
    states: {
      open: { ...open, onDone: [...skip, { target: 'write', actions: 'forgetBoot' }] },
      write: { ...write, onDone: 'finished' },
      finished,
    },
  };
}

export const COVERAGE_BOOTS = ['headers', 'survey'] as const;
export const SCRATCH_RULES = ['unlink', 'leave'] as const;
export const VANISHED_RULES = ['skip', 'relist'] as const;

/** The parameters that shape the charts. */
export interface Variant extends Pick<Policy, 'flaws' | 'selector' | 'naming'> {
  readonly coverageBoot: (typeof COVERAGE_BOOTS)[number];
  readonly scratchOnError: (typeof SCRATCH_RULES)[number];
  readonly removal: Removal;
  readonly onVanished: (typeof VANISHED_RULES)[number];
}

export const OUTL: Variant = {
  flaws: [],
  selector: 'rfc',
  naming: 'per-actor',
  coverageBoot: 'headers',
  scratchOnError: 'unlink',
  removal: 'unlink',
  onVanished: 'skip',
};

/** A flaw or a choice of rule swaps a part here, so that no part has to ask which is in force. */
export function chartsOf(variant: Variant): Record<Role, Chart> {
  const { flaws, selector, naming, coverageBoot, scratchOnError, removal, onVanished } = variant;
  const perWrite = naming === 'per-write';
  const survey = flaws.includes('read-before-stat') ? readBeforeStat : statThenRead;
  const prune = pruneBy(removal);
  const sweep = exclusively(
    'sweeping',
    sequence({ survey: survey({ onListing: 'noteCrowd' }), prune, collectScratch }),
  );

  const publish = publishOr(scratchOnError === 'unlink' ? discardScratch : finished);
  // A new name replaces nothing, so a writer that will not sweep has to delete its actor's older files.
  const retire = exclusively('retiring', sequence({ survey: survey({ onListing: 'keepOwnNames' }), prune }));
  const write = sequence(perWrite && !flaws.includes('keep-older-writes') ? { publish, retire } : { publish });
  const writeAndSweep = sequence({ publish, sweep });

  const reader: Scan = { relists: onVanished === 'relist' };
  const dropOwnFile = dropOwnFileBy(removal);
  const surveying = surveyingBoot(survey(reader), dropOwnFile);
  const byCoverage = coverageBoot === 'headers' ? bestHeaderFirst(reader, dropOwnFile) : surveying;
  const open = perWrite && selector === 'rfc' ? surveying : boot(survey(reader), dropOwnFile, byCoverage);

  return {
    'background-writer': writeAndSweep,
    'shutdown-writer': write,
    pull: write,
    sweep,
    prune: sequence({ makeUpEntry, prune }),
    serve: perWrite ? serveByListing(survey({ ...reader, onListing: 'keepOwnNames' })) : serve,
    boot: flaws.includes('sweep-on-boot') ? sequence({ open, sweep }) : open,
    doctor: sequence({ survey: survey({}) }),
    repair: sequence({ plan: { ...survey({}), exit: 'notePlan' }, sweep }),
    session: session(open, writeAndSweep, !flaws.includes('no-write-after-replay')),
  };
}
