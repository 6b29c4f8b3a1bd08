// util and assert.
import assert from 'node:assert';
import util from 'node:util';
import { countMicrotasks } from './cases.mjs';

export async function play({ pick, log, attempt, tick }) {
  const value = () => pick(0, 1, '1', null, { a: [1] }, new TypeError('bad'));
  const subject = () =>
    pick(
      async () => {},
      () => Promise.reject(new TypeError('bad')),
      () => {
        throw new RangeError('early');
      },
      () => 1,
      Promise.resolve(),
      2,
    );
  const expectation = () => pick([], [TypeError], [RangeError], [/bad/], [{ message: 'other' }], ['words']);
  const takingCallback = Object.assign(
    (first, done) => done(first, 1, 2),
    pick({}, { extra: 1 }, { [util.promisify.custom]: async () => 'custom' }),
  );
  const calls = {
    promisify: () => util.promisify(pick(takingCallback, takingCallback, 1))(value()),
    copied: () => ({ extra: util.promisify(takingCallback).extra, length: util.promisify(takingCallback).length }),
    callbackify: () => util.callbackify((one) => Promise[pick('resolve', 'reject')](one))(value(), pick(log, log, 1)),
    deprecate: () => new (util.deprecate(class extends Array {}, 'old'))(2).length,
    debuglog: () => [util.debuglog('x').enabled, util.debuglog('x', () => log('used'))('text')],
    format: () => util.format(pick('%s %d', '%j', '%o'), value(), 2).split('\n')[0],
    types: () => {
      const one = pick(
        async () => {},
        async function* () {},
        function* () {},
        () => {},
        Promise.resolve(),
        new Date(0),
      );
      return ['isAsyncFunction', 'isGeneratorFunction', 'isPromise', 'isDate'].map((name) => util.types[name](one));
    },
    parseArgs: () =>
      util.parseArgs({
        args: pick(['-f', 'x'], ['--no']),
        options: { f: { type: 'boolean' } },
        strict: pick(true, false),
      }),
    compare: () =>
      pick(assert, assert.strict)[pick('equal', 'deepEqual', 'notDeepEqual', 'ok', 'ifError')](value(), value()),
    throws: () =>
      assert.throws(
        pick(
          () => {},
          () => null.member,
        ),
        ...expectation(),
      ),
    rejects: () =>
      assert[pick('rejects', 'doesNotReject')](subject(), ...expectation()).catch((error) => [
        error.name,
        error.code,
        error.operator,
      ]),
  };
  for (let step = 0; step < 4; step++) {
    const call = pick(...Object.keys(calls), 'rejects');
    attempt(call, calls[call]);
    countMicrotasks(log);
    await tick();
  }
}
