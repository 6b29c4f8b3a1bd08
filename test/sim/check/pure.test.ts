import { describe, expect, test } from 'vitest';
import { assign, createMachine } from 'xstate';
import { actor, always, defineModel, each, replay } from '../../../sim/api.ts';
import { conform } from '../../../sim/check/conform.ts';
import { configure } from '../../../sim/model/configure.ts';

const MEMORIES = {
  variable() {
    let isTaken = false;
    const take = () => {
      isTaken = true;
    };
    return { take, look: () => isTaken };
  },
  set() {
    const taken = new Set();
    return { take: () => taken.add(1), look: () => taken.has(1) };
  },
};

// The second look breaks the property, and a remembered answer to the first would hide that.
const steps = ['look', 'take', 'look'].map((kind) => ({ actor: 'A', do: kind }));

function modelOn({ take, look }) {
  const taking = () => {
    take();
    return {};
  };
  const machine = createMachine({
    context: { saw: false },
    on: { take: { actions: assign(taking) }, look: { actions: assign({ saw: () => look() }) } },
  });
  const isUnseen = each(machine, ({ context }) => !context.saw);
  return defineModel({
    name: 'shared',
    system: () => ({ actors: { A: actor(machine, { choices: { take: {}, look: {} } }) } }),
    properties: [always('unseen', isUnseen)],
  });
}

describe.each(Object.entries(MEMORIES))('a model that keeps a %s outside its contexts', (_, memory) => {
  test('passes no log', async () => {
    const log = steps.map((step) => `${JSON.stringify(step)}\n`);
    await expect(conform(configure(modelOn(memory())), log, 'log')).rejects.toThrow('impure');
  });

  test('passes no scenario that expects no violation', async () => {
    const scenario = { model: 'shared', steps, expect: { violates: null } };
    await expect(replay(modelOn(memory()), scenario)).rejects.toThrow('impure');
  });

  test('passes no fixed scenario', async () => {
    const scenario = { model: 'shared', steps, expect: { fixed: ['unseen'] } };
    await expect(replay(modelOn(memory()), scenario)).rejects.toThrow('impure');
  });
});
