import type { Flaw } from '../rules/flaws.ts';
import type { Role } from './context.ts';
import type { Source } from './evidence.ts';
import {
  exclusively,
  finished,
  prune,
  publish,
  sequence,
  survey,
  surveyBy,
  sweepAfter,
  unlinking,
} from './procedures.ts';
import { type Chart, calling } from './setup.ts';

function decideFrom(source: Source) {
  return [
    { type: 'chooseSnapshot', params: source },
    { type: 'auditBoot', params: source },
  ] as const;
}

const dropOwnFile: Chart = exclusively('dropping', {
  entry: 'lookAtOwnFile',
  initial: 'rereading',
  states: {
    rereading: calling('read', [
      { guard: 'stillDeadAndStamped', target: 'unlinking', actions: 'noteReading' },
      { target: 'finished' },
    ]),
    unlinking: unlinking('finished'),
    finished,
  },
});

/** It surveys and never prunes: the RFC's the_boot_selector_reclaims_nothing_on_a_read_only_open. */
function boot(survey: Chart): Chart {
  return {
    initial: 'starting',
    states: {
      starting: { always: [{ guard: 'readsOwnFirst', target: 'readingOwnFile' }, { target: 'survey' }] },
      readingOwnFile: {
        entry: 'lookAtOwnFile',
        ...calling('read', [
          { guard: 'notFound', target: 'survey', actions: 'noteOwnFileAbsent' },
          { guard: 'provesDead', target: 'dropOwnFile', actions: ['noteReading', ...decideFrom('own-file')] },
          { target: 'finished', actions: ['noteReading', ...decideFrom('own-file')] },
        ]),
      },
      survey: {
        ...survey,
        onDone: [
          { guard: 'ownCompetedAndIsDead', target: 'dropOwnFile', actions: decideFrom('survey') },
          { target: 'finished', actions: decideFrom('survey') },
        ],
      },
      dropOwnFile: { ...dropOwnFile, onDone: 'finished' },
      finished,
    },
  };
}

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

/** What a flaw may swap. */
interface Parts {
  readonly survey: Chart;
  boot(survey: Chart): Chart;
}

const FLAWED_PARTS: { [TFlaw in Flaw]?: (sound: Parts) => Partial<Parts> } = {
  'read-before-stat': () => ({
    survey: surveyBy('reading', {
      reading: calling('read', { target: 'statting', actions: 'noteReading' }),
      statting: calling('stat', { target: 'next', actions: ['noteStamp', 'nextFile'] }),
    }),
  }),
  'sweep-on-boot': ({ boot }) => ({ boot: (survey) => sequence({ boot: boot(survey), sweep: sweepAfter(survey) }) }),
};

export function chartsOf(flaws: readonly Flaw[]): Record<Role, Chart> {
  const parts: Parts = { survey, boot };
  for (const flaw of new Set(flaws)) Object.assign(parts, FLAWED_PARTS[flaw]?.(parts));
  const sweep = sweepAfter(parts.survey);
  return {
    'background-writer': sequence({ publish, sweep }),
    'shutdown-writer': sequence({ publish }),
    pull: sequence({ publish }),
    sweep,
    prune: sequence({ makeUpEntry, prune }),
    serve,
    boot: parts.boot(parts.survey),
    doctor: sequence({ survey: parts.survey }),
    repair: sequence({ plan: { ...parts.survey, exit: 'notePlan' }, sweep }),
  };
}
