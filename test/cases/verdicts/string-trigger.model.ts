// check --only answered => 1|2|3
// Right verdict: violated, or a refusal. The trigger type-checks, but "r1" counts as false, so nothing is ever owed.
import { actor, defineModel, each, leadsTo } from 'weft-testbed';
import { assign, setup } from 'xstate';

const client = setup({ types: { context: {} as { pending: string } } }).createMachine({
  context: { pending: '' },
  on: { ask: { actions: assign({ pending: 'r1' }) } },
});

export default defineModel({
  name: 'string-trigger',
  system: () => ({ actors: { client: actor(client, { choices: { ask: {} } }) } }),
  properties: [
    leadsTo(
      'answered',
      each(client, (s) => s.context.pending),
      each(client, (s) => !s.context.pending),
    ),
  ],
});
