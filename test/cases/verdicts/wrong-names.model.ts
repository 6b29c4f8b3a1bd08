// check --only state-of-another-machine => 2|3
// The worker has no state "error". And `--only signal-never-emitted` must note that "data-lost" is emitted instead.
import { actor, always, defineModel, each, never, signal } from 'weft-testbed';
import { emit, setup } from 'xstate';

const worker = setup({}).createMachine({
  initial: 'busy',
  states: { busy: { on: { crash: 'failed' } }, failed: { entry: emit(signal('data-lost')) } },
});
const monitor = setup({}).createMachine({ initial: 'ok', states: { ok: {}, error: {} } });

export default defineModel({
  name: 'wrong-names',
  system: () => ({ actors: { worker: actor(worker, { choices: { crash: {} } }), monitor } }),
  properties: [
    always(
      'state-of-another-machine',
      each(worker, (s) => !s.matches('error')),
    ),
    always('signal-never-emitted', never('lost-data')),
  ],
});
