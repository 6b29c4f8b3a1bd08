import { arrivalIn } from '../../../models/marks/steps.ts';
import type { Trace } from '../../../sim/kernel/trace.ts';
import type { Annotation, Cut, Outage } from '../../panel.ts';
import { certifiedCuts, stragglersOf } from '../common/certified.ts';
import { cutsOf, replicasOf } from './cuts.ts';

/** With no certifier, a cut is one replica's affair. */
function localCuts(trace: Trace): Cut[] {
  const cuts = new Set(cutsOf(trace).flatMap((last) => [...last.values()]));
  return [...cuts].map(({ replica, frame }) => ({ kind: 'cut', label: 'cut', at: frame, after: { [replica]: frame } }));
}

function outagesOf({ frames }: Trace, actor: string): Outage[] {
  const outages: Outage[] = [];
  let open = false;
  frames.forEach(({ state }, frame) => {
    const replica = state.actor(actor);
    if (replica.hasTag('offline') === open) return;
    open = !open;
    if (open)
      outages.push({ kind: 'outage', actor, label: replica.matches('silent') ? 'silent' : 'crash', from: frame });
    else outages.push({ ...(outages.pop() as Outage), until: frame });
  });
  return outages;
}

export function annotate(trace: Trace): Annotation[] {
  const certified = certifiedCuts(trace);
  const stragglers = stragglersOf(trace, certified, (arrival) => {
    const { record } = trace.frames[arrival];
    return !!record && !!arrivalIn(record)?.straggler;
  });
  const cuts = certified.length > 0 ? certified : localCuts(trace);
  return [...cuts, ...stragglers, ...replicasOf(trace).flatMap((replica) => outagesOf(trace, replica))];
}
