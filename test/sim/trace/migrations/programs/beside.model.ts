import { call, defineModel, send } from 'weft-testbed';
import { describeStep, disk, noUncaughtError, program } from 'weft-testbed/programs';
import { emit, setup } from 'xstate';

const app = program(new URL('./beside.app.js', import.meta.url));
const worker = app.process('work');

// Its choice has the name of one of a disk's steps.
const installer = setup({}).createMachine({
  initial: 'waiting',
  states: {
    waiting: { on: { tick: 'done' } },
    done: {
      type: 'final',
      entry: [
        emit(call('disk', { type: 'syscall', call: 'mkdir', path: '/data' })),
        emit(send('worker', { type: 'ready', folder: '/data' })),
      ],
    },
  },
});

export default defineModel({
  name: 'beside',
  prepare: app.prepare,
  system: () => ({
    actors: { installer: { machine: installer, choices: { tick: {} } }, worker, disk: disk(app.setup('seed')) },
  }),
  properties: [noUncaughtError],
  describe: describeStep,
  view: (state) => state.actor('worker').context.error?.message,
});
