import { expect, test } from 'vitest';
import { assign, createMachine } from 'xstate';
import { systemOf } from '../../../sim/actors/xstate/assemble.ts';
import { actor } from '../../../sim/index.ts';
import { configured } from '../helpers.ts';

// An actor by value runs each transition once, and nothing here is audited afterwards. So only the sampler can tell.
function count(steps, impureFrom) {
  let calls = 0;
  const next = ({ context: { n } }) => ({ n: n + 1, noise: n >= impureFrom ? calls++ : 0 });
  const machine = createMachine({ context: { n: 0, noise: 0 }, on: { add: { actions: assign(next) } } });
  const system = systemOf(configured({ actors: { A: actor(machine, { choices: { add: {} } }) }, byValue: true }));
  let state = system.initial;
  for (let step = 0; step < steps; step++) state = system.take(state, system.enabled(state)[0]).state;
  return system;
}

test.each([0, 300])('a transition that turns impure after %i steps is refused as it runs', (from) => {
  expect(() => count(from + 100, from)).toThrow('A, on "add" is impure');
});

test('ever fewer calls are kept for the audit', () => {
  const kept = (steps) => count(steps, Infinity).sampler.kept.length;
  expect(kept(2048) - kept(256)).toBe(6);
});
