// A space-time diagram is made in three steps. This file turns a trace into plain data, layout.ts gives each step its
// place, and scene.ts lists the SVG shapes that are in sight at one moment. The viewer and the SVG export draw those.
import type { Frame, Journey, Trace } from '../../kernel/trace.ts';
import type { Cut, Outage, Status } from '../../model/annotations.ts';
import { gistOf, spelledBy } from '../../trace/words/sentences.ts';
import { annotationsOf, routineAt } from '../annotations.ts';
import { effectsAt, violationsOf, type WordedViolation } from '../findings.ts';

/** One frame. Lanes are indices into the diagram's `lanes`. */
export interface Node {
  readonly lane: number;
  /** The lanes of the actors that it called. */
  readonly called: readonly number[];
  /** The sender's lane, if the step lost a message: such a step is drawn short of its own lane. */
  readonly lostFrom?: number;
  readonly fault: boolean;
  readonly caption: string;
  readonly sentence: string;
  /** The sentence, shorter. */
  readonly gist: string;
  /** What it signalled and changed, where the sentence does not say. */
  readonly effects: string;
  readonly causes: readonly number[];
  /** The model takes it to be of no interest, as a step of this kind. */
  readonly routine?: string;
  /** Drawn small, without its caption and its messages. */
  readonly folded?: boolean;
}

/** A stretch of a message's journey, from a send or resend to one of its fates. */
export interface Leg {
  /** The same for all the legs of one message. */
  readonly journey: number;
  readonly from: number;
  readonly to: number;
  readonly start: number;
  /** Absent if the trace ends first. */
  readonly end?: number;
  readonly fate: 'delivered' | 'duplicated' | 'dropped' | 'in-flight';
  readonly label: string;
  /** The whole of it, for a tooltip. */
  readonly description: string;
  readonly highlight?: string;
}

export interface Partition {
  readonly from: number;
  readonly to: number;
  readonly start: number;
  end?: number;
}

/** A trace as plain data, with all that it takes to draw it. */
export interface Diagram {
  readonly lanes: readonly string[];
  /** By frame. That of frame 0 is not drawn. */
  readonly nodes: readonly Node[];
  readonly legs: readonly Leg[];
  readonly partitions: readonly Partition[];
  readonly cuts: readonly Cut[];
  readonly outages: readonly Outage[];
  readonly statuses: readonly Status[];
  /** The one that the run is about comes first. */
  readonly violations: readonly WordedViolation[];
  readonly loop?: number;
}

type LaneOf = (actor: unknown) => number;

const FATES = { delivered: 'delivered', duplicated: 'a duplicate', dropped: 'lost', 'in-flight': 'still in flight' };

function nodeOf(trace: Trace, at: number, laneOf: LaneOf, arrival: string | undefined): Node {
  const { record, sentence, causes, actors } = trace.frames[at];
  const { configuration, system } = trace;
  const gist = record && !configuration.model.describe ? gistOf(record, configuration, system.network) : sentence;
  const words = { sentence, gist, effects: effectsAt(trace, at), routine: routineAt(trace, at), causes };
  if (!record) return { lane: 0, called: [], fault: false, caption: '', ...words };
  const { step, carried, role } = record;
  const lane = laneOf(actors[0]);
  return {
    lane,
    called: actors.slice(1).map(laneOf),
    lostFrom: carried && step.do === 'drop' ? laneOf(carried.from) : undefined,
    fault: role === 'fault',
    caption: arrival ?? step.do,
    ...words,
  };
}

function legsOf({ configuration, system, journeys }: Trace, index: number, laneOf: LaneOf, highlight?: string): Leg[] {
  const journey: Journey = journeys[index];
  const whole = spelledBy(configuration, journey.label);
  // A payload would be cut off in a caption.
  const label = system.network.label ? whole : journey.message.type;
  const route = { journey: index, from: laneOf(journey.from), to: laneOf(journey.to), label, highlight };
  const meets = (fate: Leg['fate']): Pick<Leg, 'fate' | 'description'> => ({
    fate,
    description: `${whole}, from ${journey.from} to ${journey.to}: ${FATES[fate]}`,
  });
  const legs: Leg[] = [];
  let start = journey.sentAt;
  let delivered = false;
  for (const { at, fate } of journey.fates) {
    if (fate === 'resent') start = at;
    else legs.push({ ...route, start, end: at, ...meets(delivered && fate === 'delivered' ? 'duplicated' : fate) });
    delivered ||= fate === 'delivered';
  }
  if (!delivered && journey.fates.at(-1)?.fate !== 'dropped') legs.push({ ...route, start, ...meets('in-flight') });
  return legs;
}

function partitionsOf(frames: readonly Frame[], laneOf: LaneOf): Partition[] {
  const partitions: Partition[] = [];
  frames.forEach(({ record }, at) => {
    if (!record || record.event) return;
    const [from, to] = [laneOf(record.step.with?.from), laneOf(record.step.actor)];
    if (record.step.do === 'partition') partitions.push({ from, to, start: at });
    if (record.step.do !== 'heal') return;
    const healed = partitions.findLast((partition) => partition.from === from && partition.to === to);
    if (healed) healed.end = at;
  });
  return partitions;
}

/** `expected` is the property that the scenario expects to break. */
export function diagramOf(trace: Trace, expected?: string | null): Diagram {
  const annotations = annotationsOf(trace).all;
  const lanes = trace.frames[0].state.ids;
  const laneOf: LaneOf = (actor) => lanes.indexOf(String(actor));
  const highlights = new Map(annotations.flatMap((it) => (it.kind === 'highlight' ? [[it.journey, it.label]] : [])));
  const legs = trace.journeys.flatMap((_, index) => legsOf(trace, index, laneOf, highlights.get(index)));
  const arrivals = new Map(legs.filter(({ fate }) => fate !== 'dropped').map(({ end, label }) => [end, label]));
  return {
    lanes: [...lanes],
    nodes: trace.frames.map((_, at) => nodeOf(trace, at, laneOf, arrivals.get(at))),
    legs,
    partitions: partitionsOf(trace.frames, laneOf),
    cuts: annotations.filter((annotation) => annotation.kind === 'cut'),
    outages: annotations.filter((annotation) => annotation.kind === 'outage'),
    statuses: annotations.filter((annotation) => annotation.kind === 'status'),
    violations: violationsOf(trace, expected),
    loop: trace.loop,
  };
}

export const lastsAt = ({ from, until = Number.POSITIVE_INFINITY }: Status, time: number): boolean =>
  from <= time && time < until;

/** The sentences that stand under the diagram at a frame: what is under way, and then the cuts, the latest first. */
export function notesAt({ statuses, cuts }: Diagram, frame: number): string[] {
  const current = [...statuses.filter((it) => lastsAt(it, frame)), ...cuts.filter(({ at }) => at <= frame).reverse()];
  return current.flatMap(({ description }) => description ?? []);
}

/** The frames that led to these, themselves included. */
export function causalPast({ nodes }: Diagram, ...frames: number[]): Set<number> {
  const past = new Set([0, ...frames]);
  for (const member of past) for (const cause of nodes[member].causes) past.add(cause);
  return past;
}
