// esbuild turns async generators and `for await` into calls of four helpers. Its own versions queue no requests, and
// spend other numbers of microtasks than ECMAScript does, so a bundle is given these in their place.

type Method = 'next' | 'throw' | 'return';
type Result = IteratorResult<unknown>;
type Body = Generator<unknown, unknown, unknown>;
type AnyIterator = Partial<Record<Method, (value?: unknown) => unknown>>;

export const ASYNC_HELPERS = ['__await', '__asyncGenerator', '__forAwait', '__yieldStar'] as const;

/** What a lowered body yields for `await`. */
class Awaited {
  readonly value: unknown;

  constructor(value: unknown) {
    this.value = value;
  }
}

/** What `yield*` passes on. Unlike a plain `yield`, it is not awaited first. */
class Delegated extends Awaited {}

/** The inner generator of a `yield*` has honoured a `return`, and the outer one must now return too. */
class Returned extends Awaited {}

interface Demand {
  readonly method: Method;
  readonly value: unknown;
  resolve(result: Result): void;
  reject(reason: unknown): void;
}

function asyncGenerator(Promises: PromiseConstructor, body: Body): AsyncIterableIterator<unknown> {
  const demands: Demand[] = [];
  let state: 'new' | 'paused' | 'running' | 'done' = 'new';
  const wait = (value: unknown, onValue: (value: unknown) => void, onError: (reason: unknown) => void): void =>
    void Promises.resolve(value).then(onValue, onError);
  const raise = (reason: unknown): void => resume('throw', reason);

  function answer(next: typeof state, settle: (demand: Demand) => void): void {
    state = next;
    settle(demands.shift() as Demand);
    serve();
  }
  const finish = (value: unknown): void => answer('done', ({ resolve }) => resolve({ value, done: true }));
  const crash = (reason: unknown): void => answer('done', ({ reject }) => reject(reason));
  const give = (value: unknown): void => answer('paused', ({ resolve }) => resolve({ value, done: false }));

  function resume(method: Method, sent: unknown): void {
    let result: Result;
    try {
      result = body[method](sent);
    } catch (error) {
      crash(error);
      return;
    }
    const { value, done } = result;
    if (done) finish(value);
    else if (value instanceof Returned) resume('return', value.value);
    else if (value instanceof Delegated) give(value.value);
    else if (value instanceof Awaited) wait(value.value, (awaited) => resume('next', awaited), raise);
    else wait(value, give, raise);
  }

  function serve(): void {
    if (state === 'running' || demands.length === 0) return;
    const [{ method, value }] = demands;
    const isOver = state === 'done' || (state === 'new' && method !== 'next');
    state = 'running';
    if (method === 'return')
      wait(value, isOver ? finish : (awaited) => resume(method, awaited), isOver ? crash : raise);
    else if (!isOver) resume(method, value);
    else if (method === 'throw') crash(value);
    else finish(undefined);
  }

  const demand = (method: Method) => (value?: unknown) =>
    new Promises<Result>((resolve, reject) => {
      demands.push({ method, value, resolve, reject });
      serve();
    });
  const generator = {
    next: demand('next'),
    throw: demand('throw'),
    return: demand('return'),
    [Symbol.asyncIterator]: (): AsyncIterableIterator<unknown> => generator,
  };
  return generator;
}

function asyncIteratorOf(
  Promises: PromiseConstructor,
  source: AsyncIterable<unknown> & Iterable<unknown>,
): AnyIterator {
  if (source[Symbol.asyncIterator]) return source[Symbol.asyncIterator]() as AnyIterator;
  const iterator = source[Symbol.iterator]();
  const forward = (method: Method) => (sent?: unknown) =>
    new Promises((resolve, reject) => {
      const call = iterator[method];
      if (!call) return method === 'return' ? resolve({ value: sent, done: true }) : reject(sent);
      const { value, done } = call.call(iterator, sent);
      Promises.resolve(value).then((awaited) => resolve({ value: awaited, done: Boolean(done) }), reject);
    });
  return { next: forward('next'), throw: forward('throw'), return: forward('return') };
}

/** `yield*` in an async generator, as an iterator for `yield*` in its lowered body. */
function delegate(inner: AnyIterator): Iterable<unknown> {
  let awaiting: Method | undefined;
  let isOver = false;
  const forward = (method: Method) => (sent?: unknown) => {
    if (isOver) return { value: sent, done: true };
    const asked = awaiting;
    awaiting = undefined;
    if (asked && method === 'throw') throw sent;
    if (asked) {
      const { value, done } = sent as Result;
      isOver = Boolean(done);
      if (done && asked === 'return') return { value: new Returned(value), done: false };
      return done ? { value, done } : { value: new Delegated(value), done: false };
    }
    const call = inner[method];
    if (!call && method === 'return') return { value: sent, done: true };
    if (!call) throw new TypeError('The iterator does not provide a "throw" method');
    awaiting = method;
    return { value: new Awaited(call.call(inner, sent)), done: false };
  };
  const iterator = { next: forward('next'), throw: forward('throw'), return: forward('return') };
  return { [Symbol.iterator]: () => iterator };
}

export function asyncHelpers(Promises: PromiseConstructor): Record<(typeof ASYNC_HELPERS)[number], unknown> {
  type Source = Parameters<typeof asyncIteratorOf>[1];
  return {
    __await: Awaited,
    __asyncGenerator: (self: unknown, values: unknown[] | null, body: (...values: unknown[]) => Body) =>
      asyncGenerator(Promises, body.apply(self, values ?? [])),
    __forAwait: (source: Source) => asyncIteratorOf(Promises, source),
    __yieldStar: (source: Source) => delegate(asyncIteratorOf(Promises, source)),
  };
}

export const ASYNC_ITERATOR_PROTOTYPE: object = Object.getPrototypeOf(
  Object.getPrototypeOf(async function* () {}).prototype,
);
