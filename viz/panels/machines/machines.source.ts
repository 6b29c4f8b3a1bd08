import type { AnyStateMachine, StateValue } from 'xstate';
import type { ChildState, SystemState, Trace } from '../../../sim/viewer.ts';
import { isMachine, sameJson, spellAddress } from '../../../sim/viewer.ts';
import type { PanelSource } from '../../panel.ts';
import { type Chart, chartOf } from './chart.ts';
import { shownOf } from './shown.ts';

interface Moment {
  readonly value: StateValue;
  readonly context: unknown;
}

export interface MachineStep {
  readonly actor: string;
  readonly chart: Chart;
  readonly before: Moment;
  readonly after: Moment;
  /** Of a child that this step has started, or ended. One that has ended is shown as it last was. */
  readonly life?: 'started' | 'ended';
}

export interface MachinesData {
  readonly machines: readonly MachineStep[];
  /** The actor to show until the reader picks one. */
  readonly acting: string;
}

const charts = new WeakMap<AnyStateMachine, Chart>();

function cachedChart(machine: AnyStateMachine): Chart {
  const chart = charts.get(machine) ?? chartOf(machine);
  charts.set(machine, chart);
  return chart;
}

/** Each actor that is a machine, and then its children. */
function familiesIn({ actors }: Trace['system'], state: SystemState): ChildState[] {
  return actors.flatMap(({ id, behaviour: { code } }) =>
    isMachine(code) && state.ids.includes(id)
      ? [{ ...state.actor(id), machine: code }, ...state.actor(id).children]
      : [],
  );
}

const momentOf = ({ value, context }: ChildState): Moment => ({ value, context: shownOf(context) });

const hasMoved = ({ before, after, life }: MachineStep): boolean =>
  life === 'started' || before.context !== after.context || !sameJson(before.value, after.value);

const source: PanelSource<MachinesData> = {
  id: 'machines',
  tab: () => 'Machines',
  order: 100,
  appliesTo: ({ system }) => system.actors.some(({ behaviour }) => isMachine(behaviour.code)),
  compute({ system, frames }, frame) {
    const { state, actors } = frames[frame];
    const previous = familiesIn(system, frames[Math.max(0, frame - 1)].state);
    const current = familiesIn(system, state);
    const ended = previous.filter(({ id }) => !current.some((now) => now.id === id));
    const machineOf = (now: ChildState): MachineStep => {
      const was = previous.find(({ id }) => id === now.id);
      const life = ended.includes(now) ? 'ended' : was ? undefined : 'started';
      return {
        actor: spellAddress(now.id),
        chart: cachedChart(now.machine as AnyStateMachine),
        before: momentOf(was ?? now),
        after: momentOf(now),
        life,
      };
    };
    const ownerOf = ({ id }: ChildState): number => state.ids.findLastIndex((it) => `${id}/`.startsWith(`${it}/`));
    const machines = [...current, ...ended].sort((a, b) => ownerOf(a) - ownerOf(b)).map(machineOf);
    // The first of the acting family that the step has moved.
    const acting = actors[0] ?? state.ids[0];
    const moved = machines.find((it) => `${it.actor}/`.startsWith(`${acting}/`) && hasMoved(it));
    return { machines, acting: moved?.actor ?? acting };
  },
};

export default source;
