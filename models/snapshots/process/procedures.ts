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

/** How a procedure goes through the directory. */
export interface Scan {
  /** What it also does with a listing. */
  readonly onListing?: 'keepOwnNames' | 'noteCrowd';
  /** It starts again when a file that it listed is gone, as that may have made way for a better one. */
  readonly relists?: boolean;
}

/** The transitions to put before the others of a read. */
export function ifVanished({ relists }: Scan, target = 'relisting') {
  return relists ? [{ guard: 'notFound', target, actions: 'forgetListing' } as const] : [];
}

/** Lists the directory. `probes` are the calls on each candidate, from the first until they lead back to `next`. */
export function eachCandidate(
  { onListing, relists }: Scan,
  probes: Record<string, Chart>,
  actions: Chart['entry'],
): Chart {
  const listing = calling('list', { target: 'next', actions: onListing ? ['noteListing', onListing] : 'noteListing' });
  return {
    initial: 'listing',
    states: {
      listing,
      ...(relists && { relisting: listing }),
      next: { always: [{ guard: 'queueIsEmpty', target: 'finished', actions }, { target: Object.keys(probes)[0] }] },
      ...probes,
      finished,
    },
  };
}

export function surveyBy(scan: Scan, probes: Record<string, Chart>): Chart {
  return eachCandidate(scan, probes, ['giveVerdicts', 'auditVerdicts']);
}

/** The stamp comes first, so that it is never newer than the bytes which are judged. */
export function statThenRead(scan: Scan): Chart {
  return surveyBy(scan, {
    statting: calling('stat', { target: 'reading', actions: 'noteStamp' }),
    reading: calling('read', [...ifVanished(scan), { target: 'next', actions: ['noteReading', 'nextFile'] }]),
  });
}

export const REMOVALS = ['unlink', 'quarantine'] as const;

export type Removal = (typeof REMOVALS)[number];

/** The second look at a file before it is deleted. */
interface Recheck {
  readonly state: string;
  readonly call: CallName;
  readonly passes: 'stampIsUnchanged' | 'mayDropOwn';
  readonly onPass: 'noteRecheck' | 'noteReading';
  readonly onRefusal: readonly 'auditRefusal'[];
}

/** The states that delete one file if it passes `recheck`, and then go to `target`. The first is where they start. */
export function removing(removal: Removal, recheck: Recheck, target: string): Record<string, Chart> {
  const { state, call, passes, onPass, onRefusal } = recheck;
  const passed = { guard: passes, target: 'unlinking', actions: onPass };
  if (removal === 'unlink') {
    return {
      [state]: calling(call, [passed, { target, actions: [...onRefusal, 'nextFile'] }]),
      unlinking: unlinking(target),
    };
  }
  return {
    quarantining: calling('quarantine', [
      { guard: 'failed', target, actions: 'nextFile' },
      { target: state, actions: 'noteQuarantined' },
    ]),
    [state]: calling(call, [passed, { target: 'restoring', actions: onRefusal }]),
    unlinking: unlinking(target),
    // If the name has been taken since, the file stays where it is, as scratch.
    restoring: calling('restore', { target, actions: 'nextFile' }),
  };
}

const SECOND_STAT: Recheck = {
  state: 'rechecking',
  call: 'stat',
  passes: 'stampIsUnchanged',
  onPass: 'noteRecheck',
  onRefusal: ['auditRefusal'],
};

export function pruneBy(removal: Removal): Chart {
  const steps = removing(removal, SECOND_STAT, 'next');
  return {
    entry: 'queuePrunable',
    exit: 'forgetSurvey',
    initial: 'next',
    states: {
      next: { always: [{ guard: 'queueIsEmpty', target: 'finished' }, { target: Object.keys(steps)[0] }] },
      ...steps,
      finished,
    },
  };
}

export const collectScratch: Chart = {
  initial: 'listing',
  states: {
    listing: calling('list', { target: 'next', actions: ['auditSurvivors', 'queueScratch'] }),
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
