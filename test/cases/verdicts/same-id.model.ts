// check --only follower-finishes => 1|2
// Right verdict: violated, or a refusal: two different charts share a pasted id, and the leader answers for the follower.
import { actor, defineModel, eventually, some } from 'weft-testbed';
import { setup } from 'xstate';

const leader = setup({}).createMachine({
  id: 'node',
  initial: 'busy',
  states: { busy: { on: { finish: 'done' } }, done: {} },
});
const follower = setup({}).createMachine({ id: 'node', initial: 'busy', states: { busy: {}, done: {} } });

export default defineModel({
  name: 'same-id',
  system: () => ({ actors: { leader: actor(leader, { choices: { finish: {} } }), follower } }),
  properties: [
    eventually(
      'follower-finishes',
      some(follower, (s) => s.matches('done')),
    ),
  ],
});
