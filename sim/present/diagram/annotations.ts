import type { Trace } from '../../kernel/trace.ts';

export interface Annotator {
  appliesTo(trace: Trace): boolean;
  /** Asked once a trace. */
  annotate?(trace: Trace): readonly Annotation[];
}

/** What a model adds to the space-time diagram. Times are frame numbers. */
export type Annotation = Cut | Highlight | Outage;

/** A line across the lanes. */
export interface Cut {
  readonly kind: 'cut';
  /** A word or two: "cut 1". */
  readonly label: string;
  /** The frame that decides the cut. Before it the line is faint. */
  readonly at: number;
  /** By actor: the line passes just after this frame on that lane. It skips a lane that is not named. */
  readonly after: Readonly<Record<string, number>>;
}

/** A message that stands out, as a straggler does. */
export interface Highlight {
  readonly kind: 'highlight';
  /** An index into the trace's journeys. */
  readonly journey: number;
  /** A word: "straggler". */
  readonly label: string;
}

/** A stretch of a lane on which its actor is down. */
export interface Outage {
  readonly kind: 'outage';
  readonly actor: string;
  /** A word: "crash". */
  readonly label: string;
  readonly from: number;
  /** The frame of the restart, which may be `from`. Left out, the actor stays down. */
  readonly until?: number;
}
