import { always, happens, never, type Property, sometimes } from '../../sim/index.ts';
import { eventuallyConverges } from '../kit/model/convergence.ts';
import { graphemes } from '../marks/document/schemas.ts';
import { convergence, readAlike } from '../marks/properties/convergence.ts';
import { readsIdentical } from '../marks/properties/reads.ts';
import { noTornSnapshot } from '../snapshots/properties.ts';
import type { WorkspaceParams } from './params.ts';
import { workspaceReplica } from './replica.ts';

function witnesses(params: WorkspaceParams): Property[] {
  const crashes = params.faults.includes('crash');
  const writes = params.snapshots > 0;
  const canDelete = params.deletes > 0 && graphemes(params.text).length + params.inserts > 0;
  const witness = (name: string, signal: string, reachable: boolean, description: string): Property =>
    sometimes(name, happens(signal), { description, optIn: !reachable });
  return [
    witness(
      'boots-from-compacted-snapshot',
      'booted-from-compacted',
      crashes && writes && params.cuts > 0 && canDelete && !params.flaws.includes('truncate-log'),
      'A replica boots from a snapshot that a cut has dropped a record from.',
    ),
    witness(
      'boots-by-full-replay',
      'booted-by-replay',
      crashes && params.sweeps + params.rotations > 0,
      'A replica finds no snapshot, and replays its whole log.',
    ),
    witness(
      'race-deletes-a-snapshot',
      'unjudged-deleted',
      writes && params.sweeps > 0 && params.locking === 'none',
      'A sweep deletes a snapshot that was published after its survey.',
    ),
  ];
}

export function properties(params: WorkspaceParams): Property[] {
  return [
    always('no-op-lost', never('op-lost'), { description: 'A boot has every op that the replica had at its crash.' }),
    always('ids-unique', never('id-reused'), { description: 'No id is given to a second character or mark.' }),
    readsIdentical(workspaceReplica),
    // One replica has nobody to agree with.
    { ...convergence(workspaceReplica, 'barrier'), optIn: params.replicas < 2 },
    noTornSnapshot,
    always('boot-restores-state', never('boot-changed-state'), {
      description:
        'A boot gives the very base, log, vector, epoch, last report and clock that the replica had at its crash.',
      optIn: true,
    }),
    eventuallyConverges(workspaceReplica, readAlike),
    ...witnesses(params),
  ];
}
