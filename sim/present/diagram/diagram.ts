import type { Frame, Journey, Trace, Violation } from '../../kernel/trace.ts';
import type { Annotation, Cut, Outage } from '../../model/annotations.ts';
import { blameModel } from '../../model/errors.ts';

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
  readonly causes: readonly number[];
}

/** A stretch of a message's journey, from a send or resend to one of its fates. */
export interface Leg {
  readonly from: number;
  readonly to: number;
  readonly start: number;
  /** Absent if the trace ends first. */
  readonly end?: number;
  readonly fate: 'delivered' | 'duplicated' | 'dropped' | 'in-flight';
  readonly label: string;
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
  readonly violations: readonly Violation[];
  readonly loop?: number;
}

type LaneOf = (actor: unknown) => number;

function nodeOf({ record, sentence, causes }: Frame, laneOf: LaneOf, arrival: string | undefined): Node {
  if (!record) return { lane: 0, called: [], fault: false, caption: '', sentence, causes };
  const { step, carried, calls, role } = record;
  const lane = laneOf(carried && step.do === 'resend' ? carried.from : step.actor);
  return {
    lane,
    called: [...new Set(calls.map(({ to }) => laneOf(to)))].filter((other) => other !== lane),
    lostFrom: carried && step.do === 'drop' ? laneOf(carried.from) : undefined,
    fault: role === 'fault',
    caption: (carried && arrival) ?? step.do,
    sentence,
    causes,
  };
}

function legsOf(journey: Journey, laneOf: LaneOf, highlight: string | undefined): Leg[] {
  const route = { from: laneOf(journey.from), to: laneOf(journey.to), label: journey.label, highlight };
  const legs: Leg[] = [];
  let start = journey.sentAt;
  let delivered = false;
  for (const { at, fate } of journey.fates) {
    if (fate === 'resent') start = at;
    else legs.push({ ...route, start, end: at, fate: delivered && fate === 'delivered' ? 'duplicated' : fate });
    delivered ||= fate === 'delivered';
  }
  if (!delivered && journey.fates.at(-1)?.fate !== 'dropped') legs.push({ ...route, start, fate: 'in-flight' });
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

/** What the model adds. One that names no actor or frame of the run is the model's mistake, and could not be drawn. */
function annotationsOf({ configuration: { model, parsed: params }, frames, journeys }: Trace): readonly Annotation[] {
  const requirePlace = (actor: string, frame: number): void => {
    if (!frames[frame]?.state.ids.includes(actor)) throw new Error(`the run has no frame ${frame} of "${actor}".`);
  };
  try {
    const annotations = model.annotate?.({ frames, journeys }, params) ?? [];
    for (const it of annotations) {
      if (it.kind === 'cut') for (const [actor, frame] of Object.entries(it.after)) requirePlace(actor, frame);
      if (it.kind === 'outage') for (const frame of [it.from, it.until ?? it.from]) requirePlace(it.actor, frame);
    }
    return annotations;
  } catch (error) {
    throw blameModel(`The annotations of model ${model.name}`, error);
  }
}

export function diagramOf(trace: Trace): Diagram {
  const annotations = annotationsOf(trace);
  const lanes = trace.frames[0].state.ids;
  const laneOf: LaneOf = (actor) => lanes.indexOf(String(actor));
  const highlights = new Map(annotations.flatMap((it) => (it.kind === 'highlight' ? [[it.journey, it.label]] : [])));
  const legs = trace.journeys.flatMap((journey, index) => legsOf(journey, laneOf, highlights.get(index)));
  const arrivals = new Map(legs.filter(({ fate }) => fate !== 'dropped').map(({ end, label }) => [end, label]));
  const askedFor = ({ property }: Violation): number =>
    Number(trace.configuration.judged.some(({ name, optIn }) => optIn && name === property));
  return {
    lanes: [...lanes],
    nodes: trace.frames.map((frame, at) => nodeOf(frame, laneOf, arrivals.get(at))),
    legs,
    partitions: partitionsOf(trace.frames, laneOf),
    cuts: annotations.filter((annotation) => annotation.kind === 'cut'),
    outages: annotations.filter((annotation) => annotation.kind === 'outage'),
    // Where two share a step, the one that was asked for gets the label.
    violations: trace.violations.toSorted((a, b) => a.at - b.at || askedFor(b) - askedFor(a)),
    loop: trace.loop,
  };
}

/** The frames that led to `frame`, itself included. */
export function causalPast({ nodes }: Diagram, frame: number): Set<number> {
  const past = new Set([0, frame]);
  for (const member of past) for (const cause of nodes[member].causes) past.add(cause);
  return past;
}
