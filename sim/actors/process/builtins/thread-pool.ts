// Work that Node does on its thread pool. Weft does it at once, by the `Sync` form, and its end is a step.
import type { Code, Exports } from '../runtime/bundle.ts';
import { caught, lazyPromise, SimulatedPromise } from '../runtime/promise.ts';
import { type Callable, callbackOf, pick } from '../runtime/realm.ts';
import { running } from '../runtime/running.ts';
import { checkOptions } from '../runtime/support.ts';

/** Node checks the arguments before it starts the work, and throws what it finds. */
function isOfArguments(error: unknown): boolean {
  return (
    (error instanceof TypeError || error instanceof RangeError) && Reflect.get(error, 'code') !== 'ERR_BUFFER_TOO_LARGE'
  );
}

export function inBackground(run: Callable): Callable {
  return (...values) => {
    const callback = callbackOf(values.pop());
    let outcome: unknown[];
    try {
      outcome = [null, run(...values)];
    } catch (error) {
      if (isOfArguments(caught(error))) throw error;
      outcome = [error];
    }
    running().port.ask({ call: 'compute' }, () => callback(...outcome));
  };
}

/** The same for work that gives a promise. */
export function afterWork<TValue>(finish: () => TValue): Promise<TValue> {
  // A scenario of format 1 has no step for this work.
  if (running().launch.isFormat1) return SimulatedPromise.resolve().then(finish);
  return new SimulatedPromise((resolve) => running().port.ask({ call: 'compute' }, () => resolve(undefined))).then(
    finish,
  );
}

/**
 * The promise of work that is done already. Until something waits for it, its end cannot be seen, and as a step it would
 * only multiply the states: Dexie starts a digest that it never reads. If the wait comes later, search tries both.
 */
export function resultOfWork<TValue>(value: TValue): Promise<TValue> {
  const { port, launch } = running();
  const { task } = port.turn;
  return lazyPromise((resolve) => {
    const mayHaveEnded = launch.pauses && port.turn.task !== task;
    if (mayHaveEnded && port.pause({ call: 'choose', options: ['work goes on', 'work has ended'] }).value)
      resolve(value);
    else port.ask({ call: 'compute' }, () => resolve(value));
  });
}

/** Each `NAMESync` of `host`, and `NAME`, which takes a callback. */
export function bothForms(
  host: Exports | undefined,
  names: string,
  check?: (name: string, values: unknown[]) => void,
): Exports {
  const forms = names.split(' ').flatMap((name) => {
    const original = host?.[`${name}Sync`] as Callable | undefined;
    if (!original) return [];
    const run = (...values: unknown[]): unknown => {
      check?.(name, values);
      return original(...values);
    };
    return [
      [`${name}Sync`, run],
      [name, inBackground(run)],
    ];
  });
  return Object.fromEntries(forms);
}

const CODECS = 'gzip gunzip deflate inflate deflateRaw inflateRaw unzip brotliCompress brotliDecompress';
const ZLIB_OPTIONS =
  'flush finishFlush chunkSize windowBits level memLevel strategy dictionary params maxOutputLength'.split(' ');

export function zlib({ borrowed }: Code): Exports {
  // With `info`, the result holds one of the host's streams.
  const check = (name: string, [, options]: unknown[]): void =>
    checkOptions(`zlib.${name}`, options, ZLIB_OPTIONS, [...ZLIB_OPTIONS, 'info']);
  return { ...pick(borrowed.zlib, 'crc32'), ...bothForms(borrowed.zlib, CODECS, check) };
}
