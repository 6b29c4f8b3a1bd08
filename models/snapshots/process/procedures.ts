import type { CallName } from './requests.ts';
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

/** By path, whatever is there by now. A missing file is no error. */
export function unlinking(target: string): Chart {
  return calling('unlink', { target, actions: ['auditUnlink', 'nextFile'] });
}

function orGiveUp(name: CallName, target: string): Chart {
  return calling(name, [{ guard: 'failed', target: 'givingUp' }, { target }]);
}

export const discardScratch: Chart = {
  entry: 'lookAtScratch',
  initial: 'unlinking',
  states: { unlinking: unlinking('finished'), finished },
  onDone: 'finished',
};

export function publishOr(givingUp: Chart): Chart {
  const replace = { initial: 'renaming', states: { renaming: orGiveUp('rename', 'finished'), givingUp, finished } };
  return {
    initial: 'creating',
    states: {
      creating: orGiveUp('create', 'writingFirstHalf'),
      writingFirstHalf: orGiveUp('write', 'writingSecondHalf'),
      writingSecondHalf: orGiveUp('write', 'syncing'),
      syncing: orGiveUp('fsync', 'commit'),
      commit: { ...exclusively('replace', replace), onDone: 'finished' },
      givingUp,
      finished,
    },
  };
}

/** Lists the directory. `probes` are the calls on each candidate, from the first until they lead back to `next`. */
export function eachCandidate(probes: Record<string, Chart>, actions: Chart['entry']): Chart {
  return {
    initial: 'listing',
    states: {
      listing: calling('list', { target: 'next', actions: 'noteListing' }),
      next: { always: [{ guard: 'queueIsEmpty', target: 'finished', actions }, { target: Object.keys(probes)[0] }] },
      ...probes,
      finished,
    },
  };
}

export function surveyBy(probes: Record<string, Chart>): Chart {
  return eachCandidate(probes, ['giveVerdicts', 'auditVerdicts']);
}

/** The stamp comes first, so that it is never newer than the bytes which are judged. */
export const statThenRead: Chart = surveyBy({
  statting: calling('stat', { target: 'reading', actions: 'noteStamp' }),
  reading: calling('read', { target: 'next', actions: ['noteReading', 'nextFile'] }),
});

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

export const collectScratch: Chart = {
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
