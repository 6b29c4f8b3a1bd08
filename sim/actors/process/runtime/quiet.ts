// Whether a turn is quiet: it takes an answer along a private chain of promises, to where it waits for others, and
// changes nothing that another turn could read. Quiet turns commute, so search tries them in one order.
//
// Every turn counts as acting, unless it begins with the answer to a call that says otherwise. From then on the promises
// watch each job, and compiled code tells of itself (node/programs/compile/harmless.ts).

/** The calls whose answers have led to a place, and the timer that they all stem from, which later code inherits. */
export interface Arrivals {
  readonly ids: number[];
  readonly lineage: unknown;
}

/** Of the turn that is running. */
export const watch = {
  acts: true,
  arrived: { ids: [], lineage: undefined } as Arrivals,
  /** The earlier answers without which it would have stayed quiet. */
  joins: [] as readonly number[],
};

/** Functions that were not compiled, and change nothing when they are given a promise's value. */
const harmlessFunctions = new WeakSet<object>([
  JSON.parse,
  JSON.stringify,
  Number,
  String,
  Boolean,
  parseInt,
  parseFloat,
]);

export const isHarmless = WeakSet.prototype.has.bind(harmlessFunctions) as (handler: unknown) => boolean;

/** Vouches for one of Weft's own functions. */
export function harmless<THandler extends object>(handler: THandler): THandler {
  harmlessFunctions.add(handler);
  return handler;
}

/** Says that the turn changes something. */
export function act(): void {
  watch.acts = true;
}

/** A turn begins, with the answer to a quiet call or without. */
export function beginWatch(answered?: Arrivals): void {
  watch.acts = answered === undefined;
  watch.arrived = answered ?? watch.arrived;
  watch.joins = [];
}

/** Fills a place in a `Promise.all` or its like. `earlier` have filled others, and the result is for the next to come. */
export function arriveAt(earlier: Arrivals | undefined, isLast: boolean): Arrivals | undefined {
  const { acts, arrived } = watch;
  if (acts || (earlier && earlier.lineage !== arrived.lineage)) {
    act();
    return earlier;
  }
  const all = earlier ?? { ids: [], lineage: arrived.lineage };
  if (isLast) watch.joins = [...watch.joins, ...all.ids];
  for (const id of arrived.ids) all.ids.push(id);
  if (isLast) watch.arrived = all;
  return all;
}
