// check => 1|2|3
// Right verdict: violated. includes() compares by reference, so the retry (an equal, new object) is applied twice.
import { always, defineModel, each, send } from 'weft-testbed';
import { assign, emit, setup } from 'xstate';

const submit = emit(() => send('server', { type: 'apply', op: { id: 1, amount: 5 } }));
const client = setup({}).createMachine({
  initial: 'first',
  states: { first: { entry: submit, after: { 100: 'retried' } }, retried: { entry: submit } },
});
export const server = setup({ types: { context: {} as { log: object[] } } }).createMachine({
  context: { log: [] },
  on: {
    apply: {
      guard: ({ context, event }) => !context.log.includes(event.op),
      actions: assign({ log: ({ context, event }) => [...context.log, event.op] }),
    },
  },
});

export default defineModel({
  name: 'identity-dedup',
  system: () => ({ actors: { client, server } }),
  properties: [
    always(
      'applied-once',
      each(server, (s) => s.context.log.length <= 1),
    ),
  ],
});
