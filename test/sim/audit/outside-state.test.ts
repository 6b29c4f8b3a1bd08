import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { assign, createMachine } from 'xstate';
import { actor, always, each, trusted } from '../../../sim/index.ts';
import { folderWith } from '../cli/harness.ts';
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

/** Each of `count` writers marks itself down and later up again. The reader goes wrong only if all are down. */
function quorum(count, marks, spec = {}) {
  const writer = (name) =>
    createMachine({
      initial: 'up',
      states: {
        up: { on: { stop: { target: 'down', actions: assign(() => marks.set(name, true) ?? {}) } } },
        down: { on: { boot: { target: 'back', actions: assign(() => marks.set(name, false) ?? {}) } } },
        back: {},
      },
    });
  const reader = createMachine({
    initial: 'idle',
    states: {
      idle: { on: { read: [{ guard: () => marks.count() >= count, target: 'wrong' }, 'fine'] } },
      wrong: {},
      fine: {},
    },
  });
  const writers = [...'ABCDEFG'.slice(0, count)].map((name) => [
    name,
    actor(writer(name), { choices: { stop: {}, boot: {} } }),
  ]);
  const actors = { reader: actor(reader, { choices: { read: {} } }), ...Object.fromEntries(writers) };
  const isRight = each(reader, (one) => !one.matches('wrong'));
  return checked({ actors, ...spec }, [always('right', isRight)]);
}

function marksInRecord() {
  const down = {};
  return {
    set: (name, value) => void Object.assign(down, { [name]: value }),
    count: () => Object.values(down).filter(Boolean).length,
  };
}

test.each([2, 5])('state that takes %i writers to show is refused', async (count) => {
  await expect(quorum(count, marksInRecord())).rejects.toMatchObject({ code: 'impure-model' });
  await expect(quorum(count, marksInRecord(), { byValue: true })).rejects.toMatchObject({ code: 'impure-model' });
});

function installed(source) {
  const folder = folderWith({ 'node_modules/flags/index.js': source });
  return createRequire(join(folder, 'model.js'))('flags');
}

test.each([
  ['an object', 'const seen = new Set(); exports.read = () => seen.has(1); exports.write = () => void seen.add(1);'],
  ['a variable', 'let seen = false; exports.read = () => seen; exports.write = () => { seen = true; };'],
])('%s in a package, which changes once, is refused', async (_, source) => {
  const { read, write } = installed(source);
  await expect(sharing(read, write, true)).rejects.toMatchObject({ code: 'impure-model' });
});

test("a package's cache of its last call is no state", async () => {
  const { not } = installed(
    'let last, result; exports.not = (value) => { if (value !== last) [last, result] = [value, !value]; return result; };',
  );
  const write = (value) => void not(value);
  expect((await sharing(() => not(true), write, true)).verdict).toBe('holds');
});

test('a variable inside trusted() is let through', async () => {
  let calls = 0;
  const read = () => trusted(() => ++calls < 0);
  expect((await sharing(read, () => {}, false)).verdict).toBe('holds');
});

test('where no variable can be seen, the calls are still made in other orders', async () => {
  const hidden = new Function(`const down = {}; return {
    set: (name, value) => { down[name] = value; },
    count: () => Object.values(down).filter(Boolean).length,
  }`)();
  await expect(quorum(2, hidden)).rejects.toMatchObject({ code: 'impure-model' });
});
