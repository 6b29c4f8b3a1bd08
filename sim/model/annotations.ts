/** What a model adds to the space-time diagram. Times are frame numbers. */
export type Annotation = Cut | Highlight | Outage | Status | StepNote;

/** A line across the lanes. */
export interface Cut {
  readonly kind: 'cut';
  /** A word or two: "cut 1". */
  readonly label: string;
  /** What it contains, as a sentence that is listed under the diagram. */
  readonly description?: string;
  /** The frame that decides the cut. Before it the line is faint. */
  readonly at: number;
  /** By actor: the line passes just after this frame on that lane. It skips a lane that is not named. */
  readonly after: Readonly<Record<string, number>>;
}

/** A message that stands out, as a straggler does. */
export interface Highlight {
  readonly kind: 'highlight';
  /** An index into the run's journeys. */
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

/** What an actor is for a stretch of the run, such as a member or a leader. It stands under the lane's name. */
export interface Status {
  readonly kind: 'status';
  readonly actor: string;
  /** A few words: "member, term 2". */
  readonly label: string;
  /** A sentence that is listed under the diagram for as long as the status lasts. */
  readonly description?: string;
  /** A bar on the lane, and its word in the legend. */
  readonly bar?: { readonly name: string; readonly tone: 'muted' | 'warn' | 'accent' };
  readonly from: number;
  /** The first frame in which it is over. */
  readonly until?: number;
}

/** What only the whole run can tell about one of its steps. */
export interface StepNote {
  readonly kind: 'step';
  readonly at: number;
  /** A second line under its sentence. */
  readonly text?: string;
  /** A long run folds the step away, as one of this kind: "idle". */
  readonly routine?: string;
}
