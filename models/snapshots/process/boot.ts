import {
  eachCandidate,
  exclusively,
  finished,
  ifVanished,
  type Removal,
  removing,
  type Scan,
  sequence,
} from './procedures.ts';
import { type Chart, calling } from './setup.ts';

// A boot never prunes: the RFC's the_boot_selector_reclaims_nothing_on_a_read_only_open. Its own file is the exception.

export function dropOwnFileBy(removal: Removal): Chart {
  const secondRead = {
    state: 'rereading',
    call: 'read',
    passes: 'mayDropOwn',
    onPass: 'noteReading',
    onRefusal: [],
  } as const;
  const steps = removing(removal, secondRead, 'finished');
  const dropping = { initial: Object.keys(steps)[0], states: { ...steps, finished } };
  return { ...exclusively('dropping', dropping), exit: 'tallyOwnUnusable' };
}

function ownFirst(survey: Chart, dropOwnFile: Chart): Chart {
  return {
    initial: 'readingOwnFile',
    states: {
      readingOwnFile: {
        entry: 'lookAtOwnFile',
        ...calling('read', [
          { guard: 'notFound', target: 'survey', actions: 'noteOwnFileAbsent' },
          { guard: 'ownIsDead', target: 'dropOwnFile', actions: ['chooseFileRead', 'auditBoot'] },
          { target: 'finished', actions: ['chooseFileRead', 'auditBoot'] },
        ]),
      },
      survey: { ...survey, onDone: { target: 'finished', actions: ['chooseBestSeen', 'auditBoot'] } },
      dropOwnFile: { ...dropOwnFile, onDone: 'finished' },
      finished,
    },
  };
}

/** It stops at the first file that decodes, so it drops a dead file of its own only if it gets that far. */
export function bestHeaderFirst(scan: Scan, dropOwnFile: Chart): Chart {
  const readHeader = calling('read', [...ifVanished(scan), { target: 'next', actions: ['noteHeader', 'nextFile'] }]);
  const headers = { id: 'headers', ...eachCandidate(scan, { reading: readHeader }, 'queueByHeader') };
  const bodies: Chart = {
    initial: 'next',
    states: {
      next: {
        entry: 'forgetFilesPassed',
        always: [
          { guard: 'queueIsEmpty', target: 'finished', actions: ['chooseBestSeen', 'auditBoot'] },
          { target: 'reading' },
        ],
      },
      reading: calling('read', [
        ...ifVanished(scan, '#headers.relisting'),
        { guard: 'decodes', target: 'finished', actions: ['chooseFileRead', 'auditBoot'] },
        { guard: 'ownIsDead', target: 'dropOwnFile', actions: 'noteReading' },
        { target: 'next', actions: ['noteReading', 'nextFile'] },
      ]),
      dropOwnFile: { ...dropOwnFile, onDone: 'next' },
      finished,
    },
  };
  return sequence({ headers, bodies });
}

/** It surveys, as the RFC's boot does, so it always meets a dead file of its own. */
export function surveyingBoot(survey: Chart, dropOwnFile: Chart): Chart {
  const chosen = ['chooseBestSeen', 'auditBoot'] as const;
  const onDone = [
    { guard: 'ownWasJudgedUnusable', target: 'dropOwnFile', actions: [...chosen, 'lookAtOwnUnusable'] },
    { target: 'finished', actions: chosen },
  ] as const;
  return {
    initial: 'survey',
    states: { survey: { ...survey, onDone }, dropOwnFile: { ...dropOwnFile, onDone: 'finished' }, finished },
  };
}

export function boot(survey: Chart, dropOwnFile: Chart, byCoverage: Chart): Chart {
  return {
    initial: 'starting',
    states: {
      starting: { always: [{ guard: 'readsOwnFirst', target: 'ownFirst' }, { target: 'byCoverage' }] },
      ownFirst: { ...ownFirst(survey, dropOwnFile), onDone: 'finished' },
      byCoverage: { ...byCoverage, onDone: 'finished' },
      finished,
    },
  };
}
