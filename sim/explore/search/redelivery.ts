import type { System } from '../../kernel/system.ts';
import { waitingIn } from '../../kernel/waiting.ts';
import { isDuplicating } from '../../model/network.ts';

/** Whether a message that has arrived can change anything by arriving again. If not, no deadlock hides behind one. */
export function redeliveryMatters({ actors, network }: System): boolean {
  if (!isDuplicating(network)) return false;
  if (!actors.some((actor) => actor.locals.some((_, local) => waitingIn(actor, local).length > 0))) return false;
  return actors.some(({ memo }) => {
    const nexts = new Map<number, number[]>();
    const arrivals = new Map<number, { after: Set<number>; effective: number[] }>();
    for (const [local, key] of memo.keys()) {
      const [next, outputs] = memo.rows.subarray(memo.find(local, key));
      if (outputs !== 0 && actors.some(({ behaviour }) => behaviour.forks)) return true;
      if (next >= 0) nexts.set(local, [...(nexts.get(local) ?? []), next]);
      if ((key & 1) === 0) continue;
      const arrival = arrivals.get(key) ?? { after: new Set(), effective: [] };
      arrivals.set(key, arrival);
      arrival.after.add(next < 0 ? local : next);
      if (next >= 0 && (next !== local || outputs !== 0)) arrival.effective.push(local);
    }
    return [...arrivals.values()].some(({ after, effective }) => {
      for (const local of after) for (const next of nexts.get(local) ?? []) after.add(next);
      return effective.some((local) => after.has(local));
    });
  });
}
