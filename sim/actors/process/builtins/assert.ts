// `node:assert`: Node's own comparisons, and `rejects` on the process's own promises.
import type { Code, Exports } from '../runtime/bundle.ts';
import { isObject, SimulatedPromise } from '../runtime/promise.ts';
import { type Callable, invalidType, nodeError, pick } from '../runtime/realm.ts';

type Assert = Record<string, Callable> & { AssertionError: new (options: object) => Error };

const COMPARISONS = `AssertionError fail equal notEqual deepEqual notDeepEqual strictEqual notStrictEqual deepStrictEqual
  notDeepStrictEqual partialDeepStrictEqual throws doesNotThrow ifError match doesNotMatch`;

const isPromiseLike = (value: unknown): value is Promise<unknown> =>
  isObject(value) && typeof value.then === 'function' && typeof value.catch === 'function';

function promiseOf(subject: unknown): Promise<unknown> {
  const promise = typeof subject === 'function' ? subject() : subject;
  if (isPromiseLike(promise)) return promise;
  if (promise === subject) throw invalidType('promiseFn', 'of type function or an instance of Promise', subject);
  throw nodeError(
    TypeError,
    'ERR_INVALID_RETURN_VALUE',
    'Expected instance of Promise to be returned from the "promiseFn" function',
  );
}

/** `judge` is the function that does the same for what is thrown. */
function settling(host: Assert, operator: string, judge: Callable): Callable {
  function judged(outcome: () => void, expectation: unknown[]): void {
    try {
      judge(outcome, ...expectation);
    } catch (error) {
      if (error instanceof host.AssertionError && Reflect.get(error, 'operator') === judge.name) {
        Object.assign(error, { operator, message: error.message.replace(' exception', ' rejection') });
      }
      throw error;
    }
  }
  return (subject: unknown, ...expectation: unknown[]): Promise<unknown> => {
    let promise: Promise<unknown>;
    try {
      promise = SimulatedPromise.resolve(promiseOf(subject));
    } catch (error) {
      return SimulatedPromise.reject(error).then();
    }
    const throwing = (error: unknown) => (): never => {
      throw error;
    };
    return promise.then(() => () => {}, throwing).then((outcome) => judged(outcome, expectation));
  };
}

function assertions(host: Assert): Exports {
  // Without a message, Node would quote the caller's source from the real disk.
  const ok = (value: unknown, message: unknown): unknown =>
    host.ok(value, message ?? 'The expression evaluated to a falsy value');
  const rejects = settling(host, 'rejects', host.throws);
  return Object.assign(ok, pick(host, COMPARISONS), {
    ok,
    rejects,
    doesNotReject: settling(host, 'doesNotReject', host.doesNotThrow),
  });
}

export function assert({ borrowed }: Code): Exports {
  const host = borrowed.assert as Assert;
  const strict = assertions(host.strict as unknown as Assert);
  return Object.assign(assertions(host), { strict: Object.assign(strict, { strict }) });
}
