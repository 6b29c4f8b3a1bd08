import { expect, test } from 'vitest';
import { assign, createMachine } from 'xstate';
import { actor, always, each } from '../../../sim/index.ts';
import { checked } from '../helpers.ts';

/** The reader goes wrong if it sees `true`. */
function sharing(read, write, writerFirst, options) {
  const reader = createMachine({
    initial: 'idle',
    states: { idle: { on: { read: [{ guard: () => read(), target: 'wrong' }, 'fine'] } }, wrong: {}, fine: {} },
  });
  const writing = (value) => assign(() => write(value) ?? {});
  const writer = createMachine({
    initial: 'a',
    states: {
      a: { on: { set: { target: 'b', actions: writing(true) } } },
      b: { on: { clear: { target: 'c', actions: writing(false) } } },
      c: {},
    },
  });
  const entries = [
    ['reader', actor(reader, { choices: { read: {} } })],
    ['writer', actor(writer, { choices: { set: {}, clear: {} } })],
  ];
  const actors = Object.fromEntries(writerFirst ? entries.reverse() : entries);
  return checked(
    { actors },
    [
      always(
        'right',
        each(reader, (one) => !one.matches('wrong')),
      ),
    ],
    options,
  );
}

const SHARED = {
  'a field that is set and cleared': () => {
    const lock = { held: false };
    return [() => lock.held, (value) => void Object.assign(lock, { held: value })];
  },
  'a variable that is set and cleared': () => {
    let held = false;
    const hold = (value) => {
      held = value;
    };
    return [() => held, hold];
  },
  'a Set that only grows': () => {
    const swept = new Set();
    return [() => swept.has('file'), () => void swept.add('file')];
  },
  'a variable that is cleared once': () => {
    let present = true;
    const clear = () => {
      present = false;
    };
    return [() => !present, clear];
  },
  'a global': () =>
    Reflect.deleteProperty(globalThis, 'lockForTest') && [
      () => globalThis.lockForTest,
      (value) => void Reflect.set(globalThis, 'lockForTest', value || undefined),
    ],
  'a private field': () => {
    class Lock {
      #held = false;
      isHeld() {
        return this.#held;
      }
      hold(value) {
        this.#held = value;
      }
    }
    const lock = new Lock();
    return [() => lock.isHeld(), (value) => lock.hold(value)];
  },
  'a count that is compared': () => {
    let calls = 0;
    return [() => ++calls > 1e6, () => {}];
  },
  'an instance': () => {
    class Disk {
      files = ['file'];
    }
    const disk = new Disk();
    return [() => disk.files.length === 0, () => void disk.files.pop()];
  },
};

test.each(Object.keys(SHARED))('%s is refused, whoever runs first', async (name) => {
  for (const writerFirst of [false, true]) {
    for (const probe of [false, true]) {
      await expect(sharing(...SHARED[name](), writerFirst, { probe })).rejects.toThrow(/impure|must be pure/);
    }
  }
});

test('a cache, a count of calls and a value made on first use are no state', async () => {
  const cache = new Map();
  let calls = 0;
  let table: boolean[] | undefined;
  const read = () => {
    calls++;
    table ??= [false];
    return cache.get('key') ?? cache.set('key', table[0]).get('key');
  };
  expect((await sharing(read, () => {}, false)).verdict).toBe('holds');
  expect([calls > 0, cache.size]).toEqual([true, 1]);
});
