import type { AnyStateMachine } from 'xstate';
import { type Answer, always, each, eachPair, happens, type Property, sometimes } from '../../../sim/index.ts';
import { membershipProperties } from '../membership/properties.ts';
import { eventuallyConverges, haveSameOps } from '../model/convergence.ts';
import { isCertified } from '../protocol/certification.ts';
import type { Replica } from '../replica/datatype.ts';
import type { Objects } from './datatype.ts';
import type { Copy } from './documents.ts';
import type { ObjectParams } from './params.ts';
import type { Reader } from './reads.ts';

/** What a scope is sure to allow. A witness that cannot be reached would spoil a pass. */
export interface Reach {
  readonly edits: boolean;
  /** An edit can leave garbage, and `size` can show that it went. */
  readonly garbage: boolean;
}

/** What the properties need to know of a family of models. */
export interface Judging {
  explain(expected: Reader, actual: Reader): string;
  /** Whether a replica may put an update aside. */
  readonly mayReject: boolean;
}

const reader = (name: string, { read }: Copy, heading = name): Reader => ({ name, heading, read });

const refusal = (name: string, { failure }: Copy): string[] =>
  failure ? [`${name} cannot ${failure.task}. The library says: ${failure.message}`] : [];

/** What was thrown, less the ids and counts that a shorter run would change. A panic's line number stays. */
const errorIn = (explanation: string): string =>
  /The library says: (.*)/.exec(explanation)?.[1].replace(/(?<![:\d])\d+/g, '#') ?? '';

function witnesses({ cuts, replicas, certification, heartbeats }: ObjectParams, reach: Reach): Property[] {
  if (cuts === 0 || !reach.edits || (certification === 'stability' && heartbeats < replicas - 2)) return [];
  const witness = (name: string, signal: string, description: string, allowed: boolean): Property[] =>
    allowed ? [sometimes(name, happens(signal), { description })] : [];
  return [
    ...witness(
      'history-removed',
      'historyRemoved',
      'After a cut that settles an edit, a replica keeps less than its twin.',
      reach.garbage,
    ),
    ...witness(
      'compacted-in-flight',
      'compactedInFlight',
      'A replica compacts while an update made before the cut is on its way to it.',
      replicas > 1 && isCertified(certification) && certification !== 'undeclared',
    ),
    ...witness(
      'imported-after-compaction',
      'importsAfterCompaction',
      'A compacted document is given an update.',
      replicas > 1 && certification !== 'stability',
    ),
  ];
}

export function objectProperties(
  chart: AnyStateMachine,
  params: ObjectParams,
  { explain, mayReject }: Judging,
  reach: Reach,
): Property[] {
  const compare = (expected: Reader, actual: Reader): true | string =>
    expected.read === actual.read || explain(expected, actual);

  function readsAsTwin({ id, context: { durable, ghost } }: Replica<Objects>): Answer {
    const { copy } = durable.base;
    const difference = compare(reader('its twin', ghost.twin, 'twin'), reader(id, copy));
    const problems = [...refusal(id, copy), ...refusal(`${id}'s twin`, ghost.twin)];
    if (difference !== true) problems.push(difference);
    return problems.length === 0 || problems.join('\n');
  }

  const readAlike = (first: Replica<Objects>, second: Replica<Objects>): Answer =>
    compare(reader(first.id, first.context.durable.base.copy), reader(second.id, second.context.durable.base.copy));

  return [
    always('reads-identical', each(chart, readsAsTwin), {
      description: 'Each replica reads what its twin does, which never compacts, and the library throws nothing.',
      cause: errorIn,
    }),
    always(
      'convergence',
      eachPair(chart, (first, second) => !haveSameOps(first, second) || readAlike(first, second)),
      {
        description: 'Replicas with the same updates read the same.',
        optIn: params.replicas + params.joins < 2,
      },
    ),
    // No invariant notices an update that is put aside for ever: the twin waits with its replica, and replicas with
    // different updates are not compared. A type that takes every update as it comes is spared this costly search.
    { ...eventuallyConverges(chart, readAlike), optIn: !mayReject },
    ...witnesses(params, reach),
    ...membershipProperties(params, { edits: reach.edits, collects: reach.edits && reach.garbage }),
  ];
}
