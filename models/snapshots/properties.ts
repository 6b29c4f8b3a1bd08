import { always, each, happens, leadsTo, never, type Property, sometimes } from '../../sim/index.ts';
import { type Disk, filesOf } from './directory/disk.ts';
import { directory } from './directory/machine.ts';
import { DEFAULT_CAST, type SnapshotsParams, sameCast } from './params.ts';
import { presets } from './presets.ts';
import { isCandidate } from './rules/names.ts';
import { decodes } from './rules/snapshot.ts';

export const noTornSnapshot = always(
  'no-torn-snapshot',
  each(directory, ({ context }) => {
    const torn = filesOf(context.disk).find(({ name, body }) => isCandidate(name) && body.kind === 'torn');
    return !torn || `${torn.name} is published, but its body is torn`;
  }),
  { description: 'No snapshot name leads to an unfinished or mixed body.' },
);

const GUARANTEES = [
  [
    'boot-equals-replay',
    'boot-differs',
    'A boot from a snapshot within the local log orders ops as a full replay does.',
  ],
  ['own-never-superseded', 'own-superseded', 'No actor judges its own file superseded.'],
  [
    'weak-evidence-kept',
    'weak-evidence-deleted',
    'A file that is unread, unstamped or of a newer schema is not deleted.',
  ],
  ['strangers-untouched', 'stranger-deleted', "Only the directory's own snapshots and scratch files are deleted."],
  ['read-only-changes-nothing', 'reader-deleted', 'A doctor deletes nothing, and a boot at most its own file.'],
  ['live-scratch-kept', 'live-scratch-deleted', 'No scratch file is deleted while its writer may be at work.'],
  [
    'recheck-sees-replacement',
    'replacement-missed',
    'A file replaced between its read and the second stat is not pruned, unless its stamp is the same.',
  ],
  ['gc-agrees-with-selector', 'pick-droppable', 'What a boot would pick from a survey is not droppable in it.'],
];

const CLAIMS = [
  ['deletes-only-what-it-judged', 'unjudged-deleted', 'The file that is unlinked is the one that was read.'],
  ['keeps-a-usable-snapshot', 'last-snapshot-deleted', 'No deletion takes the last usable snapshot.'],
  ['cutoffs-move-forward', 'cutoff-went-back', "A file's greatest HLC never falls."],
  ['gc-never-costs-a-replay', 'replay-after-gc', 'A boot replays in full only if it would with deletions off.'],
  ['serve-finds-its-file', 'served-file-deleted', 'No deletion takes the file that a peer then asks for.'],
];

function countSnapshots(disk: Disk): number {
  return filesOf(disk).filter(({ name, body, stamped }) => isCandidate(name) && stamped && decodes(body)).length;
}

const settles = leadsTo(
  'settles-to-two-files',
  each(directory, ({ context }) => countSnapshots(context.disk) > 2),
  each(directory, ({ context }) => {
    const count = countSnapshots(context.disk);
    return count <= 2 || `${count} snapshots stay for ever`;
  }),
  { description: 'The directory comes down to at most two stamped, decodable snapshots.', optIn: true },
);

/** Whether a cast can reach a witness is what a search finds out, so only the casts built to reach them demand them. */
function witnesses(params: SnapshotsParams): Property[] {
  const demanded =
    [DEFAULT_CAST, presets['repair-and-crashes'].params].some((cast) => sameCast(cast, params)) &&
    params.flaws.length === 0;
  const stampCanChange = params.locking === 'none' && params.ticks > 0;
  return [
    sometimes('something-pruned', happens('pruned'), { description: 'A snapshot is deleted.', optIn: !demanded }),
    sometimes('prune-refused', happens('prune-refused'), {
      description: 'The re-check sees another stamp, and stops a prune.',
      optIn: !(demanded && stampCanChange),
    }),
    sometimes('snapshot-adopted', happens('adopted'), { description: 'A boot adopts a snapshot.', optIn: !demanded }),
  ];
}

export function properties(params: SnapshotsParams): Property[] {
  return [
    noTornSnapshot,
    ...GUARANTEES.map(([name, signal, description]) => always(name, never(signal), { description })),
    ...CLAIMS.map(([name, signal, description]) => always(name, never(signal), { description, optIn: true })),
    settles,
    ...witnesses(params),
  ];
}
