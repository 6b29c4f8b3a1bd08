// An operation as a `Sync` function, as one that takes a callback, and as one that gives a promise.
import type { Answer } from '../../../../devices/device.ts';
import { abortError, type Callable, callbackOf, PROMISIFY, type Realm } from '../../runtime/realm.ts';
import { absolutePath } from './arguments.ts';
import { errorOf } from './errors.ts';
import type { Operation, Operations } from './operation.ts';

type Conclusion = { readonly error: Error } | { readonly error?: undefined; readonly result: unknown };

function conclude(realm: Realm, operation: Operation, values: readonly unknown[], answer: Answer): Conclusion {
  const { value, error } = answer;
  operation.settle?.(error);
  if (!error) return { result: operation.finish ? operation.finish(value as never) : value };
  if (operation.forgives?.(error)) return { result: undefined };
  const paths = values.slice(0, 2).filter((given) => typeof given === 'string' && !given.includes('\0')) as string[];
  const asGiven = (path?: string): string | undefined =>
    paths.find((given) => absolutePath(realm, given) === path) ?? path;
  return { error: realm.loop.thrown(errorOf({ ...error, path: asGiven(error.path), dest: asGiven(error.dest) })) };
}

function begin(
  realm: Realm,
  operation: Operation,
  values: readonly unknown[],
  done: (outcome: Conclusion) => void,
): void {
  const { signal } = operation;
  if (signal?.aborted) {
    operation.settle?.(undefined);
    realm.loop.nextTick(() => done({ error: abortError(signal) }));
    return;
  }
  const line = realm.loop.line;
  // Node reports what a listener throws as its own uncaught exception, so the refusal waits for a tick.
  const refuse = (): void => realm.loop.microtask(() => realm.loop.refuse('aborts a file operation in flight'), line);
  signal?.addEventListener('abort', refuse);
  realm.port.ask(operation.request, (answer) => {
    signal?.removeEventListener('abort', refuse);
    if (operation.isIntact?.() === false) realm.loop.refuse('changes a buffer while it is being written to a file');
    done(conclude(realm, operation, values, answer));
  });
}

export function syncForm(realm: Realm, operationOf: Operations[string]): Callable {
  return (...values) => {
    const operation = operationOf('sync', ...values);
    const outcome = conclude(realm, operation, values, realm.port.askAndBlock(operation.request));
    if (outcome.error) throw outcome.error;
    return outcome.result;
  };
}

export function promiseForm(realm: Realm, operationOf: Operations[string]): (...values: unknown[]) => Promise<unknown> {
  return (...values) =>
    new realm.Promise((resolve, reject) => {
      const operation = operationOf('promise', ...values);
      const { echo } = operation;
      begin(realm, operation, values, (outcome) => {
        if (outcome.error) reject(outcome.error);
        else resolve(echo ? { [echo.count]: outcome.result, [echo.name]: echo.buffer } : outcome.result);
      });
    });
}

export function callbackForm(realm: Realm, name: string, operationOf: Operations[string]): Callable {
  const rethrow = (error: unknown): void => {
    if (error) throw error;
  };
  const form: Callable = (...values) => {
    const last = values.findLastIndex((value) => typeof value === 'function');
    const callback = last < 0 && name === 'close' ? rethrow : callbackOf(values[last]);
    const given = last < 0 ? values : values.slice(0, last);
    const operation = operationOf('callback', ...given);
    begin(realm, operation, given, (outcome) => {
      if (outcome.error) callback(outcome.error);
      else if (operation.echo) callback(null, outcome.result, operation.echo.buffer);
      else callback(null, ...(outcome.result === undefined ? [] : [outcome.result]));
    });
  };
  // Promisified, these give both of their results.
  const givesTwo = /^(read|write)v?$/.test(name);
  return givesTwo ? Object.defineProperty(form, PROMISIFY, { value: promiseForm(realm, operationOf) }) : form;
}
