import type { AnyStateMachine, StateValue } from 'xstate';
import { toJson } from '../../../sim/kernel/codec.ts';
import type { Trace } from '../../../sim/kernel/trace.ts';
import type { ChildState, SystemState } from '../../../sim/model/state.ts';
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

/** Each actor that is a machine, and then its children. */
function familiesIn({ actors }: Trace['system'], state: SystemState): ChildState[] {
  return actors.flatMap(({ id, behaviour: { code } }) =>
    isMachine(code) && state.ids.includes(id)
      ? [{ ...state.actor(id), machine: code }, ...state.actor(id).children]
      : [],
  );
}

// Kept, as the view tells an unchanged context by its identity.
const contexts = new WeakMap<object, unknown>();

function momentOf({ value, context }: ChildState): Moment {
  if (!contexts.has(context)) contexts.set(context, toJson(context));
  return { value, context: contexts.get(context) };
}

const source: PanelSource<MachinesData> = {
  id: 'machines',
  tab: () => 'Machines',
  order: 100,
  appliesTo: ({ system }) => system.actors.some(({ behaviour }) => isMachine(behaviour.code)),
  compute({ system, frames }, frame) {
    const { state, actors } = frames[frame];
    const previous = familiesIn(system, frames[Math.max(0, frame - 1)].state);
    const machines = familiesIn(system, state).map((now) => ({
      actor: now.id,
      chart: cachedChart(now.machine),
      before: momentOf(previous.find(({ id }) => id === now.id) ?? now),
      after: momentOf(now),
    }));
    return { machines, acting: actors[0] ?? state.ids[0] };
  },
};

export default source;
