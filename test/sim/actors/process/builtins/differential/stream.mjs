import stream, { PassThrough, Readable, Transform, Writable } from 'node:stream';
import { finished, pipeline } from 'node:stream/promises';

export async function play({ pick, log, attempt, tick }) {
  const controller = new AbortController();
  const objectMode = pick(true, false);
  const options = () => ({
    objectMode,
    highWaterMark: pick(1, 2, 16),
    autoDestroy: pick(true, true, false),
    emitClose: pick(true, true, false),
    signal: pick(undefined, undefined, controller.signal),
  });
  const later = (done, ...values) => {
    const when = pick((run) => run(), process.nextTick, queueMicrotask);
    when(() => done(...values));
  };
  const failure = () => pick(null, null, null, null, null, null, null, new Error('broken'));
  const chunks = ['a', 'bb', 'c', 'dd'];
  const source = pick(
    () => Readable.from(chunks, options()),
    () => new Readable({ ...options(), read: () => later(() => source.push(chunks.shift() ?? null)) }),
  )();
  const middle = pick(
    () => new PassThrough(options()),
    () => new Transform({ ...options(), transform: (chunk, _, done) => later(done, failure(), `${chunk}!`) }),
  )();
  const sink = new Writable({
    ...options(),
    write: (chunk, _, done) => later(done, log('write', chunk) ?? failure()),
    writev: pick(undefined, (all, done) => later(done, log('writev', all.length))),
    final: pick(undefined, (done) => later(done, failure())),
    construct: pick(undefined, (done) => later(done)),
  });
  for (const [id, one] of Object.entries({ source, middle, sink })) {
    for (const name of ['end', 'finish', 'close', 'error', 'drain'])
      one.on(name, (...values) => log(id, name, ...values));
  }
  const connections = {
    pipe: () => void source.pipe(middle).pipe(sink, { end: pick(true, true, false) }),
    pipeline: () => pipeline(source, middle, sink, { signal: pick(undefined, controller.signal) }),
    callback: () => void stream.pipeline(source, middle, sink, (error) => log('done', error)),
    iterate: async () => {
      for await (const chunk of source) log(sink.write(chunk));
      sink.end();
    },
    operators: () =>
      source
        .map(async (chunk) => `${chunk}?`, { concurrency: pick(1, 2) })
        .take(3)
        .reduce((a, b) => a + b),
    compose: () =>
      pipeline(
        source.compose(middle),
        stream.Duplex.from(async function* (all) {
          yield* all;
        }),
        sink,
      ),
    views: () => void sink.end(objectMode ? 'a' : pick(new Uint8Array(2), null, 4)),
    collect: () => source.toArray(),
    cork: () => [sink.cork(), sink.write('x', log), sink.write('y', log), sink.uncork(), void sink.end('z', log)],
  };
  const connection = pick(...Object.keys(connections));
  attempt(connection, connections[connection]);
  attempt('finished', () => finished(pick(source, sink)));
  for (let wait = pick(0, 1, 3, 30); wait > 0; wait--) await tick();
  pick(
    () => {},
    () => {},
    () => controller.abort(),
    () => pick(source, middle, sink).destroy(pick(undefined, new Error('cut'))),
  )();
}
