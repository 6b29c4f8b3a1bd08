import { select } from 'd3';
import type { Drawing, PanelView } from '../../panel.ts';
import { add, scroller } from '../common/dom.ts';
import { actorPicker } from '../common/picker.ts';
import { type ChartState, wordsFor } from './chart.ts';
import { contextView } from './context.ts';
import type { MachinesData } from './machines.source.ts';
import { statechartView } from './statechart.ts';
import '../common/panels.css';
import './machines.css';

/** A chart of more states than this shows only the inside of those that are active. */
const LARGE = 16;

function sizeOf({ children }: ChartState): number {
  return children.reduce((sum, child) => sum + sizeOf(child), 1);
}

const view: PanelView<MachinesData> = {
  id: 'machines',
  mount(root) {
    const panel = add(select(root), 'div', 'panel-body machines');
    let redraw = (): void => {};
    const pick = actorPicker(add(panel, 'div', ''), () => redraw());
    const columns = add(panel, 'div', 'machines-columns');
    const [left, right] = [add(columns, 'div', ''), add(columns, 'div', '')];
    const heading = add(left, 'div', 'panel-heading');
    const where = add(heading, 'span', 'machines-where');
    const unfold = add(heading, 'label', 'machines-unfold muted');
    const everything = add(unfold, 'input', '').attr('type', 'checkbox');
    everything.on('change', () => redraw());
    add(unfold, 'span', '', 'Show every state');
    const drawChart = statechartView(scroller(left, 'machines-chart', 'Statechart').node() as HTMLElement);
    const changes = add(right, 'div', 'panel-heading');
    const drawContext = contextView(scroller(right, 'machines-context mono', 'Context').node() as HTMLElement);

    function draw(data: MachinesData, drawing: Drawing): void {
      redraw = () => draw(data, { ...drawing, duration: 0 });
      const choices = data.machines.map(({ actor, after }) => ({ id: actor, note: wordsFor(after.value) }));
      const shown = pick(choices, data.acting);
      const machine = data.machines.find(({ actor }) => actor === shown) ?? data.machines[0];
      const [from, to] = [machine.before, machine.after].map(({ value }) => wordsFor(value));
      const large = sizeOf(machine.chart.root) > LARGE;
      panel.classed('panel-narrow', drawing.width < 640);
      unfold.property('hidden', !large);
      where.text(from === to ? `${shown} is in ${to || 'its only state'}` : `${shown} went from ${from} to ${to}`);
      where.attr('title', where.text());
      const same = machine.before.context === machine.after.context;
      changes.text(drawing.frame === 0 ? 'Its data' : `Its data, ${same ? 'unchanged' : 'as changed'} by this step`);
      drawChart(machine, large && !everything.property('checked'), drawing);
      drawContext(machine.before.context, machine.after.context);
    }
    return draw;
  },
};

export default view;
