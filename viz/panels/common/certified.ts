import type { Journey, Trace } from '../../../sim/kernel/trace.ts';
import type { Cut, Highlight } from '../../panel.ts';

/** A certified cut runs through the moments at which the replicas reported: it is what they all had by then. */
export function certifiedCuts({ journeys }: Trace): Cut[] {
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

/** The ops that are sent before a cut's line and arrive after it, and those whose arrival `isLate`. */
export function stragglersOf(
  { journeys }: Trace,
  cuts: readonly Cut[],
  isLate: (arrival: number) => boolean = () => false,
): Highlight[] {
  const straggles = ({ message, from, to, sentAt, fates }: Journey): boolean => {
    if (message.type !== 'op') return false;
    const arrival = fates.find(({ fate }) => fate === 'delivered' || fate === 'duplicated')?.at;
    if (arrival !== undefined && isLate(arrival)) return true;
    return cuts.some(({ after }) => sentAt <= after[from] && (arrival ?? Number.POSITIVE_INFINITY) > after[to]);
  };
  return journeys.flatMap((one, journey) => (straggles(one) ? { kind: 'highlight', journey, label: 'straggler' } : []));
}
