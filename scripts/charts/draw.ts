// The manual's statecharts, drawn from the machines by the viewer's own code.
import { select } from 'd3';
import { parseHTML } from 'linkedom';
import marks from '../../models/marks/marks.model.ts';
import { processesOf } from '../../models/snapshots/process/machine.ts';
import type { ActorSpec } from '../../sim/model/actor.ts';
import { configure } from '../../sim/model/configure.ts';
import type { AnyModel } from '../../sim/model/model.ts';
import type { Machine } from '../../sim/model/state.ts';
import { chartOf } from '../../viz/panels/machines/chart.ts';
import { layOut } from '../../viz/panels/machines/layout.ts';
import { drawBox } from '../../viz/panels/machines/statechart.ts';

/** The width of a page of the manual. */
const ROOM = { width: 860, height: 1400 };
const MARGIN = 8;
// With a ground of its own, so that it reads on a dark page too.
const STYLE = `
svg { background: #fff; font-family: ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; fill: #39414d }
.machines-outline { fill: #3b6ea5; fill-opacity: 0.06; stroke: #7d8896 }
.machines-name { font-weight: 600; fill: #14181f }
.machines-shaft { fill: none; stroke: #39414d }
.machines-label rect { fill: #fff; fill-opacity: 0.85 }
.machines-label text { text-anchor: middle }
`;

/** `part` names the state to draw, if not the whole machine. */
function toSvg(machine: Machine, part?: string): string {
  const whole = layOut(chartOf(machine), () => true, ROOM);
  const inside = (box: typeof whole): (typeof whole)[] => [box, ...box.boxes.flatMap(inside)];
  const box = part === undefined ? whole : inside(whole).find(({ name }) => name === part);
  if (!box) throw new Error(`${machine.id} has no state "${part}".`);
  const [width, height] = [box.width, box.height].map((size) => Math.ceil(size) + 2 * MARGIN);
  const { document } = parseHTML('<body></body>');
  const svg = select(document.body).append('svg');
  svg.attr('viewBox', `0 0 ${width} ${height}`).attr('width', width).attr('height', height);
  drawBox(svg.append('g'), { ...box, x: MARGIN, y: MARGIN });
  const text = String(svg.node()).replace(/(\.\d\d)\d+/g, '$1');
  return `${text.replace(/^<svg([^>]*)>/, `<svg xmlns="http://www.w3.org/2000/svg"$1><style>${STYLE}</style>`)}\n`;
}

/** By the path of each file. */
export function drawCharts(): Record<string, string> {
  const { model, parsed } = configure(marks as AnyModel);
  const { A, certifier } = model.system(parsed).actors as Record<string, ActorSpec>;
  return {
    'docs/charts/replica.svg': toSvg(A.machine),
    'docs/charts/certifier.svg': toSvg(certifier.machine),
    'docs/charts/sweep.svg': toSvg(processesOf().sweep, 'sweeping'),
  };
}
