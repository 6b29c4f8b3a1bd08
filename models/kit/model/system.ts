import type { AnyStateMachine } from 'xstate';
import { type ActorSpec, type ActorState, type Choice, type SystemSpec, unordered } from '../../../sim/index.ts';
import { memberAccepts, memberChart } from '../membership/chart.ts';
import { type Application, firstRoster, type ToMember } from '../membership/messages.ts';
import type { MemberContext } from '../membership/moves.ts';
import { registrarActor } from '../membership/registrar.ts';
import { cutBudgetOf, isCertified } from '../protocol/certification.ts';
import { CERTIFIER, certifierActor } from '../protocol/certifier.ts';
import type { Settings } from '../protocol/durable.ts';
import type { Message } from '../protocol/messages.ts';
import { recoveringCertifier } from '../protocol/recovery.ts';
import { dotName, replicaName, replicaNames } from '../protocol/vector.ts';
import { peersOf, replicaChart } from '../replica/chart.ts';
import type { ReplicaContext, Replicated } from '../replica/datatype.ts';
import { accepts } from '../replica/delivery.ts';
import { pullingChart } from '../replica/pulling.ts';
import { changesMembers, type Scope } from './params.ts';

/** A replicated type with its charts. A model makes one, so that its system and its properties mean the same machine. */
export interface Replicas {
  readonly type: Replicated;
  chartFor(scope: Pick<Scope, 'joins' | 'leaves'>): AnyStateMachine;
}

export function replicasOf(type: Replicated): Replicas {
  const [fixed, changing] = [type.pulling ? pullingChart(type, type.pulling) : replicaChart(type), memberChart(type)];
  return { type, chartFor: (scope) => (changesMembers(scope) ? changing : fixed) };
}

/** What a model adds to the kit's system. */
export interface Cast {
  start(settings: Settings): ReplicaContext;
  readonly edits: ActorSpec['choices'];
  readonly budgets: Readonly<Record<string, number>>;
  /** The role of a proposal. */
  readonly proposals?: Choice['role'];
  readonly resends?: boolean;
}

function labelOf(type: Replicated, message: Message | ToMember | Application): string {
  switch (message.type) {
    case 'op': {
      const term = 'term' in message && (message.term ?? 1) > 1 ? ` (term ${message.term})` : '';
      return `${dotName(message.op)} ${type.label(message.op.edit)}${term}`;
    }
    case 'heartbeat':
      return `${replicaName(message.author)} has ${message.vector.join(',')}`;
    case 'notice':
      return `notice of ${dotName(message)}`;
    case 'summary':
    case 'delta':
      return `${message.type} ${message.serial}`;
    default: {
      const retry = 'retry' in message ? ` (retry ${message.retry})` : '';
      return `${message.type} ${'epoch' in message ? message.epoch : message.term}${retry}`;
    }
  }
}

function replicaActor({ type, chartFor }: Replicas, scope: Scope, cast: Cast, slot: number): ActorSpec {
  const { replicas, joins, leaves, certification, delivery = 'causal', flaws, faults } = scope;
  const input = cast.start({ slot, replicas: replicas + joins, certification, delivery, flaws });
  const choices: ActorSpec['choices'] = {
    ...cast.edits,
    ...(!isCertified(certification) && { compact: { budget: cutBudgetOf(replicaName(slot)) } }),
    ...(certification === 'stability' && scope.heartbeats > 0 && { announce: { budget: 'heartbeats' } }),
    ...(scope.pulls !== undefined && {
      pull: { role: 'optional', budget: 'pulls', options: () => peersOf(input).map((from) => ({ from })) },
    }),
    ...(faults.includes('crash') && { crash: { role: 'fault', budget: 'crashes' }, restart: {} }),
    ...(faults.includes('silence') && { silence: { role: 'fault', budget: 'silences' } }),
    ...(leaves > 0 && { leave: { role: 'optional', budget: 'leaves' }, return: { role: 'optional' } }),
    ...(slot >= replicas && { join: { role: 'optional' } }),
  };
  const admits = changesMembers(scope) ? memberAccepts : accepts;
  const membership = changesMembers(scope) && {
    roster: firstRoster(replicas, replicas + joins),
    unsent: null,
    handedBack: [],
  };
  return {
    machine: chartFor(scope),
    input: { ...input, ...membership },
    choices,
    accepts: (replica: ActorState<MemberContext>, event) => admits(type, replica, event),
  };
}

/** The events of the charts that cannot occur at this scope. */
function switchedOff({ certification, heartbeats, faults }: Scope): string[] {
  return [
    ...(certification === 'stability' && heartbeats > 0 ? [] : ['heartbeat']),
    ...(faults.includes('silence') ? [] : ['silence']),
  ];
}

export function replicatedSystem(
  replicas: Replicas,
  scope: Scope,
  cast: Cast,
): SystemSpec & { actors: Record<string, ActorSpec> } {
  const { certification, cuts, heartbeats, leaves, faults, faultBudget } = scope;
  const names = replicaNames(scope.replicas + scope.joins);
  const actors = Object.fromEntries(names.map((id, slot) => [id, replicaActor(replicas, scope, cast, slot)]));
  if (changesMembers(scope)) actors[CERTIFIER] = registrarActor(firstRoster(scope.replicas, names.length), scope.flaws);
  else if (faults.includes('certifier-crash'))
    actors[CERTIFIER] = recoveringCertifier(names, scope.flaws, cast.proposals);
  else if (isCertified(certification)) actors[CERTIFIER] = certifierActor(names, certification, cast.proposals);
  const allowance = (fault: string): number | false => faults.includes(fault) && faultBudget;
  return {
    actors,
    byValue: true,
    intended: switchedOff(scope).map((event) => `event ${event}`),
    network: unordered({
      duplicate: allowance('duplicate'),
      drop: allowance('drop'),
      partition: allowance('partition'),
      resend: cast.resends ?? true,
      label: (message) => labelOf(replicas.type, message as Message),
    }),
    budgets: {
      ...cast.budgets,
      ...(certification === 'stability' && { heartbeats }),
      ...(isCertified(certification) ? { cuts } : Object.fromEntries(names.map((id) => [cutBudgetOf(id), cuts]))),
      ...(leaves > 0 && { leaves }),
      ...(scope.pulls !== undefined && { pulls: scope.pulls }),
      ...(faults.includes('crash') && { crashes: faultBudget }),
      ...(faults.includes('certifier-crash') && { certifierCrashes: faultBudget }),
      ...(faults.includes('silence') && { silences: faultBudget }),
    },
  };
}

/** What joins and leaves add to a random run of so many edits: its steps, and the weights of the new kinds. */
export function membershipLoad(
  { replicas, joins, leaves }: Scope,
  edits: number,
): { steps: number; weights: Record<string, number> } {
  const pace = 1 / Math.max(1, edits);
  return {
    steps: (joins + 2 * leaves) * 3 * (replicas + joins + 1),
    weights: { leave: (2 * leaves * pace) / replicas, return: 2 * pace, join: 2 * pace },
  };
}
