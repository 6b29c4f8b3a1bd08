import type { File } from '../../../models/snapshots/directory/disk.ts';
import type { EntryView, ProcessView } from '../../../models/snapshots/inspect.ts';
import { FIRST_SCHEMA } from '../../../models/snapshots/rules/builds.ts';
import { isChild } from '../../../models/snapshots/rules/names.ts';
import { isDroppable } from '../../../models/snapshots/rules/rules.ts';
import { bodyText, HOUR } from '../../../models/snapshots/rules/snapshot.ts';
import { plural } from '../common/words.ts';

/** By the name of the state in which a process waits to make the call. */
const CALLS: Readonly<Record<string, string>> = {
  creating: 'create a scratch file',
  writingFirstHalf: 'write the first half',
  writingSecondHalf: 'write the second half',
  syncing: 'sync its scratch file',
  renaming: 'rename it into place',
  listing: 'list the directory',
  statting: 'take the stamp of',
  reading: 'read',
  readingOwnFile: 'read',
  rereading: 'read again',
  rechecking: 'recheck the stamp of',
  unlinking: 'delete',
  quarantining: 'quarantine',
  restoring: 'put back',
  relisting: 'list the directory again',
  locking: 'take the lock',
  unlocking: 'free the lock',
};

const ON_A_FILE = new Set([
  'statting',
  'reading',
  'readingOwnFile',
  'rereading',
  'rechecking',
  'unlinking',
  'quarantining',
  'restoring',
]);

const PROCEDURES: Readonly<Record<string, string>> = {
  publish: 'Publishing',
  survey: 'Surveying',
  plan: 'Planning',
  prune: 'Pruning',
  collectScratch: 'Collecting scratch',
  dropOwnFile: 'Dropping its own file',
};

/** What the process is about to do to this file, if anything. */
export function nextOn({ position, file }: ProcessView, name: string): string | undefined {
  const call = position.at(-1) ?? '';
  return file === name && ON_A_FILE.has(call) ? CALLS[call].replace(/ the stamp of$/, ' stamp') : undefined;
}

export function roleOf({ role, actor, schema, run }: ProcessView): string {
  const facts = [
    actor ? `${role} for ${actor}` : role,
    schema !== FIRST_SCHEMA && `schema ${schema}`,
    run > 1 && `run ${run}`,
  ];
  return facts.filter(Boolean).join(', ');
}

export function whereabouts(process: ProcessView): string {
  const replays = process.boots.filter((from) => from === null).length;
  const saysAll = replays === 0 || (process.status === 'done' && process.boots.length === 1);
  return saysAll ? activityOf(process) : `${activityOf(process)} ${plural(replays, 'full replay')} so far.`;
}

function activityOf({ status, position, file, outcome }: ProcessView): string {
  if (status === 'crashed') return 'Crashed.';
  if (status === 'idle') return 'Idle.';
  if (status === 'done') {
    if (!outcome) return 'Finished.';
    if (outcome.adopted) return `Booted from ${outcome.adopted.name}.`;
    return `${outcome.refused ? `Refused ${outcome.refused} and replayed` : 'Replayed'} the whole log.`;
  }
  const call = position.at(-1) ?? '';
  const procedure = position.findLast((name) => Object.hasOwn(PROCEDURES, name));
  const next = `Next: ${CALLS[call] ?? call}${ON_A_FILE.has(call) ? ` ${file}` : ''}.`;
  return procedure ? `${PROCEDURES[procedure]}. ${next}` : next;
}

export function contentsOf({ body, name, open }: File): string {
  return open && body.kind === 'torn' ? 'being written' : bodyText(body, name);
}

export function strangeness({ name }: File): string {
  return isChild(name) ? 'not a snapshot' : 'outside the directory';
}

const bytes = new Intl.NumberFormat('en', { notation: 'compact', style: 'unit', unit: 'byte', unitDisplay: 'narrow' });

/** Times count from the start of the run, so that a stamp reads the same for as long as it is the same. */
export function stampOf({ stamp, stamped }: File): string {
  if (!stamped) return 'no stamp';
  const [hours, seconds] = [Math.trunc(stamp.mtime / HOUR), stamp.mtime % HOUR];
  const time = [hours && `${hours} h`, (seconds || !hours) && `${seconds} s`].filter(Boolean).join(' ');
  const inode = typeof stamp.inode === 'number' ? `, inode ${stamp.inode}` : '';
  return `${bytes.format(stamp.length)} at ${time.replaceAll('-', '−')}${inode}`;
}

export function verdictOf({ verdict }: Pick<EntryView, 'verdict'>): string | undefined {
  return verdict && `${isDroppable(verdict) ? 'drop' : 'keep'}: ${verdict}`;
}

/** Why what a process believes about a file is no longer so. */
export function stalenessOf(entry: EntryView, present: boolean): string | undefined {
  const { reading, name, replaced, stale, verdictNow } = entry;
  if (!reading || !(stale || replaced)) return undefined;
  if (!present) return 'the file is gone';
  return replaced ? `it read ${bodyText(reading, name)}, since replaced` : `would now be ${verdictNow}`;
}
