import type { Annotation, Run, SystemState } from '../../../sim/index.ts';
import { listText } from '../common/words.ts';
import { membersOf, type Roster } from '../membership/messages.ts';
import { isAbsent } from '../membership/presence.ts';
import { type Standing, standingOf } from '../membership/standing.ts';
import type { Certificate } from '../protocol/certification.ts';
import { CERTIFIER } from '../protocol/certifier.ts';
import type { Durable } from '../protocol/durable.ts';
import { covers, dotName, includes, replicaName } from '../protocol/vector.ts';
import { replicasIn } from '../replica/datatype.ts';
import { versionText } from './describe.ts';

type Cut = Extract<Annotation, { kind: 'cut' }>;
type Outage = Extract<Annotation, { kind: 'outage' }>;
type Status = Extract<Annotation, { kind: 'status' }>;

const progressAt = ({ frames }: Run, frame: number, replica: string): Durable =>
  frames[frame].state.actor(replica).context.durable;

/** "cut 1: ops up to A1; declares B1; reported by A; without B" */
function cutText(
  { epoch, cut, declared, roster }: Certificate & { roster?: Roster },
  reporters: string[],
  others: string[],
): string {
  const isAdmitted = (replica: string): boolean =>
    membersOf(roster ?? [])
      .map(replicaName)
      .includes(replica);
  const clause = (lead: string, names: string[]): string[] => (names.length > 0 ? [`${lead} ${listText(names)}`] : []);
  return [
    `cut ${epoch}: ${versionText(cut)}`,
    ...clause('declares', declared.map(dotName)),
    ...clause('reported by', reporters),
    ...clause(
      'without',
      others.filter((replica) => !isAdmitted(replica)),
    ),
    ...clause('admits', others.filter(isAdmitted)),
  ].join('; ');
}

/** The replicas whose reports the certifier is waiting for. */
function awaitedIn(state: SystemState): string[] {
  const certifier = state.actor(CERTIFIER);
  return certifier.hasTag('waiting') ? certifier.context.waitingFor : [];
}

/** A certified cut runs through the moments at which the replicas reported: it is what they all had by then. */
function certifiedCuts({ journeys, frames }: Run, replicas: readonly string[]): Cut[] {
  const decided = new Map<number, Run['journeys'][number]>();
  for (const journey of journeys) {
    const { type, epoch } = journey.message;
    if (type === 'certificate' && !decided.has(epoch)) decided.set(epoch, journey);
  }
  const counted = journeys
    .filter(({ message }) => message.type === 'report')
    .flatMap(({ message: { epoch }, from, sentAt, fates }) =>
      fates
        .filter(({ fate }) => fate === 'delivered' || fate === 'duplicated')
        .filter(({ at }) => awaitedIn(frames[at - 1].state).includes(from))
        .map(({ at }) => ({ epoch, from, sentAt, at })),
    )
    .sort((first, second) => first.at - second.at);
  return [...decided].map(([epoch, { message, sentAt: at }]) => {
    // A report that had not arrived by then has no part in the cut. Nor has one that a crash made the certifier ask for again.
    const reports = counted.filter((report) => report.epoch === epoch && report.at <= at);
    const after = Object.fromEntries(reports.map(({ from, sentAt }) => [from, sentAt]));
    const [reporters, others] = [true, false].map((is) => replicas.filter((replica) => replica in after === is));
    const description = cutText(message as unknown as Certificate, reporters, others);
    return { kind: 'cut', label: `cut ${epoch}`, description, at, after };
  });
}

function localCut(run: Run, replica: string, at: number): Cut {
  const description = `${replica}'s cut in step ${at}: ${versionText(progressAt(run, at, replica).settled)}`;
  return { kind: 'cut', label: `${replica}'s cut`, description, at, after: { [replica]: at } };
}

/** With no certifier, a cut is one replica's affair. */
function localCuts(run: Run): Cut[] {
  return run.frames.flatMap(({ record }, at) =>
    record?.step.do === 'compact' ? localCut(run, record.step.actor, at) : [],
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

/** The stretches over which `markOf` gives the same. */
function stretchesOf<TMark>(
  { frames }: Run,
  markOf: (state: SystemState) => TMark | undefined,
): (TMark & { from: number; until?: number })[] {
  const marks = frames.map(({ state }) => markOf(state));
  const starts = [...marks.keys()].filter(
    (at) => at === 0 || JSON.stringify(marks[at]) !== JSON.stringify(marks[at - 1]),
  );
  return starts.flatMap((from, index) => {
    const [mark, until] = [marks[from], starts[index + 1]];
    return mark ? { ...mark, from, ...(until !== undefined && { until }) } : [];
  });
}

/** A replica that is away or outside the group is out of touch, but not down. */
function outagesOf(run: Run, actor: string): Outage[] {
  return stretchesOf(run, (state) => {
    const replica = state.actor(actor);
    if (!replica.hasTag('offline') || isAbsent(replica)) return undefined;
    return { kind: 'outage' as const, actor, label: 'crash' };
  });
}

const BARS: Partial<Record<Standing['kind'], Status['bar']>> = {
  'fenced off': { name: 'fenced off', tone: 'warn' },
  joining: { name: 'joining', tone: 'accent' },
  outside: { name: 'not a member', tone: 'warn' },
};

function standingsOf(run: Run, actor: string): Status[] {
  return stretchesOf(run, (state) => {
    const replica = state.actor(actor);
    const standing = standingOf(state, replica);
    const away = replica.value === 'away' ? ({ name: 'away', tone: 'muted' } as const) : undefined;
    return standing && { kind: 'status' as const, actor, label: standing.label, bar: BARS[standing.kind] ?? away };
  });
}

/** Who holds up the cut that is under way. */
function roundsOf(run: Run): Status[] {
  return stretchesOf(run, (state) => {
    const [{ epoch }, waitingFor] = [state.actor(CERTIFIER).context, awaitedIn(state)];
    if (waitingFor.length === 0) return undefined;
    const description = `cut ${epoch}: not certified yet; it waits for a report from ${listText(waitingFor)}`;
    return { kind: 'status' as const, actor: CERTIFIER, label: `waits for ${waitingFor.join(', ')}`, description };
  });
}

/** Cuts, the stragglers that cross them, who is a member, and the times when a replica is down. */
export function annotateReplicas(run: Run): Annotation[] {
  const { state } = run.frames[0];
  const replicas = replicasIn(state).map(({ id }) => id);
  const certified = certifiedCuts(run, replicas);
  return [
    ...(state.ids.includes(CERTIFIER) ? [...certified, ...roundsOf(run)] : localCuts(run)),
    ...stragglersOf(run, certified),
    ...replicas.flatMap((replica) => [...outagesOf(run, replica), ...standingsOf(run, replica)]),
  ];
}
