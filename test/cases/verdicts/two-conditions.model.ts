// check => 2
// The second condition lands in the options, and is dropped.
import { actor, always, defineModel, each } from 'weft-testbed';
import { createMachine } from 'xstate';

const worker = createMachine({ initial: 'busy', states: { busy: { on: { crash: 'failed' } }, failed: {} } });

export default defineModel({
  name: 'two-conditions',
  system: () => ({ actors: { worker: actor(worker, { choices: { crash: {} } }) } }),
  // @ts-expect-error: a model file is not type-checked when it is loaded
  properties: [
    always(
      'fine',
      () => true,
      each(worker, (s) => !s.matches('failed')),
    ),
  ],
});
