import type { Control } from '../model/report.ts';

/** A timer of more than 2³¹ ms fires at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

/** Does a job with a signal that also aborts after `seconds`. */
export async function within<Options extends Control, Result>(
  seconds: number,
  options: Options,
  job: (options: Options) => Promise<Result>,
): Promise<Result> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), Math.min(Math.max(seconds * 1000, 0), LONGEST_TIMER));
  const signal = options.signal ? AbortSignal.any([options.signal, deadline.signal]) : deadline.signal;
  try {
    return await job({ ...options, signal });
  } finally {
    clearTimeout(timer);
  }
}
