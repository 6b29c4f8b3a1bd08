import type { AnyStateMachine } from 'xstate';
import {
  type ActorState,
  type Answer,
  always,
  each,
  eachPair,
  eventually,
  happens,
  type Property,
  sometimes,
} from '../../../sim/index.ts';
import type { Durable } from './durable.ts';
import { sameVector } from './vector.ts';

type Replica = ActorState<{ readonly durable: Durable }>;

function haveCommonCut(first: Replica, second: Replica): Answer {
  const [one, other] = [first.context.durable, second.context.durable];
  if (one.epoch !== other.epoch || sameVector(one.settled, other.settled)) return true;
  return `${first.id} and ${second.id} have both applied cut ${one.epoch}, but have settled different ops.`;
}

/** What a certifier that crashes owes to the replicas that run `chart`. */
export function recoveryProperties(chart: AnyStateMachine, scope: { replicas: number; cuts: number }): Property[] {
  const { replicas, cuts } = scope;
  if (cuts === 0) return [];
  const hasAllCuts = ({ id, context: { durable } }: Replica): Answer =>
    durable.epoch === cuts || `${id} has applied ${durable.epoch} of ${cuts} cuts.`;
  return [
    always('common-cut', eachPair(chart, haveCommonCut), {
      description: 'Replicas with the same epoch have settled the same ops.',
      optIn: replicas < 2,
    }),
    eventually('cuts-complete', each(chart, hasAllCuts), {
      description: 'Every replica applies every cut, whenever the certifier crashes.',
      optIn: true,
    }),
    sometimes('certified-on-retry', happens('certified-on-retry'), {
      description: 'The certifier loses its reports in a crash, asks again, and certifies the cut.',
    }),
    sometimes('sending-resumed', happens('sending-resumed'), {
      description: 'The certifier restarts with a certificate that not all replicas have been sent.',
    }),
  ];
}
