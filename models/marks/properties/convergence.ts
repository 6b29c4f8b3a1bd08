import type { AnyStateMachine } from 'xstate';
import { type Answer, always, eachPair, type Property, type SystemState } from '../../../sim/index.ts';
import { haveSameOps } from '../../kit/model/convergence.ts';
import type { Certification } from '../../kit/protocol/certification.ts';
import { replicasIn } from '../../kit/replica/datatype.ts';
import { sameRead } from '../document/read.ts';
import { subjectRead } from '../protocol/reads.ts';
import type { Marks, Replica } from '../replica/datatype.ts';
import { explainDifference } from './explain.ts';

export function readAlike(first: Replica, second: Replica): Answer {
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
  const [first, ...others] = replicasIn<Marks>(state);
  if (!others.every((other) => haveSameOps(first, other))) return true;
  const failure = others.map((other) => readAlike(first, other)).find((answer) => answer !== true);
  return failure === undefined || state.inFlight().length > 0 || failure;
}

export function convergence(chart: AnyStateMachine, certification: Certification): Property {
  return certification === 'stability'
    ? always('convergence', agreeOnceDrained, { description: 'Once the network is drained, replicas read the same.' })
    : always('convergence', eachPair(chart, agreeWithinEpoch), {
        description: 'Replicas with the same ops and the same epoch read the same.',
      });
}
