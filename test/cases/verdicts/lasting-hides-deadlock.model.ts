// check --only finishes => 1|2|3
// Right verdict: violated, as with duplicate=false. A network that MAY duplicate also has every run in which it does not.
import { defineModel, each, eventually, send, unordered, z } from 'weft-testbed';
import { emit, setup } from 'xstate';

const sender = setup({}).createMachine({
  entry: [emit(send('receiver', { type: 'open' })), emit(send('receiver', { type: 'data' }))],
});
// The bug: "data" that overtakes "open" is thrown away, and nobody sends it again.
const receiver = setup({}).createMachine({
  initial: 'closed',
  states: { closed: { on: { open: 'opened' } }, opened: { on: { data: 'done' } }, done: { type: 'final' } },
});

export default defineModel({
  name: 'lasting-hides-deadlock',
  params: z.object({ duplicate: z.union([z.boolean(), z.int()]).default(true) }),
  system: ({ duplicate }) => ({ actors: { sender, receiver }, network: unordered({ duplicate }) }),
  properties: [
    eventually(
      'finishes',
      each(receiver, (s) => s.matches('done')),
    ),
  ],
});
