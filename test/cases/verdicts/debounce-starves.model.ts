// check --only saved => 1
// Right verdict: violated. Each keystroke cancels the timer and starts another, so steady typing never saves.
import { actor, defineModel, each, leadsTo } from 'weft-testbed';
import { assign, setup } from 'xstate';

export const editor = setup({ types: { context: {} as { bit: number } } }).createMachine({
  context: { bit: 0 },
  initial: 'clean',
  states: {
    clean: { on: { key: 'dirty' } },
    dirty: {
      after: { 500: 'clean' },
      on: { key: { target: 'dirty', reenter: true, actions: assign({ bit: ({ context }) => 1 - context.bit }) } },
    },
  },
});

export default defineModel({
  name: 'debounce-starves',
  system: () => ({ actors: { editor: actor(editor, { choices: { key: { role: 'optional' } } }) } }),
  properties: [
    leadsTo(
      'saved',
      each(editor, (s) => s.matches('dirty')),
      each(editor, (s) => s.matches('clean')),
    ),
  ],
});
