import { type Answer, always, each, eachPair, happens, leadsTo, type Property, sometimes } from '../../sim/index.ts';
import { sameVector } from '../kit/protocol/vector.ts';
import { sameRead } from '../marks/document/read.ts';
import { explainDifference, type Reader } from '../marks/properties/explain.ts';
import type { Copy } from './documents.ts';
import type { LibraryParams } from './params.ts';
import { charsOf } from './reads.ts';
import type { Replica, ReplicaMachine } from './replica.ts';

const reader = (name: string, { read }: Copy, heading = name): Reader => ({ name, heading, read: charsOf(read) });

const compare = (expected: Reader, actual: Reader): true | string =>
  sameRead(expected.read, actual.read) || explainDifference(expected, actual);

function refusal(name: string, { history, failure }: Copy): string[] {
  if (failure === null) return [];
  const last = history[history.length - 1];
  const task = 'edit' in last ? `make its ${last.edit.kind}` : 'receive' in last ? 'import an update' : 'compact';
  return [`${name} cannot ${task}. The library says: ${failure}`];
}

function readsAsTwin({ id, context: { document, ghost } }: Replica): Answer {
  const difference = compare(reader('its twin', ghost.twin, 'twin'), reader(id, document));
  const problems = [...refusal(id, document), ...refusal(`${id}'s twin`, ghost.twin)];
  if (difference !== true) problems.push(difference);
  return problems.length === 0 || problems.join('\n');
}

const haveSameOps = (first: Replica, second: Replica): boolean =>
  sameVector(first.context.vector, second.context.vector);

const readAlike = (first: Replica, second: Replica): Answer =>
  compare(reader(first.id, first.context.document), reader(second.id, second.context.document));

/** Only those that the parameters leave within reach. */
function witnesses({ cuts, edits, operations, replicas, text }: LibraryParams): Property[] {
  if (cuts === 0 || edits === 0 || text === '') return [];
  const removal = sometimes('history-removed', happens('historyRemoved'), {
    description: 'After a cut that settles an edit, a replica keeps less than its twin.',
  });
  const races = [
    sometimes('compacted-in-flight', happens('compactedInFlight'), {
      description: 'A replica compacts while an update made before the cut is on its way to it.',
    }),
    sometimes('imported-after-compaction', happens('importsAfterCompaction'), {
      description: 'A compacted document is given an update.',
    }),
  ];
  const shared = replicas > 1 && operations.some((kind) => kind !== 'unmark');
  return [...(operations.includes('delete') ? [removal] : []), ...(shared ? races : [])];
}

export function propertiesOf(replica: ReplicaMachine, params: LibraryParams): Property[] {
  return [
    always('reads-identical', each(replica, readsAsTwin), {
      description: 'Each replica reads what its twin does, which never compacts, and the library throws nothing.',
    }),
    always(
      'convergence',
      eachPair(replica, (first, second) => !haveSameOps(first, second) || readAlike(first, second)),
      { description: 'Replicas with the same updates read the same.' },
    ),
    leadsTo(
      'eventually-converges',
      each(replica, () => true),
      eachPair(replica, (first, second) =>
        haveSameOps(first, second) ? readAlike(first, second) : `${first.id} and ${second.id} have different updates.`,
      ),
      { description: 'From any state, all replicas come to have the same updates and to read the same.' },
    ),
    ...witnesses(params),
  ];
}
