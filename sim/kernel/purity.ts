import { blameModel, ModelError } from '../model/errors.ts';
import { watchEntropy } from './entropy.ts';

interface Watch {
  armed: boolean;
  caught: string | undefined;
  spying?: boolean;
}

// Global, because a user's model may import `trusted` from another copy of Weft.
const shared = globalThis as { [key: symbol]: Watch | undefined };
const watch: Watch = shared[Symbol.for('weft.purity')] ?? { armed: false, caught: undefined };
shared[Symbol.for('weft.purity')] = watch;

function notice(source: string): void {
  if (watch.armed) watch.caught ??= source;
}

function watched(source: string, read: () => number): () => number {
  return () => {
    notice(source);
    return read();
  };
}

const real = { random: Math.random, Date, dateNow: Date.now, now: performance.now };
const spies = {
  random: watched('Math.random()', real.random),
  dateNow: watched('Date.now()', real.dateNow),
  now: watched('performance.now()', real.now.bind(performance)),
  Date: new Proxy(Date, {
    construct(target: DateConstructor, values: unknown[], subclass: DateConstructor): Date {
      if (values.length === 0) notice('new Date()');
      return Reflect.construct(target, values, subclass);
    },
    apply(target: DateConstructor): string {
      notice('Date()');
      return target();
    },
  }),
};

export const isMutation = (error: unknown): boolean =>
  error instanceof TypeError && /read.only|not extensible|Cannot delete/.test(error.message);

/** Runs a model's code, whose result will be memoised: so it may not read the clock or draw a random number. */
export function purely<TResult>(where: () => string, run: () => TResult): TResult {
  if (!watch.spying) watchEntropy(() => watch.armed, notice);
  watch.spying = true;
  const { random } = Math;
  const { Date: date } = globalThis;
  const { now } = performance;
  const { armed } = watch;
  const dateNow = real.Date.now;
  Math.random = spies.random;
  real.Date.now = spies.dateNow;
  globalThis.Date = spies.Date;
  performance.now = spies.now;
  watch.armed = true;
  try {
    const result = run();
    if (watch.caught === undefined) return result;
    const remedy =
      watch.caught === 'Math.random()'
        ? 'List its outcomes, as actor(machine, { random: [0, 0.5] })'
        : 'Make that a choice';
    throw new ModelError(
      `${where()} is impure: it calls ${watch.caught}. ${remedy}, so that Weft can try every outcome.`,
      { code: 'impure-model' },
    );
  } catch (error) {
    throw blameModel(
      isMutation(error) ? `${where()} changes a frozen context or event, where it must copy` : where(),
      error,
    );
  } finally {
    Math.random = random;
    real.Date.now = dateNow;
    globalThis.Date = date;
    performance.now = now;
    watch.armed = armed;
    watch.caught = undefined;
  }
}

let modelRuns = false;

/** Whether the code that runs now is a model's or xstate's, and not Weft's own handling of values. */
export const inModel = (): boolean => modelRuns;

export function asModel<TResult>(run: () => TResult, runs = true): TResult {
  const outer = modelRuns;
  modelRuns = runs;
  try {
    return run();
  } finally {
    modelRuns = outer;
  }
}

/** Vouches for a library call that reads the clock or draws random numbers, but whose result depends on neither. */
export function trusted<TResult>(run: () => TResult): TResult {
  const { armed } = watch;
  watch.armed = false;
  try {
    return run();
  } finally {
    watch.armed = armed;
  }
}
