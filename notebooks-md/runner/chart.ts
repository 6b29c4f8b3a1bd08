import { axisBottom, axisLeft, extent, line, max, type Selection, scaleLinear, scaleLog, select } from 'd3';
import { parseHTML } from 'linkedom';

type Point = readonly [x: number, y: number];
type Group = Selection<SVGGElement, unknown, null, undefined>;

export interface Series {
  name: string;
  points: readonly Point[];
  /** Something to compare with: grey, dashed and without dots. */
  reference?: boolean;
}

export interface Panel {
  title: string;
  series: readonly Series[];
}

export interface Axis {
  label: string;
  /** A d3-format specifier, such as `.0%`. */
  format?: string;
}

export interface LineChart {
  x: Axis & { log?: boolean };
  /** Starts at zero, and is the same in all panels. */
  y: Axis & { max?: number };
  /** Side by side. Series of one name share a colour. */
  panels: readonly Panel[];
}

const WIDTH = 820;
const PLOT_HEIGHT = 220;
const MARGIN = { top: 40, right: 24, left: 72, between: 64, bottom: 62 };
const LEGEND_ROW = 22;
const LETTER_WIDTH = 7;
const COLOURS = [
  ['#0b62c4', '#6cb2ff'],
  ['#b8500a', '#ffa657'],
  ['#13795b', '#4fd1a1'],
  ['#8e44c9', '#d2a8ff'],
  ['#c2255c', '#ff8fb3'],
];

function theme(paper: string, ink: string, grid: string, grey: string, shade: 0 | 1): string {
  const series = COLOURS.map((pair, index) => `.s${index}{color:${pair[shade]}}`).join('');
  return `svg{color:${ink}}.paper{fill:${paper}}.tick line{stroke:${grid}}.reference{color:${grey}}${series}`;
}

// The figure brings its own paper, so it stays legible where the page's theme is not the system's.
const STYLE = `text{fill:currentColor;font:13px system-ui,sans-serif}.title{font-weight:600}.domain{display:none}
${theme('#fff', '#1f2328', '#dfe3e8', '#636c76', 0)}
@media(prefers-color-scheme:dark){${theme('#0d1117', '#e6edf3', '#2b323b', '#9aa4af', 1)}}`;

const round = (value: number): number => Math.round(value * 10) / 10;

function addText(parent: Group, text: string, transform: string, anchor = 'middle') {
  return parent.append('text').attr('transform', transform).attr('text-anchor', anchor).text(text);
}

function addLine(parent: Group, { reference }: Series, colour: number, points: readonly Point[], dots = points): void {
  const group = parent.append('g').attr('class', reference ? 'reference' : `s${colour % COLOURS.length}`);
  const path = group.append('path').attr('d', line<Point>().digits(1)(points));
  path
    .attr('fill', 'none')
    .attr('stroke', 'currentColor')
    .attr('stroke-width', reference ? 1.5 : 2);
  if (reference) path.attr('stroke-dasharray', '5 4');
  for (const [x, y] of reference ? [] : dots) {
    group.append('circle').attr('cx', round(x)).attr('cy', round(y)).attr('r', 2.5).attr('fill', 'currentColor');
  }
}

/** Returns the height that it took. */
function addLegend(parent: Group, entries: readonly Series[], colourOf: (series: Series) => number): number {
  let [x, y] = [0, 0];
  for (const series of entries) {
    const width = 50 + series.name.length * LETTER_WIDTH;
    if (x > 0 && x + width > WIDTH - MARGIN.left) [x, y] = [0, y + LEGEND_ROW];
    addLine(
      parent,
      series,
      colourOf(series),
      [
        [x, y],
        [x + 23, y],
      ],
      [[x + 11.5, y]],
    );
    addText(parent, series.name, `translate(${x + 29},${y + 4})`, 'start');
    x += width;
  }
  return y + LEGEND_ROW;
}

/** Draws the chart as SVG text, for `figure`. */
export function lineChart({ x, y, panels }: LineChart): string {
  const { document } = parseHTML('<html><body></body></html>');
  const svg = select<HTMLElement, unknown>(document.body).append('svg').attr('xmlns', 'http://www.w3.org/2000/svg');
  svg.append('style').text(STYLE);
  svg.append('rect').attr('class', 'paper').attr('width', '100%').attr('height', '100%').attr('rx', 6);
  const groupAt = (left: number, top: number): Group => svg.append('g').attr('transform', `translate(${left},${top})`);

  const all = panels.flatMap(({ series }) => series);
  const entries = all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index);
  const coloured = entries.filter(({ reference }) => !reference).map(({ name }) => name);
  const colourOf = ({ name }: Series): number => coloured.indexOf(name);
  const width = (WIDTH - MARGIN.left - MARGIN.right + MARGIN.between) / panels.length - MARGIN.between;
  const highest = y.max ?? max(all.flatMap(({ points }) => points.map((point) => point[1]))) ?? 1;
  const toY = scaleLinear([0, highest], [PLOT_HEIGHT, 0]).nice(5);

  panels.forEach(({ title, series }, index) => {
    const panel = groupAt(MARGIN.left + index * (width + MARGIN.between), MARGIN.top);
    const [least = 0, most = 1] = extent(series.flatMap(({ points }) => points.map((point) => point[0])));
    const toX = x.log ? scaleLog([least, most], [0, width]) : scaleLinear([Math.min(0, least), most], [0, width]);
    panel.append('g').call(axisLeft(toY).ticks(5, y.format).tickSize(-width).tickPadding(8).offset(0));
    const below = panel.append('g').attr('transform', `translate(0,${PLOT_HEIGHT})`);
    below.call(
      axisBottom(toX)
        .ticks(x.log ? 3 : 5, x.format)
        .offset(0),
    );
    addText(panel, title, 'translate(0,-16)', 'start').attr('class', 'title');
    addText(below, x.label, `translate(${width / 2},40)`);
    if (index === 0) addText(panel, y.label, `translate(-58,${PLOT_HEIGHT / 2}) rotate(-90)`);
    for (const one of series) {
      addLine(
        panel,
        one,
        colourOf(one),
        one.points.map(([across, up]) => [toX(across), toY(up)]),
      );
    }
  });

  const legendTop = MARGIN.top + PLOT_HEIGHT + MARGIN.bottom;
  const height = legendTop + addLegend(groupAt(MARGIN.left, legendTop), entries, colourOf);
  svg.attr('viewBox', `0 0 ${WIDTH} ${height}`).attr('width', WIDTH).attr('height', height);
  // The last digits of a logarithm differ between platforms, and would make a figure stale.
  return document.body.innerHTML.replace(/\d+\.\d{3,}(?=[,)])/g, (number) => String(round(Number(number))));
}
