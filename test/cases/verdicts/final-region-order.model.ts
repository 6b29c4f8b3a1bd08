// check --only never-AB => 1
// check --only never-BA => 1
// A running actor logs AB or BA, by the order in which the regions moved. The key of that order leaves final states out.
import { actor, always, defineModel, each } from 'weft-testbed';
import { and, assign, createMachine, stateIn } from 'xstate';

const region = (name: string, event: string, last: object) => ({
  initial: 'one',
  always: {
    guard: ({ context }) => context.go && !context.log.includes(name),
    actions: assign({ log: ({ context }) => context.log + name }),
  },
  states: { one: { on: { [event]: 'two' } }, two: last },
});
const chart = createMachine({
  type: 'parallel',
  context: { go: false, log: '' },
  on: {
    go: { guard: and([stateIn({ A: 'two', B: 'two' }), ({ context }) => !context.go]), actions: assign({ go: true }) },
  },
  states: { A: region('A', 'a', { type: 'final' }), B: region('B', 'b', {}) },
});

export default defineModel({
  name: 'final-region-order',
  system: () => ({ actors: { chart: actor(chart, { choices: { a: {}, b: {}, go: {} } }) } }),
  properties: ['AB', 'BA'].map((log) =>
    always(
      `never-${log}`,
      each(chart, (s) => s.context.log !== log),
    ),
  ),
});
