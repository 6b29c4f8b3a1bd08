import { always, each, leadsTo, never, type Property } from '../../sim/index.ts';
import { abandonedScratch, type Disk, filesOf } from './directory/disk.ts';
import { type DirectoryContext, directory } from './directory/machine.ts';
import { DIRECTORY, type SnapshotsParams } from './params.ts';
import { FILES_KEPT } from './process/audit.ts';
import { processesIn } from './replay-claims.ts';
import { actorsFile, isCandidate } from './rules/names.ts';
import { decodes } from './rules/snapshot.ts';

function snapshotNames(disk: Disk): string[] {
  return filesOf(disk).flatMap(({ name, body, stamped }) =>
    isCandidate(name) && stamped && decodes(body) ? name : [],
  );
}

const settles = leadsTo(
  'settles-to-two-files',
  each(directory, ({ context }) => snapshotNames(context.disk).length > FILES_KEPT),
  each(directory, ({ context }) => {
    const count = snapshotNames(context.disk).length;
    return count <= FILES_KEPT || `${count} snapshots stay for ever`;
  }),
  { description: 'The directory comes down to at most two stamped, decodable snapshots.', optIn: true },
);

const scratchGoes = leadsTo(
  'scratch-eventually-removed',
  each(directory, ({ context }) => abandonedScratch(context.disk).length > 0),
  each(directory, ({ context }) => {
    const [file] = abandonedScratch(context.disk);
    return !file || `${file.name} stays for ever`;
  }),
  { description: 'Scratch files that no writer will rename are all deleted in the end.', optIn: true },
);

/** What the RFC says about the size of the directory. */
export function growthClaims(params: SnapshotsParams): Property[] {
  return [
    settles,
    always('sweep-leaves-two', never('sweep-left-too-many'), {
      description: 'Of the stamped, decodable snapshots that were there as a sweep began, at most two outlast it.',
      optIn: true,
    }),
    always(
      'one-file-per-actor',
      (state) => {
        if (processesIn(state, params).some(({ started }) => started)) return true;
        const names = snapshotNames((state.actor(DIRECTORY).context as DirectoryContext).disk);
        const owners = names.map((name) => actorsFile(name, params.naming));
        const second = owners.findIndex((owner, index) => owners.indexOf(owner) < index);
        return second < 0 || `One actor has both ${names[owners.indexOf(owners[second])]} and ${names[second]}`;
      },
      { description: 'While nothing runs, no actor has two stamped, decodable snapshots.', optIn: true },
    ),
    scratchGoes,
  ];
}
