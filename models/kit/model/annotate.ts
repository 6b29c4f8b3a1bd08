import type { Annotation, Run } from '../../../sim/index.ts';
import { CERTIFIER } from '../protocol/certifier.ts';
import type { Durable } from '../protocol/durable.ts';
import { covers, includes } from '../protocol/vector.ts';
import { replicasIn } from '../replica/datatype.ts';

type Cut = Extract<Annotation, { kind: 'cut' }>;
type Outage = Extract<Annotation, { kind: 'outage' }>;

const progressAt = ({ frames }: Run, frame: number, replica: string): Durable =>
  frames[frame].state.actor(replica).context.durable;

/** A certified cut runs through the moments at which the replicas reported: it is what they all had by then. */
function certifiedCuts({ journeys }: Run): Cut[] {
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
function localCuts({ frames }: Run): Cut[] {
  return frames.flatMap(({ record }, at) =>
    record?.step.do === 'compact' ? { kind: 'cut', label: 'cut', at, after: { [record.step.actor]: at } } : [],
  );
}

/** The ops that are sent before a cut's line and arrive after it, or that have not seen what their receiver settled. */
function stragglersOf(run: Run, cuts: readonly Cut[]): Annotation[] {
  const straggles = ({ message, from, to, sentAt, fates }: Run['journeys'][number]): boolean => {
    if (message.type !== 'op') return false;
    const arrival = fates.find(({ fate }) => fate === 'delivered' || fate === 'duplicated')?.at;
    const receiver = arrival !== undefined && progressAt(run, arrival - 1, to);
    if (receiver && !includes(receiver.vector, message.op) && !covers(message.op.past, receiver.settled)) return true;
    return cuts.some(({ after }) => sentAt <= after[from] && (arrival ?? Number.POSITIVE_INFINITY) > after[to]);
  };
  return run.journeys.flatMap((one, journey) =>
    straggles(one) ? { kind: 'highlight', journey, label: 'straggler' } : [],
  );
}

function outagesOf({ frames }: Run, actor: string): Outage[] {
  const outages: Outage[] = [];
  let open = false;
  frames.forEach(({ state }, frame) => {
    const replica = state.actor(actor);
    if (replica.hasTag('offline') === open) return;
    open = !open;
    const label = replica.matches('crashed') ? 'crash' : String(replica.value);
    outages.push(open ? { kind: 'outage', actor, label, from: frame } : { ...(outages.pop() as Outage), until: frame });
  });
  return outages;
}

/** Cuts, the stragglers that cross them, and the times when a replica is down. */
export function annotateReplicas(run: Run): Annotation[] {
  const { state } = run.frames[0];
  const replicas = replicasIn(state).map(({ id }) => id);
  const certified = certifiedCuts(run);
  const cuts = state.ids.includes(CERTIFIER) ? certified : localCuts(run);
  return [...cuts, ...stragglersOf(run, certified), ...replicas.flatMap((replica) => outagesOf(run, replica))];
}
