import type { AnyStateMachine, StateValue } from 'xstate';
import { isMachine } from '../../../sim/model/validate.ts';
import type { PanelSource } from '../../panel.ts';
import { type Chart, chartOf } from './chart.ts';

interface Moment {
  readonly value: StateValue;
  readonly context: unknown;
}

export interface Machine {
  readonly actor: string;
  readonly chart: Chart;
  readonly before: Moment;
  readonly after: Moment;
}

export interface MachinesData {
  readonly machines: readonly Machine[];
  /** The actor to show until the reader picks one. */
  readonly acting: string;
}

const charts = new WeakMap<AnyStateMachine, Chart>();

function cachedChart(machine: AnyStateMachine): Chart {
  const chart = charts.get(machine) ?? chartOf(machine);
  charts.set(machine, chart);
  return chart;
}

const source: PanelSource<MachinesData> = {
  id: 'machines',
  tab: () => 'Machines',
  order: 100,
  appliesTo: ({ system }) => system.actors.some(({ behaviour }) => isMachine(behaviour.code)),
  compute({ system, frames }, frame) {
    const { state, actors } = frames[frame];
    const moment = (id: string, at = state): Moment => ({ value: at.actor(id).value, context: at.actor(id).context });
    const machines = system.actors
      .filter(({ id, behaviour }) => state.ids.includes(id) && isMachine(behaviour.code))
      .map(({ id, behaviour }) => ({
        actor: id,
        chart: cachedChart(behaviour.code as AnyStateMachine),
        before: moment(id, frames[Math.max(0, frame - 1)].state),
        after: moment(id),
      }));
    return { machines, acting: actors[0] ?? state.ids[0] };
  },
};

export default source;
