// check --only pair-agrees => 1|2|3
// check --only all-agree => 1|2|3
// Right verdict: violated (the replicas disagree from the start), or a refusal as each() gives for a machine nobody runs.
import { always, defineModel, eachPair } from 'weft-testbed';
import { setup } from 'xstate';

const replica = (value: number) =>
  setup({ types: { context: {} as { value: number } } }).createMachine({ context: { value } });
const [a, b] = [replica(1), replica(2)];

export default defineModel({
  name: 'factory-vacuous',
  system: () => ({ actors: { a, b } }),
  properties: [
    always(
      'pair-agrees',
      eachPair(a, (x, y) => x.context.value === y.context.value),
    ),
    always('all-agree', (state) => new Set(state.all(replica(0)).map((s) => s.context.value)).size <= 1),
  ],
});
