import { not } from 'xstate';
import { BLANK, ROLES, type Role } from './context.ts';
import { CHARTS } from './roles.ts';
import { processSetup } from './setup.ts';

function machineOf(role: Role) {
  return processSetup.createMachine({
    id: role,
    context: ({ input }) => ({ ...input, ...BLANK, outcome: null }),
    initial: 'idle',
    states: {
      idle: {
        always: { guard: 'hasJob', target: 'running' },
        on: { start: { actions: 'takeJob' } },
      },
      running: {
        ...CHARTS[role],
        tags: 'waiting',
        onDone: 'done',
        on: {
          crash: { guard: 'hasStarted', target: 'crashed', actions: 'releaseHandleAndLock' },
          'power-off': { guard: 'hasStarted', target: 'crashed' },
          kill: { target: 'idle', actions: ['releaseHandleAndLock', 'forgetWork', 'forgetJob'] },
        },
      },
      // Not final states: a power loss calls every process, whether it still runs or not.
      done: { entry: ['report', 'forgetWork'], always: { guard: not('hasJob'), target: 'idle' } },
      crashed: { entry: ['forgetWork', 'forgetOutcome'] },
    },
    on: { 'power-off': {}, kill: {} },
  });
}

export type ProcessMachine = ReturnType<typeof machineOf>;

export const PROCESSES = Object.fromEntries(ROLES.map((role) => [role, machineOf(role)])) as Record<
  Role,
  ProcessMachine
>;
