import { isStraggler } from '../../../models/marks/protocol/context.ts';
import type { Journey, Trace } from '../../../sim/trace/trace.ts';
import type { Annotation, Cut, Highlight, Outage } from '../../panel.ts';
import { contextAt, cutsOf, replicasOf } from './cuts.ts';

/** A certified cut runs through the moments at which the replicas reported: it is what they all had by then. */
function certifiedCuts({ journeys }: Trace): Cut[] {
  const decided = new Map<number, number>();
  const reported = new Map<number, Record<string, number>>();
  for (const { message, from, sentAt } of journeys) {
    if (decided.has(message.epoch)) continue;
    if (message.type === 'certificate') decided.set(message.epoch, sentAt);
    if (message.type === 'report') reported.set(message.epoch, { [from]: sentAt, ...reported.get(message.epoch) });
  }
  return [...decided].map(([epoch, at]) => ({
    kind: 'cut',
    label: `cut ${epoch}`,
    at,
    after: reported.get(epoch) ?? {},
  }));
}

/** With no certifier, a cut is one replica's affair. */
function localCuts(trace: Trace): Cut[] {
  const cuts = new Set(cutsOf(trace).flatMap((last) => [...last.values()]));
  return [...cuts].map(({ replica, frame }) => ({ kind: 'cut', label: 'cut', at: frame, after: { [replica]: frame } }));
}

function straggles(trace: Trace, cuts: readonly Cut[], { message, from, to, sentAt, fates }: Journey): boolean {
  if (message.type !== 'op') return false;
  const arrival = fates.find(({ fate }) => fate === 'delivered' || fate === 'duplicated')?.at;
  if (arrival !== undefined && isStraggler(contextAt(trace, arrival - 1, to), message.op)) return true;
  return cuts.some(({ after }) => sentAt <= after[from] && (arrival ?? Number.POSITIVE_INFINITY) > after[to]);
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
  const stragglers = trace.journeys.flatMap((journey, index): Highlight[] =>
    straggles(trace, certified, journey) ? [{ kind: 'highlight', journey: index, label: 'straggler' }] : [],
  );
  const cuts = certified.length > 0 ? certified : localCuts(trace);
  return [...cuts, ...stragglers, ...replicasOf(trace).flatMap((replica) => outagesOf(trace, replica))];
}
