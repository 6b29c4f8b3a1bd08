// What an actor tells a search that wants to try independent steps in one order only (explore/search/depth-first). Silence
// is safe: a step of which something is not told conflicts with every other.

/**
 * What one actor touches in one reaction. The names are the actor's own, and mean nothing to another. Two steps conflict
 * if they touch the same name, unless both only read it, or both only update it.
 *
 * All that the reaction depends on must be named, also where it finds nothing, or changes nothing this time.
 */
export interface Footprint {
  readonly reads?: readonly string[];
  readonly writes?: readonly string[];
  /** Changes that commute with each other, as new names in a directory do with respect to its listing. */
  readonly updates?: readonly string[];
  /** Writes of which nothing is left once the process that took the step is killed, such as to its open files. */
  readonly owned?: readonly string[];
  /** Reads that make no difference unless some step `reveals` the name, as with the time that a file is stamped with. */
  readonly stamps?: readonly string[];
  readonly reveals?: readonly string[];
  /** It conflicts with every step. */
  readonly isGlobal?: boolean;
  /** The actor crashes, which conflicts with each step by it or on it that leaves something behind. */
  readonly crashes?: boolean;
  /** The ids of the tasks that it begins. */
  readonly starts?: readonly number[];
  /** The ids of tasks that have ended, and that it has waited for. Without them, it would only have made its `reads`. */
  readonly joins?: readonly number[];
}

export const EVERYTHING: Footprint = { isGlobal: true };

/** Of the parts of one actor that react together. */
export function together(parts: readonly Footprint[]): Footprint {
  const all: Record<string, unknown> = {};
  for (const [field, value] of parts.flatMap((part) => Object.entries(part))) {
    all[field] = Array.isArray(value) ? value.concat(all[field] ?? []) : all[field] || value;
  }
  return all;
}

/** What a step is part of: one thing that its actor has under way, such as a call from its asking to its answer. */
export interface Task {
  /** No other task of the actor has had it since the actor was launched. */
  readonly id: number;
  /** The plain schedule takes the actor's step of the lowest rank. Steps of equal rank are alternatives. */
  readonly rank: number;
  /** The plain schedule takes it only when no actor has anything else to do, and then by rank among all actors. */
  readonly isLast?: boolean;
  /** It has come from outside, as a message does. The plain schedule turns to it only if no earlier actor can go on. */
  readonly waitsItsTurn?: boolean;
  /** It cannot happen while any actor has a call under way. */
  readonly awaitsCalm?: boolean;
  /** A step that `fuses` is the same as the one of that `way` and the task's next step, wherever the first is enabled. */
  readonly way?: string;
  readonly fuses?: string;
  /** Where the code asked for it, as `FILE:LINE`. */
  readonly line?: string;
}
