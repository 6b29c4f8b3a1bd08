// An operation as a `Sync` function, as one that takes a callback, and as one that gives a promise.
import type { Answer } from '../../../../devices/device.ts';
import { abortError, type Callable, callbackOf, PROMISIFY } from '../../runtime/realm.ts';
import { absolutePath } from './arguments.ts';
import { errorOf } from './errors.ts';
import { type Files, NO_CALL, type Operation, type Operations } from './operation.ts';

type Conclusion = { readonly error: Error } | { readonly error?: undefined; readonly result: unknown };
type Context = Pick<Files, 'realm' | 'carried'>;

function conclude(
  { realm, carried }: Context,
  operation: Operation,
  values: readonly unknown[],
  answer: Answer,
): Conclusion {
  const { value, error } = answer;
  carried.checkAnswer(operation.request, answer);
  operation.settle?.(error);
  if (!error) return { result: operation.finish ? operation.finish(value as never) : value };
  if (operation.forgives?.(error)) return { result: undefined };
  const paths = values.slice(0, 2).filter((given) => typeof given === 'string' && !given.includes('\0')) as string[];
  const asGiven = (path?: string): string | undefined =>
    paths.find((given) => given === path) ?? paths.find((given) => absolutePath(realm, given) === path) ?? path;
  const { syscall = error.syscall } = operation;
  return {
    error: realm.loop.thrown(errorOf({ ...error, syscall, path: asGiven(error.path), dest: asGiven(error.dest) })),
  };
}

function block(context: Context, operation: Operation, values: readonly unknown[]): unknown {
  const answer = context.carried.answer(operation.request) ?? context.realm.port.askAndBlock(operation.request);
  const outcome = conclude(context, operation, values, answer);
  if (outcome.error) throw outcome.error;
  return outcome.result;
}

function begin(
  context: Context,
  operation: Operation,
  values: readonly unknown[],
  done: (outcome: Conclusion) => void,
  isQuiet = false,
): void {
  const { realm, carried } = context;
  const { signal, request } = operation;
  if (signal?.aborted) {
    operation.settle?.(undefined);
    done({ error: abortError(signal) });
    return;
  }
  const line = realm.loop.line;
  // Node reports what a listener throws as its own uncaught exception, so the refusal waits for a tick.
  const refuse = (): void => realm.loop.microtask(() => realm.loop.refuse('aborts a file operation in flight'), line);
  signal?.addEventListener('abort', refuse);
  const known = carried.answer(request);
  const waiting = realm.port.ask(known ? NO_CALL : request, (answer) => {
    signal?.removeEventListener('abort', refuse);
    if (operation.isIntact?.() === false) realm.loop.refuse('changes a buffer while it is being written to a file');
    done(conclude(context, operation, values, known ?? answer));
  });
  waiting.isQuiet = isQuiet && !signal && !operation.changesObjects;
}

export function syncForm(context: Context, operationOf: Operations[string]): Callable {
  return (...values) => block(context, operationOf('sync', ...values), values);
}

export function promiseForm(
  context: Context,
  operationOf: Operations[string],
): (...values: unknown[]) => Promise<unknown> {
  return (...values) =>
    new context.realm.Promise((resolve, reject) => {
      const operation = operationOf('promise', ...values);
      const { echo } = operation;
      const settle = (outcome: Conclusion): void => {
        if (outcome.error) reject(outcome.error);
        else resolve(echo ? { [echo.count]: outcome.result, [echo.name]: echo.buffer } : outcome.result);
      };
      begin(context, operation, values, settle, true);
    });
}

export function callbackForm(context: Context, name: string, operationOf: Operations[string]): Callable {
  const rethrow = (error: unknown): void => {
    if (error) throw error;
  };
  const form: Callable = (...values) => {
    const last = values.findLastIndex((value) => typeof value === 'function');
    const callback = last < 0 && name === 'close' ? rethrow : callbackOf(values[last]);
    const given = last < 0 ? values : values.slice(0, last);
    const operation = operationOf('callback', ...given);
    if (operation.blocks) return void callback(null, block(context, operation, given));
    begin(context, operation, given, (outcome) => {
      if (operation.echo) callback(outcome.error ?? null, outcome.error ? 0 : outcome.result, operation.echo.buffer);
      else if (outcome.error) callback(outcome.error);
      else callback(null, ...(outcome.result === undefined ? [] : [outcome.result]));
    });
  };
  // Promisified, these give both of their results.
  const givesTwo = /^(read|write)v?$/.test(name);
  return givesTwo ? Object.defineProperty(form, PROMISIFY, { value: promiseForm(context, operationOf) }) : form;
}
