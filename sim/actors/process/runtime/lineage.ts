// Which timers repeat. An interval does, and so does a timeout that its own callback sets again, at once or after any
// number of calls and other timers. To see that, all that a process waits for carries the timers that it descends from.

const textOf = Function.prototype.call.bind(Function.prototype.toString) as (callback: unknown) => string;

/** How a timer was set. */
export interface Setting {
  readonly callback: unknown;
  readonly delay: number;
  readonly line: number;
}

/** The timers whose firing led to the code that runs now, the latest first. `chain` is the id that each first had. */
export interface Lineage extends Setting {
  readonly chain: number;
  readonly earlier: Lineage | undefined;
}

/** A closure is a new function each time, so the same code counts too, if it is set at one line with one delay. */
const isSameTimer = (one: Setting, other: Setting): boolean =>
  one.callback === other.callback ||
  (one.line === other.line && one.delay === other.delay && textOf(one.callback) === textOf(other.callback));

/** The chain of the timer that this setting repeats, if there is one. */
export function chainOf(setting: Setting, lineage: Lineage | undefined): number | undefined {
  for (let ancestor = lineage; ancestor; ancestor = ancestor.earlier) {
    if (isSameTimer(ancestor, setting)) return ancestor.chain;
  }
  return undefined;
}
