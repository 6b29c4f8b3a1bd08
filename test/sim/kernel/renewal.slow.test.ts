import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { assign, createMachine } from 'xstate';
import { systemOf } from '../../../sim/actors/xstate/assemble.ts';
import { actor, defineModel } from '../../../sim/index.ts';
import { renew } from '../../../sim/kernel/renewal.ts';
import { configure } from '../../../sim/model/configure.ts';
import { replayFile } from '../../../sim/node/replay.ts';
import { scenarioFiles } from '../../../sim/node/scenarios.ts';
import { viewIn } from '../../../sim/trace/record.ts';

/** Takes each step in a system of its own. */
function afterRenewals(configuration, steps) {
  let system = systemOf(configuration);
  let state = system.initial;
  for (const step of steps) {
    const renewal = renew(system);
    ({ system } = renewal);
    state = renewal.carry(state);
    ({ state } = system.take(state, system.find(state, step)));
  }
  return { system, state };
}

const oneOfEachFolder = [...new Map(scenarioFiles(['scenarios']).map((file) => [dirname(file), file])).values()];

test.each(oneOfEachFolder)('%s ends alike if its system is renewed at every step', async (file) => {
  const { trace, final } = await replayFile(file);
  const steps = trace.frames.flatMap(({ record }) => record?.step ?? []);
  const { system, state } = afterRenewals(trace.configuration, steps);
  expect(viewIn(trace.configuration, system.inspect(state))).toEqual(final);
});

test('a constant of the model stays apart from an equal object', () => {
  const NOTHING = { items: [] };
  const machine = createMachine({
    context: { held: null },
    on: {
      share: { actions: assign({ held: () => NOTHING }) },
      copy: { actions: assign({ held: () => ({ items: [] }) }) },
      wait: { actions: assign({}) },
    },
  });
  const choices = { share: {}, copy: {}, wait: {} };
  const model = defineModel({
    name: 'm',
    system: () => ({ actors: { A: actor(machine, { choices }) } }),
    properties: [],
  });
  const step = (kind) => ({ actor: 'A', do: kind });
  const { system, state } = afterRenewals(configure(model), [step('share'), step('wait')]);
  const copied = system.take(state, system.find(state, step('copy'))).state;
  const isConstant = (at) => system.inspect(at).actor('A').context.held === NOTHING;
  expect([isConstant(state), isConstant(copied)]).toEqual([true, false]);
});
