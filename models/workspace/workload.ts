import type { Workload } from '../../sim/index.ts';
import { mixedWorkload } from '../marks/workloads/mixed.ts';
import { marksParamsOf, type WorkspaceParams } from './params.ts';

/** About what a snapshot, a sweep or a boot takes. */
const CALLS_A_JOB = 10;
/** A slow sweeper is the one that loses races. */
const SWEEPER_PACE = 1 / 4;

export function workload(params: WorkspaceParams): Workload {
  const { replicas, inserts, deletes, marks, unmarks, cuts, snapshots, sweeps, rotations, faultBudget } = params;
  const shared = mixedWorkload(marksParamsOf(params));
  const devices = Math.min(params.devices, replicas);
  const edits = Math.max(1, inserts + deletes + marks + unmarks);
  // A kind goes at the pace of its budget, shared among the actors that offer it. A boot shows most after a cut and a
  // snapshot and before a new id, so the scarcer they are, the more they tend to this order. Any order stays possible.
  const pace = (budget: number, actors: number, delay: number): number =>
    budget / edits / actors / delay ** (1 / Math.sqrt(Math.max(1, budget)));
  const weights: Record<string, number> = {
    delete: pace(deletes, replicas, 1),
    propose: pace(cuts, 1, 2),
    sweep: pace(sweeps, devices, 4),
    snapshot: pace(snapshots, devices, 8),
    crash: pace(faultBudget, devices, 32),
    insert: pace(inserts, replicas, 64),
  };
  return {
    ...shared,
    steps: 2 * ((shared.steps ?? 0) + CALLS_A_JOB * (snapshots + sweeps + faultBudget)) + rotations,
    weight: (action) =>
      action.actor.endsWith('-sweeper') ? SWEEPER_PACE : (weights[action.kind] ?? shared.weight?.(action) ?? 1),
  };
}
