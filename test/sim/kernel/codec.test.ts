import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assign, createMachine } from 'xstate';
import { check, replay } from '../../../sim/api.ts';
import { actor, always, defineModel, each } from '../../../sim/index.ts';
import { fromJson, toJson } from '../../../sim/kernel/codec.ts';
import { Values } from '../../../sim/kernel/values.ts';
import { toItf } from '../../../sim/report/export/itf.ts';
import { replay as replayWhole } from '../../../sim/trace/replay.ts';
import { checked } from '../helpers.ts';

const leaf = fc.constantFrom(0, -0, 1, 1n, '1', Number.NaN, Number.POSITIVE_INFINITY, null);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    leaf,
    fc.constantFrom(0, 1).map((time) => new Date(time)),
    fc.uint8Array({ maxLength: 1, max: 1 }),
    fc.array(tie('value'), { maxLength: 1 }).map((items) => new Set(items)),
    fc.array(fc.tuple(leaf, tie('value')), { maxLength: 1 }).map((entries) => new Map(entries)),
    fc.sparseArray(tie('value'), { maxLength: 2 }),
    fc.record({ a: tie('value') }, { noNullPrototype: true }),
  ),
}));

test('values of every kind are one exactly if they are equal, and come back from JSON', () => {
  const values = new Values();
  const agrees = fc.property(value, value, (a, b) => {
    expect(values.intern([a], 'a') === values.intern([b], 'b')).toBe(isDeepStrictEqual(a, b));
    expect(values.intern([structuredClone(a)], 'a')).toBe(values.intern([a], 'a'));
    expect(isDeepStrictEqual(fromJson(JSON.parse(JSON.stringify(toJson(a, true)))), a)).toBe(true);
  });
  fc.assert(agrees, { seed: 1, numRuns: 2000 });
});

test('a Map and a Set keep their order, and an error its class', () => {
  const values = new Values();
  const same = (a, b) => values.intern(a, 'a') === values.intern(b, 'b');
  expect(same(new Set([1, 2]), new Set([2, 1]))).toBe(false);
  expect(
    same(
      new Map([
        [1, 0],
        [2, 0],
      ]),
      new Map([
        [2, 0],
        [1, 0],
      ]),
    ),
  ).toBe(false);
  expect([same(new TypeError('e'), new TypeError('e')), same(new TypeError('e'), new RangeError('e'))]).toEqual([
    true,
    false,
  ]);
});

test.each([
  [new Map(), (map) => map.set(1, 1)],
  [new Set(), (set) => set.add(1)],
  [new Date(0), (date) => date.setTime(1)],
  [new Uint8Array(1), (bytes) => bytes.fill(1)],
])('changing %o in place is caught', async (held, change) => {
  const machine = createMachine({
    context: { held },
    on: { go: { actions: assign({ held: ({ context }) => change(context.held) }) } },
  });
  await expect(checked({ actors: { A: actor(machine, { choices: { go: {} } }) } })).rejects.toThrow(
    'where it must copy',
  );
});

test('an option of any kind is saved, replayed and exported', async () => {
  const machine = createMachine({
    context: { held: null },
    on: { put: { actions: assign({ held: ({ event }) => event.held }) } },
  });
  const held = new Map([[1n, new Set([new Date(0), Uint8Array.of(7)])]]);
  const model = defineModel({
    name: 'kinds',
    system: () => ({
      actors: { A: actor(machine, { choices: { put: { options: () => [{ held: new Map() }, { held }] } } }) },
    }),
    properties: [
      always(
        'small',
        each(machine, ({ context }) => !context.held?.has(1n)),
      ),
    ],
  });
  const { counterexample } = await check(model);
  const json = { $map: [[{ $bigint: '1' }, { $set: [{ $date: '1970-01-01T00:00:00.000Z' }, { $bytes: 'Bw==' }] }]] };
  expect(counterexample.steps).toEqual([{ actor: 'A', do: 'put', with: { held: json } }]);
  expect(await replay(model, counterexample)).toMatchObject({ ok: true, final: { A: { context: { held: json } } } });
  const { states } = JSON.parse(toItf((await replayWhole(model, counterexample)).trace));
  expect(states[1].A.context.held['#map'][0]).toMatchObject([{ '#bigint': '1' }, { '#set': { length: 2 } }]);
});

test('symmetry renames ids inside a Set', async () => {
  const peer = createMachine({
    context: ({ input }) => ({ me: input, seen: new Set() }),
    on: { see: { actions: assign({ seen: ({ context }) => new Set([context.me]) }) } },
  });
  const actors = Object.fromEntries(['p', 'q'].map((id) => [id, actor(peer, { input: id, choices: { see: {} } })]));
  expect(await checked({ actors, symmetric: [['p', 'q']] }, [], { reduction: 'symmetry' })).toMatchObject({
    states: 3,
  });
});

test('an object of any class is known by the key that the model gives it', async () => {
  class Doc {
    #text: string;
    constructor(text) {
      this.#text = text;
    }
    read = () => this.#text;
    with = (letter) => new Doc([...new Set(this.#text + letter)].sort().join(''));
    type = (letter) => {
      this.#text += letter;
      return this;
    };
  }
  const run = (method) => {
    const machine = createMachine({
      context: () => ({ doc: new Doc('') }),
      on: { '*': { actions: assign({ doc: ({ context, event }) => context.doc[method](event.type) }) } },
    });
    const keyOf = (value) => (value instanceof Doc ? value.read() : undefined);
    return checked({ actors: { A: actor(machine, { choices: { a: {}, b: {} } }) }, keyOf }, [], { reduction: 'none' });
  };
  expect(await run('with')).toMatchObject({ verdict: 'holds', states: 4 });
  await expect(run('type')).rejects.toThrow('where it must copy');
});

test('an event may carry a callback that the model has a key for', async () => {
  const machine = createMachine({
    context: { n: 1 },
    on: { update: { actions: assign({ n: ({ context, event }) => event.callback(context.n) }) } },
  });
  const options = () =>
    [
      function double(n) {
        return n * 2;
      },
      function next(n) {
        return n + 1;
      },
    ].map((callback) => ({ callback }));
  const spec = {
    actors: { A: actor(machine, { choices: { update: { options, budget: 'updates' } } }) },
    budgets: { updates: 3 },
  };
  const properties = [
    always(
      'not-five',
      each(machine, ({ context }) => context.n !== 5),
    ),
  ];
  await expect(checked(spec, properties)).rejects.toThrow(/a function at callback.*keyOf/);
  const keyOf = (value) => (typeof value === 'function' ? value.name : undefined);
  const { counterexample } = await checked({ ...spec, keyOf }, properties);
  expect(counterexample.steps.map((step) => step.with.callback.$key)).toEqual(['double', 'double', 'next']);
});

test('errors differ by what their getters give, and one that hides a field behind a method is refused', () => {
  class Refusal extends Error {
    #status;
    constructor(status) {
      super('no');
      this.#status = status;
    }
    get status() {
      return this.#status;
    }
  }
  class Secretive extends Error {
    #retry = true;
    mayRetry() {
      return this.#retry;
    }
  }
  const values = new Values();
  const errors = [403, 503, 503].map((status) => new Refusal(status));
  const exceptions = ['AbortError', 'TimeoutError', 'TimeoutError'].map((name) => new DOMException('no', name));
  for (const three of [errors, exceptions])
    expect(new Set(three.map((one) => values.intern([one], 'It'))).size).toBe(2);
  expect(() => values.intern([new Secretive()], 'It')).toThrow('an instance of Secretive');
});
