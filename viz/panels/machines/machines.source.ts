import type { AnyStateMachine, StateValue } from 'xstate';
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
  appliesTo: () => true,
  compute({ system, frames }, frame) {
    const { state, actors } = frames[frame];
    const moment = (id: string, at = state): Moment => ({ value: at.actor(id).value, context: at.actor(id).context });
    const machines = system.actors
      .filter(({ id }) => state.ids.includes(id))
      .map(({ id, machine }) => ({
        actor: id,
        chart: cachedChart(machine),
        before: moment(id, frames[Math.max(0, frame - 1)].state),
        after: moment(id),
      }));
    return { machines, acting: actors[0] ?? state.ids[0] };
  },
};

export default source;
