import { select } from 'd3';
import type { Drawing, PanelView } from '../../panel.ts';
import { add, scroller } from '../common/dom.ts';
import { actorPicker } from '../common/picker.ts';
import { listed } from '../common/words.ts';
import { innermost } from './chart.ts';
import { contextView } from './context.ts';
import type { MachineStep, MachinesData } from './machines.source.ts';
import { movement } from './movement.ts';
import { statechartView } from './statechart.ts';
import '../common/panels.css';
import './machines.css';

/** What the picker and the headings take of the tab's height. */
const CHROME = 84;

/** Where the tab grows with its content, as on a phone, it has no height yet to go by. */
function heightIn(root: HTMLElement): number {
  const tab = root.closest('[role=tabpanel]')?.clientHeight ?? 0;
  return tab > 160 ? Math.max(200, tab - CHROME) : 300;
}

/** What a machine has invoked or spawned, or who has started it. */
function kinOf({ actor }: MachineStep, { machines }: MachinesData): string {
  const parentOf = (id: string): string | undefined => machines.findLast((it) => id.startsWith(`${it.actor}/`))?.actor;
  const children = machines.filter((it) => parentOf(it.actor) === actor);
  const told = children.map(({ actor: id, after, life }) => {
    const state = life === 'ended' ? 'ended' : innermost(after.value).join(', ');
    return `${id.slice(actor.length + 1)}${state ? ` (${state})` : ''}`;
  });
  const parent = parentOf(actor);
  return [parent && `A child of ${parent}.`, told.length > 0 && `Its children: ${listed(told)}.`]
    .filter(Boolean)
    .join(' ');
}

const view: PanelView<MachinesData> = {
  id: 'machines',
  mount(root) {
    const height = heightIn(root);
    const panel = add(select(root), 'div', 'panel-body machines').style('--height', `${height}px`);
    let redraw = (): void => {};
    const pick = actorPicker(add(panel, 'div', ''), () => redraw());
    const columns = add(panel, 'div', 'machines-columns');
    const [left, right] = [add(columns, 'div', ''), add(columns, 'div', '')];
    const heading = add(left, 'div', 'panel-heading');
    const where = add(heading, 'span', 'machines-where');
    const unfold = add(heading, 'label', 'machines-unfold muted');
    const everything = add(unfold, 'input', '').attr('type', 'checkbox');
    everything.on('change', () => redraw());
    add(unfold, 'span', '', 'Whole chart');
    const kin = add(left, 'p', 'machines-kin panel-hint muted');
    const drawChart = statechartView(scroller(left, 'machines-chart', 'Statechart').node() as HTMLElement);
    const changes = add(right, 'div', 'panel-heading');
    const drawContext = contextView(scroller(right, 'machines-context mono', 'Context').node() as HTMLElement);

    function draw(data: MachinesData, drawing: Drawing): void {
      redraw = () => draw(data, { ...drawing, duration: 0 });
      const shown = pick(
        data.machines.map(({ actor }) => actor),
        data.acting,
      );
      const machine = data.machines.find(({ actor }) => actor === shown) ?? data.machines[0];
      panel.classed('panel-narrow', drawing.width < 640);
      where.text(movement(machine));
      kin.text(kinOf(machine, data));
      const same = machine.before.context === machine.after.context;
      changes.text(drawing.frame === 0 ? 'Its data' : `Its data, ${same ? 'unchanged' : 'as changed'} by this step`);
      unfold.property('hidden', !drawChart(machine, everything.property('checked'), drawing));
      drawContext(machine.before.context, machine.after.context);
    }
    return draw;
  },
};

export default view;
