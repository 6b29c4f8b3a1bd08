import { eachCandidate, exclusively, finished, sequence, unlinking } from './procedures.ts';
import { type Chart, calling } from './setup.ts';

// A boot never prunes: the RFC's the_boot_selector_reclaims_nothing_on_a_read_only_open. Its own file is the exception.

const dropOwnFile: Chart = exclusively('dropping', {
  initial: 'rereading',
  states: {
    rereading: calling('read', [
      { guard: 'stillDeadAndStamped', target: 'unlinking', actions: 'noteReading' },
      { target: 'finished', actions: 'nextFile' },
    ]),
    unlinking: unlinking('finished'),
    finished,
  },
});

function ownFirst(survey: Chart): Chart {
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
export const bestHeaderFirst: Chart = sequence({
  headers: eachCandidate(
    { reading: calling('read', { target: 'next', actions: ['noteHeader', 'nextFile'] }) },
    'queueByHeader',
  ),
  bodies: {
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
        { guard: 'decodes', target: 'finished', actions: ['chooseFileRead', 'auditBoot'] },
        { guard: 'ownIsDead', target: 'dropOwnFile', actions: 'noteReading' },
        { target: 'next', actions: ['noteReading', 'nextFile'] },
      ]),
      dropOwnFile: { ...dropOwnFile, onDone: 'next' },
      finished,
    },
  },
});

/** It surveys, as the RFC's boot does, so it always meets a dead file of its own. */
export function surveyingBoot(survey: Chart): Chart {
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

export function boot(survey: Chart, byCoverage: Chart): Chart {
  return {
    initial: 'starting',
    states: {
      starting: { always: [{ guard: 'readsOwnFirst', target: 'ownFirst' }, { target: 'byCoverage' }] },
      ownFirst: { ...ownFirst(survey), onDone: 'finished' },
      byCoverage: { ...byCoverage, onDone: 'finished' },
      finished,
    },
  };
}
