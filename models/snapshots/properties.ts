import { always, each, happens, leadsTo, never, type Property, sometimes } from '../../sim/index.ts';
import { filesOf } from './directory/disk.ts';
import { hasUsableSnapshot } from './directory/ghost.ts';
import { directory } from './directory/machine.ts';
import { growthClaims } from './growth-claims.ts';
import { DEFAULT_CAST, type SnapshotsParams, sameCast } from './params.ts';
import { presets } from './presets.ts';
import { replayClaims } from './replay-claims.ts';
import { isCandidate } from './rules/names.ts';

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
    'No file that is unread or of a newer schema is deleted, and a sweep deletes none without a stamp.',
  ],
  ['strangers-untouched', 'stranger-deleted', "Only the directory's own snapshots and scratch files are deleted."],
  ['read-only-changes-nothing', 'reader-deleted', 'A doctor deletes nothing, and a boot at most its own file.'],
  ['live-scratch-kept', 'live-scratch-deleted', 'No scratch file is deleted while its writer may be at work.'],
  [
    'recheck-sees-replacement',
    'replacement-missed',
    'A file replaced between its read and the re-check is not deleted, unless its stamp is the same.',
  ],
  [
    'gc-agrees-with-selector',
    'pick-droppable',
    'Of the files that a sweep has read, it keeps the one that a boot would pick.',
  ],
];

const CLAIMS = [
  ['deletes-only-what-it-judged', 'unjudged-deleted', 'The file that is unlinked is the one that was read.'],
  [
    'recheck-never-fooled',
    'recheck-fooled',
    'A file replaced between its read and the re-check is not deleted, whatever its stamp.',
  ],
  ['keeps-a-usable-snapshot', 'last-snapshot-deleted', 'No deletion takes the last usable snapshot.'],
  ['cutoffs-move-forward', 'cutoff-went-back', "The greatest HLC of an actor's snapshot never falls."],
  ['gc-never-costs-a-replay', 'replay-after-gc', 'A boot replays in full only if it would with deletions off.'],
  ['serve-finds-its-file', 'served-file-deleted', 'No deletion takes the file that a peer then asks for.'],
];

/** Weaker than `keeps-a-usable-snapshot`: the last one may be away for a while. */
const regainsSnapshot = leadsTo(
  'regains-a-usable-snapshot',
  each(directory, () => true),
  each(
    directory,
    ({ context }) => hasUsableSnapshot(context.disk) || 'The directory never has a usable snapshot again',
  ),
  { description: 'The directory is never without a usable snapshot for good.', optIn: true },
);

/** Whether a cast can reach a witness is what a search finds out, so only the casts built to reach them demand them. */
function witnesses(params: SnapshotsParams): Property[] {
  const demanded =
    [DEFAULT_CAST, presets['repair-and-crashes'].params].some((cast) => sameCast(cast, params)) &&
    params.flaws.length === 0;
  const stampCanChange = params.locking === 'none' && params.naming === 'per-actor' && params.ticks > 0;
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
    regainsSnapshot,
    ...replayClaims(params),
    ...growthClaims(params),
    ...witnesses(params),
  ];
}
