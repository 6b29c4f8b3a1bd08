import { not } from 'xstate';
import { BLANK, type Role } from './context.ts';
import { chartsOf, type Variant } from './roles.ts';
import { type Chart, processSetup } from './setup.ts';

function machineOf(role: string, chart: Chart) {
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
        ...chart,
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

type Processes = Record<Role, ProcessMachine>;

// Shrinking builds many systems from the same charts.
const built = new Map<string, Processes>();

export function processesOf(variant: Variant): Processes {
  const key = `${variant.coverageBoot} ${variant.scratchOnError} ${variant.flaws}`;
  if (!built.has(key)) {
    const machines = Object.entries(chartsOf(variant)).map(([role, chart]) => [role, machineOf(role, chart)]);
    built.set(key, Object.fromEntries(machines));
  }
  return built.get(key) as Processes;
}
