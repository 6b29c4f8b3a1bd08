import type { Role } from './context.ts';
import { exclusively, finished, prune, publish, sequence, survey, sweep, unlinking } from './procedures.ts';
import { attempt, type Chart } from './setup.ts';

const fromOwnFile = [
  { type: 'chooseSnapshot', params: 'own-file' },
  { type: 'auditBoot', params: 'own-file' },
] as const;

const fromSurvey = [
  { type: 'chooseSnapshot', params: 'survey' },
  { type: 'auditBoot', params: 'survey' },
] as const;

const dropOwnFile: Chart = exclusively('dropping', {
  entry: 'lookAtOwnFile',
  initial: 'rereading',
  states: {
    rereading: {
      on: {
        ...attempt('read'),
        returned: [
          { guard: 'stillDeadAndStamped', target: 'unlinking', actions: 'noteReading' },
          { target: 'finished' },
        ],
      },
    },
    unlinking: unlinking('finished'),
    finished,
  },
});

const boot: Chart = {
  initial: 'starting',
  states: {
    starting: { always: [{ guard: 'readsOwnFirst', target: 'readingOwnFile' }, { target: 'survey' }] },
    readingOwnFile: {
      entry: 'lookAtOwnFile',
      on: {
        ...attempt('read'),
        returned: [
          { guard: 'notFound', target: 'survey', actions: 'noteOwnFileAbsent' },
          { guard: 'provesDead', target: 'dropOwnFile', actions: ['noteReading', ...fromOwnFile] },
          { target: 'opened', actions: ['noteReading', ...fromOwnFile] },
        ],
      },
    },
    survey: {
      ...survey,
      onDone: [
        { guard: 'ownCompetedAndIsDead', target: 'dropOwnFile', actions: fromSurvey },
        { target: 'opened', actions: fromSurvey },
      ],
    },
    dropOwnFile: { ...dropOwnFile, onDone: 'opened' },
    opened: { always: [{ guard: 'sweepsOnBoot', target: 'sweep' }, { target: 'finished' }] },
    sweep: { ...sweep, onDone: 'finished' },
    finished,
  },
};

const serve: Chart = {
  entry: 'lookAtOwnFile',
  initial: 'reading',
  states: {
    reading: { on: { ...attempt('read'), returned: { target: 'finished', actions: 'auditServe' } } },
    finished,
  },
};

const makeUpEntry: Chart = {
  entry: 'lookAtGivenPath',
  initial: 'statting',
  states: {
    statting: { on: { ...attempt('stat'), returned: { target: 'finished', actions: ['noteStamp', 'makeUpVerdict'] } } },
    finished,
  },
};

export const CHARTS: Record<Role, Chart> = {
  'background-writer': sequence({ publish, sweep }),
  'shutdown-writer': sequence({ publish }),
  pull: sequence({ publish }),
  sweep,
  prune: sequence({ makeUpEntry, prune }),
  serve,
  boot,
  doctor: sequence({ survey }),
  repair: sequence({ plan: { ...survey, exit: 'notePlan' }, sweep }),
};
