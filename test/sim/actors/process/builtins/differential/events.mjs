import events, { EventEmitter } from 'node:events';
import { countMicrotasks } from './cases.mjs';

export async function play({ pick, log, attempt, tick }) {
  const emitter = new EventEmitter(pick(undefined, { captureRejections: true }));
  const controller = new AbortController();
  const name = () => pick('a', 'a', 'b', 'error', events.errorMonitor);
  const signal = () => pick(undefined, controller.signal, controller.signal, 'wrong');
  const listeners = [0, 1, 2].map(
    (id) =>
      (...values) =>
        log('heard', id, ...values),
  );
  const listener = () => pick(...listeners, ...listeners, 7);
  const iterators = [];
  Object.assign(emitter, { pause: () => log('pause'), resume: () => log('resume') });
  const handled = (promise) => promise.catch(() => {}) && promise;
  const actions = {
    add: () => emitter[pick('on', 'once', 'prependListener', 'prependOnceListener')](name(), listener()) === emitter,
    watch: () =>
      void emitter.on(pick('newListener', 'removeListener'), (event, one) => log(event, listeners.indexOf(one))),
    reject: () => void emitter.on('error', log).on('b', () => handled(Promise.reject(new Error('no')))),
    off: () => emitter.off(name(), listener()) === emitter,
    offAll: () => void emitter.removeAllListeners(...pick([], ['a'], ['a'])).on('error', log),
    emit: () => emitter.emit(name(), pick(1, new Error('bad')), 2),
    emitA: () => emitter.emit('a', 3),
    list: () => emitter[pick('listeners', 'rawListeners')](name()).map((one) => listeners.indexOf(one)),
    count: () => [
      emitter.listenerCount(name(), pick(undefined, ...listeners)),
      events.getEventListeners(emitter, 'a').length,
    ],
    names: () => emitter.eventNames(),
    limit: () => [events.setMaxListeners(pick(0, 20, -1, 'x'), emitter), events.getMaxListeners(emitter)],
    once: () => events.once(emitter, pick('a', 'error'), { signal: signal() }),
    target: () => events.once(controller.signal, 'abort').then(([event]) => event.type),
    iterate: () =>
      iterators.push(
        events.on(emitter, 'a', {
          signal: signal(),
          close: pick(undefined, ['b']),
          highWaterMark: pick(undefined, 1, 0),
        }),
      ),
    read: () => iterators.at(-1)?.[pick('next', 'next', 'next', 'return')](),
    onAbort: () => events.addAbortListener(controller.signal, () => log('aborted')) && true,
    abort: () => controller.abort(),
  };
  for (let step = 0; step < 25; step++) {
    const action = pick(...Object.keys(actions), 'add', 'emit', 'emitA', 'read');
    attempt(action, actions[action]);
    if (pick(true, false, false)) {
      countMicrotasks(log);
      await tick();
    }
  }
}
