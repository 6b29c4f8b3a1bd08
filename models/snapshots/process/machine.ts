import { not } from 'xstate';
import { BLANK, NO_TALLY, type Role } from './context.ts';
import { chartsOf, OUTL, type Variant } from './roles.ts';
import { type Chart, processSetup } from './setup.ts';

const runAgain = { guard: 'hasRunsLeft', target: 'running', actions: 'nextRun' } as const;

function machineOf(role: string, chart: Chart) {
  return processSetup.createMachine({
    id: role,
    context: ({ input }) => ({ ...input, ...BLANK, run: 1, outcome: null, tally: NO_TALLY }),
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
      done: { entry: ['report', 'forgetWork'], always: [{ guard: not('hasJob'), target: 'idle' }, runAgain] },
      crashed: { entry: ['forgetWork', 'forgetOutcome'], always: runAgain },
    },
    on: { 'power-off': {}, kill: {} },
  });
}

export type ProcessMachine = ReturnType<typeof machineOf>;

type Processes = Record<Role, ProcessMachine>;

// Shrinking builds many systems from the same charts.
const built = new Map<string, Processes>();

/** The machines of outl's design, with these changes. */
export function processesOf(changes: Partial<Variant> = {}): Processes {
  const variant = { ...OUTL, ...changes };
  const key = JSON.stringify((Object.keys(OUTL) as (keyof Variant)[]).map((name) => variant[name]));
  if (!built.has(key)) {
    const machines = Object.entries(chartsOf(variant)).map(([role, chart]) => [role, machineOf(role, chart)]);
    built.set(key, Object.fromEntries(machines));
  }
  return built.get(key) as Processes;
}
