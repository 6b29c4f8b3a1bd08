import { expect, test } from 'vitest';
import { assign, createMachine } from 'xstate';
import { defineReplicatedModel } from '../../../models/kit/index.ts';
import { check } from '../../../sim/api.ts';
import { actor, always, each } from '../../../sim/index.ts';
import { checked } from '../helpers.ts';

function deciding(isBad, options = {}) {
  const machine = createMachine({
    context: { isBad: false },
    on: { go: { actions: assign({ isBad: () => isBad() }) } },
  });
  const isGood = each(machine, ({ context }) => !context.isBad);
  return checked({ actors: { A: actor(machine, { choices: { go: {} }, ...options }) } }, [always('good', isGood)]);
}

test.each([
  ['Math.random()', Math.random],
  ['Math.random()', Math.random.bind(Math)],
  ['Date.now()', Date.now],
  ['performance.now()', performance.now.bind(performance)],
  ['new Date()', Reflect.construct.bind(null, Date, [])],
])('a reference to %s is refused by name', async (name, source) => {
  await expect(deciding(() => source() < 0)).rejects.toThrow(`it calls ${name}`);
});

test('the listed outcomes reach a reference to Math.random', async () => {
  const { random } = Math;
  expect((await deciding(() => random() < 1e-9, { random: [0.5, 0] })).verdict).toBe('violated');
});

test('a reference that was taken before Weft was loaded is refused', async () => {
  const [early] = [...globalThis[Symbol.for('weft.watch')].wrapped].find(([, name]) => name === 'Math.random()');
  await expect(deciding(() => early() < 0)).rejects.toThrow(/Math\.random\(\) that was taken before Weft was loaded/);
});

test('a date is still a Date', () => {
  const date = new Date(0);
  expect([date instanceof Date, date.constructor === Date, Date.name]).toEqual([true, true, 'Date']);
});

test("a replicated type's own use of chance is refused", async () => {
  const model = defineReplicatedModel({
    name: 'counter',
    create: () => ({ sum: 0 }),
    operations: () => [1],
    edit(counter, by) {
      counter.sum += by;
      return by;
    },
    receive(counter, by) {
      if (Math.random() > 1e-9) counter.sum += by;
    },
    read: (counter) => counter.sum,
  });
  await expect(check(model)).rejects.toThrow('it calls Math.random()');
});
