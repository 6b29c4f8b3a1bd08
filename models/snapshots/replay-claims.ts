import { always, never, type Property, type SystemState } from '../../sim/index.ts';
import { processId, type SnapshotsParams } from './params.ts';
import type { ProcessContext } from './process/context.ts';

export function processesIn(state: SystemState, { processes }: SnapshotsParams): ProcessContext[] {
  return processes.map((process, index) => state.actor(processId(process, index)).context as ProcessContext);
}

/** What the RFC says about the cost of a deletion over many boots. */
export function replayClaims(params: SnapshotsParams): Property[] {
  return [
    always(
      'one-replay-per-deletion',
      (state) => {
        const missed = processesIn(state, params).flatMap(({ tally }) => tally.missed);
        const twice = missed.find((file, index) => missed.findIndex(({ inode }) => inode === file.inode) < index);
        return !twice || `One deletion of ${twice.name} has cost a second full replay`;
      },
      { description: 'At most one boot replays in full for want of any one deleted file.', optIn: true },
    ),
    always(
      'replays-within-limit',
      (state) => {
        const replays = processesIn(state, params).reduce((sum, { tally }) => sum + tally.replays, 0);
        return replays <= params.maxReplays || `The count of full replays has reached ${replays}`;
      },
      {
        description: `The full replays of all boots number at most maxReplays, here ${params.maxReplays}.`,
        optIn: true,
      },
    ),
    always('next-boot-adopts', never('replayed-again'), {
      description: 'After a boot finds its own file unusable, the next boot of that process does not replay in full.',
      optIn: true,
    }),
    always('losers-never-win', never('loser-won'), {
      description: "A file that was deleted as superseded would not rank first in another actor's later boot.",
      optIn: true,
    }),
    always(
      'builds-never-delete-each-other',
      (state) => {
        const deletions = processesIn(state, params).flatMap(({ self, tally }) =>
          tally.schemasDeleted.map((of) => ({ by: self.build.schema, of })),
        );
        const mutual = deletions.find((one) => deletions.some(({ by, of }) => by === one.of && of === one.by));
        return (
          !mutual || `The builds of schemas ${mutual.by} and ${mutual.of} have each deleted a snapshot of the other`
        );
      },
      { description: 'Of two builds, at most one deletes snapshots that the other wrote.', optIn: true },
    ),
  ];
}
