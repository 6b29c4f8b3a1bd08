import { attempt, type Chart } from './setup.ts';

// The parts from which the roles are composed. A state that calls `attempt` is one system call, and so one step.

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
  return { on: { ...attempt(name), returned: [{ guard: 'failed', target: 'finished' }, { target }] } };
}

export const publish: Chart = {
  initial: 'creating',
  states: {
    creating: orGiveUp('create', 'writingFirstHalf'),
    writingFirstHalf: orGiveUp('write', 'writingSecondHalf'),
    writingSecondHalf: orGiveUp('write', 'syncing'),
    syncing: orGiveUp('fsync', 'commit'),
    commit: {
      ...exclusively('replace', {
        initial: 'renaming',
        states: { renaming: { on: { ...attempt('rename'), returned: 'finished' } }, finished },
      }),
      onDone: 'finished',
    },
    finished,
  },
};

export const survey: Chart = {
  initial: 'listing',
  states: {
    listing: { on: { ...attempt('list'), returned: { target: 'next', actions: 'noteListing' } } },
    next: {
      always: [
        { guard: 'queueIsEmpty', target: 'finished', actions: ['giveVerdicts', 'auditVerdicts'] },
        { guard: 'statsFirst', target: 'statting' },
        { target: 'reading' },
      ],
    },
    statting: {
      on: {
        ...attempt('stat'),
        returned: [
          { guard: 'statsFirst', target: 'reading', actions: 'noteStamp' },
          { target: 'next', actions: ['noteStamp', 'nextFile'] },
        ],
      },
    },
    reading: {
      on: {
        ...attempt('read'),
        returned: [
          { guard: 'statsFirst', target: 'next', actions: ['noteReading', 'nextFile'] },
          { target: 'statting', actions: 'noteReading' },
        ],
      },
    },
    finished,
  },
};

/** By path, whatever is there by now. A missing file is no error. */
export function unlinking(target: string): Chart {
  return { on: { ...attempt('unlink'), returned: { target, actions: ['auditUnlink', 'nextFile'] } } };
}

export const prune: Chart = {
  entry: 'queuePrunable',
  exit: 'forgetSurvey',
  initial: 'next',
  states: {
    next: { always: [{ guard: 'queueIsEmpty', target: 'finished' }, { target: 'rechecking' }] },
    rechecking: {
      on: {
        ...attempt('stat'),
        returned: [
          { guard: 'stampIsUnchanged', target: 'unlinking', actions: 'noteRecheck' },
          { target: 'next', actions: ['auditRefusal', 'nextFile'] },
        ],
      },
    },
    unlinking: unlinking('next'),
    finished,
  },
};

export const collectScratch: Chart = {
  initial: 'listing',
  states: {
    listing: { on: { ...attempt('list'), returned: { target: 'next', actions: 'queueScratch' } } },
    next: { always: [{ guard: 'queueIsEmpty', target: 'nextStale', actions: 'queueStale' }, { target: 'statting' }] },
    statting: {
      on: {
        ...attempt('stat'),
        returned: [
          { guard: 'isStale', target: 'next', actions: ['noteStale', 'nextFile'] },
          { target: 'next', actions: 'nextFile' },
        ],
      },
    },
    nextStale: { always: [{ guard: 'queueIsEmpty', target: 'finished' }, { target: 'rechecking' }] },
    rechecking: {
      on: {
        ...attempt('stat'),
        returned: [
          { guard: 'mayUnlinkScratch', target: 'unlinking' },
          { target: 'nextStale', actions: 'nextFile' },
        ],
      },
    },
    unlinking: unlinking('nextStale'),
    finished,
  },
};

export const sweep: Chart = exclusively('sweeping', sequence({ survey, prune, collectScratch }));
