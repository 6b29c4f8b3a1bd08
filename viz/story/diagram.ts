import { create, easeCubicInOut, type Selection, select, type Timer, timer } from 'd3';
import type { Diagram } from '../../sim/viewer.ts';
import {
  box,
  diagramStyle,
  type Layout,
  laneNameShapes,
  layOut,
  NODE_RADIUS,
  type Shape,
  shapesOf,
  xAt,
} from '../../sim/viewer.ts';

/** Drawn beyond each edge, so that nothing appears late. */
const OVERDRAW = 160;
const FOLLOW_MARGIN = 90;
const LANE_MARGIN = 48;
/** After a jump, so much of the window shows what led up to the step. */
const SHARE_OF_PAST = 0.7;

select('head')
  .append('style')
  .text(diagramStyle((name) => `var(--${name})`));

type Canvas = Selection<SVGSVGElement, undefined, null, undefined>;

function paint(canvas: Canvas, shapes: readonly Shape[]): void {
  canvas
    .selectChildren<SVGElement, Shape>()
    .data(shapes, ({ key }) => key)
    .join((entering) => entering.append(({ tag }) => document.createElementNS('http://www.w3.org/2000/svg', tag)))
    .each(function (shape) {
      const element = select(this).attr('class', shape.classes);
      for (const [name, value] of Object.entries(shape.attributes)) element.attr(name, value);
      // A key keeps its words for as long as the diagram lasts.
      if (this.firstChild) return;
      if (shape.text) element.text(shape.text);
      if (shape.tooltip) element.append('title').text(shape.tooltip);
    });
}

/** A line is too thin to click on, so a wide, unseen one lies under it. */
function withTarget(shape: Shape): Shape[] {
  if (shape.journey === undefined || shape.tag !== 'path') return [shape];
  return [{ ...shape, key: `${shape.key} target`, classes: 'target' }, shape];
}

/** The space-time diagram. The canvas is as wide as the window onto it, however long the trace. */
export class DiagramView {
  readonly element: HTMLElement;
  readonly #names: Canvas;
  readonly #canvas: Canvas;
  readonly #track: Selection<HTMLDivElement, undefined, null, undefined>;
  readonly #resizes = new ResizeObserver(() => this.#fit());
  #diagram: Diagram | undefined;
  #layout: Layout | undefined;
  #window = 0;
  #time = 0;
  #focus: ReadonlySet<number> | undefined;
  #followed: ReadonlySet<number> | undefined;
  #motion: Timer | undefined;
  #drawnLeft = 0;

  constructor(onSelect: (frame: number) => void, onFollow: (journey: number) => void) {
    const root = create('div').attr('class', 'spacetime').attr('tabindex', 0).attr('role', 'img');
    this.element = root.node() as HTMLElement;
    this.#track = root.append('div').attr('class', 'track');
    this.#names = this.#track.append('svg').attr('class', 'diagram names');
    this.#canvas = this.#track.append('svg').attr('class', 'diagram canvas');
    this.#canvas.on('click', ({ target }: MouseEvent) => {
      const { frame, journey } = select<Element, Shape | undefined>(target as Element).datum() ?? {};
      if (frame !== undefined) onSelect(frame);
      if (journey !== undefined) onFollow(journey);
    });
    root.on('scroll', () => this.element.scrollLeft !== this.#drawnLeft && this.#paint());
    this.#resizes.observe(this.element);
  }

  load(diagram: Diagram): void {
    const lanes = diagram.lanes.join(', ');
    this.element.ariaLabel = `Space-time diagram of ${lanes}. The list of steps tells the same in words.`;
    [this.#diagram, this.#time, this.#window] = [diagram, 0, 0];
    for (const canvas of [this.#names, this.#canvas]) canvas.selectChildren().remove();
    this.#fit();
  }

  draw(frame: number, duration: number, focus: ReadonlySet<number> | undefined, followed: ReadonlySet<number>): void {
    this.#motion?.stop();
    [this.#focus, this.#followed] = [focus, followed];
    const from = this.#time;
    const at = (share: number): void => {
      this.#time = share < 1 ? from + (frame - from) * easeCubicInOut(share) : frame;
      this.#follow();
      if (share >= 1) this.#motion?.stop();
    };
    if (duration === 0) at(1);
    else this.#motion = timer((elapsed) => at(elapsed / duration));
  }

  emphasise(followed: ReadonlySet<number>): void {
    this.#followed = followed;
    this.#paint();
  }

  dispose(): void {
    this.#motion?.stop();
    this.#resizes.disconnect();
  }

  #fit(): void {
    const room = this.element.clientWidth;
    if (!this.#diagram) return;
    const layout = layOut(this.#diagram, room);
    const { gutter, width, height } = layout;
    [this.#layout, this.#window] = [layout, Math.max(0, room - gutter)];
    this.#track.style('width', `${Math.floor(gutter + width)}px`);
    this.#names.attr('width', gutter).attr('height', height);
    this.#canvas.attr('width', this.#window).attr('height', height).style('left', `${gutter}px`);
    this.#follow();
  }

  #follow(): void {
    if (!this.#layout || this.#window === 0) return;
    const x = xAt(this.#layout, this.#time);
    const margin = Math.min(FOLLOW_MARGIN, this.#window / 2);
    const offset = x - this.element.scrollLeft;
    const scrollLeft = offset < 0 || offset > this.#window ? x - this.#window * SHARE_OF_PAST : x - offset;
    this.element.scrollLeft = Math.min(x - margin, Math.max(scrollLeft, x + margin - this.#window));
    const { y } = this.#layout.places[Math.round(this.#time)];
    const { scrollTop, clientHeight } = this.element;
    this.element.scrollTop = Math.min(y - LANE_MARGIN, Math.max(scrollTop, y + LANE_MARGIN - clientHeight));
    this.#paint();
  }

  #paint(): void {
    const layout = this.#layout;
    if (!layout) return;
    const [time, left] = [this.#time, this.element.scrollLeft];
    const right = left + this.#window;
    const x = xAt(layout, time);
    const { laneY, places, height } = layout;
    const playhead = box('playhead', 'playhead', { x: x - 1, y: 20 }, 2, laneY[laneY.length - 1] + 8);
    const reach = NODE_RADIUS + 3.5;
    const extra = Math.max(0, String(time).length - 2) * 3;
    const ring = (y: number): Shape =>
      box('ring', 'ring', { x: x - reach - extra, y: y - reach }, (reach + extra) * 2, reach * 2, reach);
    const shapes = shapesOf({
      layout,
      time,
      left: left - OVERDRAW,
      right: right + OVERDRAW,
      focus: this.#focus,
      followed: this.#followed,
    });
    this.#drawnLeft = left;
    paint(this.#names, laneNameShapes(layout, time));
    this.#canvas.attr('viewBox', `${left} 0 ${this.#window} ${height}`);
    paint(this.#canvas, [
      playhead,
      ...shapes.flatMap(withTarget),
      ...(time > 0 && time % 1 === 0 ? [ring(places[time].y)] : []),
    ]);
  }
}
