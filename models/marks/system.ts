import { type ActorState, actor, type Choice, type Network, type SystemSpec, unordered } from '../../sim/index.ts';
import { CERTIFIED, cutBudgetOf } from '../kit/protocol/certification.ts';
import { CERTIFIER, certifierActor } from '../kit/protocol/certifier.ts';
import { covers, replicaName, replicaNames } from '../kit/protocol/vector.ts';
import { type EditChoices, editChoices } from './editing/choices.ts';
import { type ReplicaContext, startingContext } from './protocol/context.ts';
import { labelOf, type Message } from './protocol/messages.ts';
import { type ReplicaEvent, replicaMachine } from './replica/machine.ts';
import { graphemes, type MarksParams } from './scope/params.ts';

type Replica = ActorState<ReplicaContext>;

/** Ops and heartbeats wait for their causal past, and certificates for their turn. The rest may overtake them. */
function accepts(replica: Replica, event: ReplicaEvent): boolean {
  if (replica.hasTag('offline')) return false;
  const { vector, epoch } = replica.context.durable;
  const { certification } = replica.context.settings;
  if (event.type === 'op') return covers(vector, event.op.past);
  if (event.type === 'heartbeat') return covers(vector, event.vector);
  if (event.type !== 'certificate' || certification === 'stability') return true;
  return event.epoch <= epoch + 1 && (!CERTIFIED[certification].awaitsCut || covers(vector, event.cut));
}

export interface ReplicaOptions {
  input: ReplicaContext;
  choices: EditChoices &
    Partial<Record<'announce' | 'compact' | 'crash' | 'restart' | 'silence', Choice<Replica, object>>>;
  accepts: typeof accepts;
}

export function replicaOptions(params: MarksParams, slot: number): ReplicaOptions {
  const { replicas, certification, policy, pairDrop, flaws, markTypes, faults } = params;
  const text = graphemes(params.text);
  const alone = certification === 'stability';
  return {
    input: startingContext({ slot, replicas, certification, policy, pairDrop, flaws, markTypes, text }),
    accepts,
    choices: {
      ...editChoices(params, params.workload !== 'mixed'),
      ...(alone && { compact: { budget: cutBudgetOf(replicaName(slot)) } }),
      ...(alone && params.heartbeats > 0 && { announce: { budget: 'heartbeats' } }),
      ...(faults.includes('crash') && { crash: { role: 'fault', budget: 'crashes' }, restart: {} }),
      ...(faults.includes('silence') && { silence: { role: 'fault', budget: 'silences' } }),
    },
  };
}

function networkOf({ faults, faultBudget }: MarksParams): Network {
  return unordered({
    duplicate: faults.includes('duplicate') && faultBudget,
    drop: faults.includes('drop') && faultBudget,
    partition: faults.includes('partition') && faultBudget,
    resend: true,
    label: (message) => labelOf(message as Message),
  });
}

function budgetsOf(params: MarksParams): Record<string, number> {
  const { inserts, deletes, marks, unmarks, cuts, heartbeats, faults, faultBudget } = params;
  const ownCuts = replicaNames(params.replicas).map((replica) => [cutBudgetOf(replica), cuts]);
  return {
    inserts,
    deletes,
    marks,
    unmarks,
    ...(params.certification === 'stability' ? { heartbeats, ...Object.fromEntries(ownCuts) } : { cuts }),
    ...(faults.includes('crash') && { crashes: faultBudget }),
    ...(faults.includes('silence') && { silences: faultBudget }),
  };
}

export function marksSystem(params: MarksParams): SystemSpec {
  const names = replicaNames(params.replicas);
  const actors = Object.fromEntries(names.map((id, slot) => [id, actor(replicaMachine, replicaOptions(params, slot))]));
  // A script decides how many cuts a run has: the drain must add none.
  const proposals = params.workload !== 'mixed' ? 'optional' : 'progress';
  if (params.certification !== 'stability') actors[CERTIFIER] = certifierActor(names, params.certification, proposals);
  return { actors, network: networkOf(params), budgets: budgetsOf(params) };
}
