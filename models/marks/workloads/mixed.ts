import type { Workload } from '../../../sim/index.ts';
import { membershipLoad } from '../../kit/model/system.ts';
import type { MarksParams } from '../scope/params.ts';

/** Edits are spread over the run, and cuts are proposed seldom enough that each finds something to settle. */
export function mixedWorkload(params: MarksParams): Workload {
  const { replicas, inserts, deletes, marks, unmarks, cuts, heartbeats, faultBudget } = params;
  const edits = inserts + deletes + marks + unmarks;
  // Each edit and heartbeat is a step at every replica; a cut is three at each, and its proposal.
  const steps = (edits + heartbeats) * replicas + cuts * (3 * replicas + 1) + 2 * faultBudget * params.faults.length;
  // A kind's weight follows its budget, so that all budgets run out at about the same time.
  const share = (budget: number): number => budget / Math.max(1, edits) / replicas;
  const membership = membershipLoad(params, edits);
  const weights: Record<string, number> = {
    ...membership.weights,
    insert: share(inserts),
    delete: share(deletes),
    mark: share(marks),
    unmark: share(unmarks) * 0.3,
    undo: share(unmarks) * 0.7,
    propose: share(cuts) * replicas,
    compact: share(cuts) * replicas,
    announce: share(heartbeats),
    evict: 0.3,
  };
  return {
    steps: steps + membership.steps,
    weight: ({ kind, role }) => (role === 'fault' ? share(faultBudget) : (weights[kind] ?? 1)),
    demands: params.faults.includes('silence') ? [] : ['eventually-converges'],
  };
}
