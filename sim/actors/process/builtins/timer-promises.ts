// `node:timers/promises`, after lib/timers/promises.js of Node 20.20.
import { asyncGenerator } from '../runtime/async-generator.ts';
import { awaiting, type Steps } from '../runtime/async-iteration.ts';
import type { Exports } from '../runtime/bundle.ts';
import { abortError, type Callable, invalidType } from '../runtime/realm.ts';
import { running } from '../runtime/running.ts';
import { checkSignal, onAbort } from './events/module.ts';
import { DISPOSE, Immediate, Timeout } from './timers.ts';

interface Options {
  readonly signal?: AbortSignal;
  readonly ref?: boolean;
}

/** Throws for what Node refuses, and if the signal has aborted already. */
function checked(delay: unknown, options: unknown): Options {
  if (delay !== undefined && typeof delay !== 'number') throw invalidType('delay', 'of type number', delay);
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw invalidType('options', 'of type object', options);
  const { signal, ref = true } = options as Options;
  checkSignal(signal);
  if (typeof ref !== 'boolean') throw invalidType('options.ref', 'of type boolean', ref);
  if (signal?.aborted) throw abortError(signal);
  return { signal, ref };
}

function waitFor(start: (fire: Callable) => Timeout | Immediate, delay: unknown, options: unknown): Promise<unknown> {
  let stopListening: (() => void) | undefined;
  const promise = new (running().Promise)((resolve, reject) => {
    const { signal, ref } = checked(delay, options);
    const timer = start(resolve);
    if (!ref) timer.unref();
    if (!signal) return;
    stopListening = onAbort(signal, () => {
      timer[DISPOSE]();
      reject(abortError(signal));
    });
  });
  return stopListening ? promise.finally(stopListening) : promise;
}

const setTimeout = (delay?: unknown, value?: unknown, options: unknown = {}): Promise<unknown> =>
  waitFor((fire) => new Timeout(fire, delay, [value], false), delay, options);

const setImmediate = (value?: unknown, options: unknown = {}): Promise<unknown> =>
  waitFor((fire) => new Immediate(fire, [value]), undefined, options);

function* ticks(delay: unknown, value: unknown, options: unknown): Steps {
  const { signal, ref } = checked(delay, options);
  let owed = 0;
  let wake: (() => void) | undefined;
  function tick(): void {
    owed++;
    wake?.();
  }
  const interval = new Timeout(tick, delay, [], true);
  if (!ref) interval.unref();
  function abort(): void {
    interval.close();
    wake?.();
  }
  const stopListening = signal && onAbort(signal, abort);
  try {
    while (!signal?.aborted) {
      if (owed === 0) yield awaiting(new (running().Promise)<void>((resolve) => (wake = resolve)));
      for (; owed > 0; owed--) yield value;
    }
    throw abortError(signal);
  } finally {
    interval.close();
    stopListening?.();
  }
}

export const timerPromises = (): Exports => ({
  setTimeout,
  setImmediate,
  setInterval: (delay?: unknown, value?: unknown, options: unknown = {}) =>
    asyncGenerator(ticks(delay, value, options), undefined),
  scheduler: {
    wait: (delay?: unknown, options?: unknown) => setTimeout(delay, undefined, options),
    yield: () => setImmediate(),
  },
});
