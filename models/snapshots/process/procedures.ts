import { type Chart, calling } from './setup.ts';

// The parts from which the roles are composed. A state made by `calling` is one system call, and so one step.

export const finished: Chart = { type: 'final' };

/** Runs the parts one after another. */
export function sequence(parts: Record<string, Chart>): Chart {
  const names = [...Object.keys(parts), 'finished'];
  const states = Object.entries(parts).map(([name, part], index) => [name, { ...part, onDone: names[index + 1] }]);
  return { initial: names[0], states: { ...Object.fromEntries(states), finished } };
}

/** Holds the directory's lock around `part`, if the policy has one. */
export function exclusively(name: string, part: Chart): Chart {
  return {
    initial: 'entering',
    states: {
      entering: { always: [{ guard: 'takesLock', target: 'locking' }, { target: name }] },
      locking: { on: { lock: { actions: { type: 'makeCall', params: 'lock' } }, returned: name } },
      [name]: { ...part, onDone: [{ guard: 'takesLock', target: 'unlocking' }, { target: 'finished' }] },
      unlocking: { on: { unlock: { actions: { type: 'makeCall', params: 'unlock' } }, returned: 'finished' } },
      finished,
    },
  };
}

function orGiveUp(name: 'create' | 'write' | 'fsync', target: string): Chart {
  return calling(name, [{ guard: 'failed', target: 'finished' }, { target }]);
}

export const publish: Chart = {
  initial: 'creating',
  states: {
    creating: orGiveUp('create', 'writingFirstHalf'),
    writingFirstHalf: orGiveUp('write', 'writingSecondHalf'),
    writingSecondHalf: orGiveUp('write', 'syncing'),
    syncing: orGiveUp('fsync', 'commit'),
    commit: {
      ...exclusively('replace', { initial: 'renaming', states: { renaming: calling('rename', 'finished'), finished } }),
      onDone: 'finished',
    },
    finished,
  },
};

/** `probes` are the calls made on each candidate, from the state `first` until they lead back to `next`. */
export function surveyBy(first: string, probes: Record<string, Chart>): Chart {
  return {
    initial: 'listing',
    states: {
      listing: calling('list', { target: 'next', actions: 'noteListing' }),
      next: {
        always: [
          { guard: 'queueIsEmpty', target: 'finished', actions: ['giveVerdicts', 'auditVerdicts'] },
          { target: first },
        ],
      },
      ...probes,
      finished,
    },
  };
}

/** The stamp comes first, so that it is never newer than the bytes which are judged. */
export const survey: Chart = surveyBy('statting', {
  statting: calling('stat', { target: 'reading', actions: 'noteStamp' }),
  reading: calling('read', { target: 'next', actions: ['noteReading', 'nextFile'] }),
});

/** By path, whatever is there by now. A missing file is no error. */
export function unlinking(target: string): Chart {
  return calling('unlink', { target, actions: ['auditUnlink', 'nextFile'] });
}

export const prune: Chart = {
  entry: 'queuePrunable',
  exit: 'forgetSurvey',
  initial: 'next',
  states: {
    next: { always: [{ guard: 'queueIsEmpty', target: 'finished' }, { target: 'rechecking' }] },
    rechecking: calling('stat', [
      { guard: 'stampIsUnchanged', target: 'unlinking', actions: 'noteRecheck' },
      { target: 'next', actions: ['auditRefusal', 'nextFile'] },
    ]),
    unlinking: unlinking('next'),
    finished,
  },
};

const collectScratch: Chart = {
  initial: 'listing',
  states: {
    listing: calling('list', { target: 'next', actions: 'queueScratch' }),
    next: { always: [{ guard: 'queueIsEmpty', target: 'nextStale', actions: 'queueStale' }, { target: 'statting' }] },
    statting: calling('stat', [
      { guard: 'isStale', target: 'next', actions: ['noteStale', 'nextFile'] },
      { target: 'next', actions: 'nextFile' },
    ]),
    nextStale: { always: [{ guard: 'queueIsEmpty', target: 'finished' }, { target: 'rechecking' }] },
    rechecking: calling('stat', [
      { guard: 'mayUnlinkScratch', target: 'unlinking' },
      { target: 'nextStale', actions: 'nextFile' },
    ]),
    unlinking: unlinking('nextStale'),
    finished,
  },
};

export function sweepAfter(survey: Chart): Chart {
  return exclusively('sweeping', sequence({ survey, prune, collectScratch }));
}
