import { type Answer, always, each, eachPair, leadsTo, type Property, type SystemState } from '../../../sim/index.ts';
import type { Certification } from '../../kit/protocol/certification.ts';
import { sameVector } from '../../kit/protocol/vector.ts';
import { sameRead } from '../document/read.ts';
import { subjectRead } from '../protocol/reads.ts';
import { replicaMachine } from '../replica/machine.ts';
import { explainDifference } from './explain.ts';
import type { Replica } from './replica.ts';

export const haveSameOps = (first: Replica, second: Replica): boolean =>
  sameVector(first.context.durable.vector, second.context.durable.vector);

function readAlike(first: Replica, second: Replica): Answer {
  if (sameRead(subjectRead(first.context), subjectRead(second.context))) return true;
  const reader = ({ id, context }: Replica) => ({ name: id, heading: id, read: subjectRead(context) });
  return explainDifference(reader(first), reader(second));
}

function agreeWithinEpoch(first: Replica, second: Replica): Answer {
  const comparable = first.context.durable.epoch === second.context.durable.epoch && haveSameOps(first, second);
  return !comparable || readAlike(first, second);
}

function agreeOnceDrained(state: SystemState): Answer {
  // With nothing in flight, all replicas have the same ops.
  const [first, ...others] = state.all(replicaMachine);
  if (!others.every((other) => haveSameOps(first, other))) return true;
  const failure = others.map((other) => readAlike(first, other)).find((answer) => answer !== true);
  return failure === undefined || state.inFlight().length > 0 || failure;
}

export function convergence(certification: Certification): Property {
  return certification === 'stability'
    ? always('convergence', agreeOnceDrained, { description: 'Once the network is drained, replicas read the same.' })
    : always('convergence', eachPair(replicaMachine, agreeWithinEpoch), {
        description: 'Replicas with the same ops and the same epoch read the same.',
      });
}

export const eventuallyConverges = leadsTo(
  'eventually-converges',
  each(replicaMachine, () => true),
  eachPair(replicaMachine, (first, second) =>
    haveSameOps(first, second) ? readAlike(first, second) : `${first.id} and ${second.id} have different ops.`,
  ),
  { description: 'From any state, all replicas come to have the same ops and to read the same.' },
);
