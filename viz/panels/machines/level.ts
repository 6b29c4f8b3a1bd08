import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from '@dagrejs/dagre';
import { max, pairs, randomLcg, rollup, shuffler, sum } from 'd3';

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Level extends Size {
  /** Top left corners, in the order given. */
  readonly corners: readonly Point[];
  readonly routes: readonly { readonly points: readonly Point[]; readonly at: Point }[];
}

/** `from` and `to` are indices of nodes, and the size is that of the label. */
interface Edge extends Size {
  readonly from: number;
  readonly to: number;
}

const MARGIN = 14;
/** In arrows laid out again, so that a large level gets fewer tries. */
const RETRY_BUDGET = 40;

function attempt(nodes: readonly Size[], edges: readonly Edge[], rankdir: 'LR' | 'TB', top: number): Level {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir, nodesep: 16, edgesep: 12, ranksep: rankdir === 'LR' ? 36 : 30, marginx: MARGIN });
  // As plain integers, the names would be listed in another order than they were given.
  const nameOf = (index: number): string => `n${index}`;
  for (const [index, { width, height }] of nodes.entries()) graph.setNode(nameOf(index), { width, height });
  for (const { from, to, width, height } of edges) {
    graph.setEdge(nameOf(from), nameOf(to), { width, height, labelpos: 'c' });
  }
  layout(graph);

  const shift = ({ x = 0, y = 0 }: Partial<Point>): Point => ({ x, y: y + top });
  const placed = nodes.map(({ width, height }, index) => ({ width, height, ...shift(graph.node(nameOf(index))) }));
  const [along, across, length, breadth] =
    rankdir === 'LR' ? (['x', 'y', 'width', 'height'] as const) : (['y', 'x', 'height', 'width'] as const);
  const rankLengths = rollup(
    placed,
    (rank) => max(rank, (node) => node[length]) ?? 0,
    (node) => node[along],
  );

  // dagre aims at a node's centre, and so cuts through its larger neighbours. These leave the rank square on.
  const portOf = (index: number, towards: Point): Point[] => {
    const node = placed[index];
    const way = Math.sign(towards[along] - node[along]);
    const reach = node[breadth] / 2 - 3;
    const offset = reach * Math.tanh((towards[across] - node[across]) / (reach + 40));
    const clear = (rankLengths.get(node[along]) ?? 0) / 2;
    return [node[length] / 2, clear + 3, clear + 11].map((out) => ({
      ...towards,
      [along]: node[along] + way * out,
      [across]: node[across] + offset,
    }));
  };
  const routes = edges.map(({ from, to }) => {
    const edge = graph.edge(nameOf(from), nameOf(to));
    // A spline only nears its points. Doubling the label's draws the line through the label.
    const bends = (edge.points ?? [])
      .slice(1, -1)
      .flatMap((bend) => (bend.x === edge.x && bend.y === edge.y ? [bend, bend] : bend))
      .map(shift);
    const points = [...portOf(from, bends[0]), ...bends, ...portOf(to, bends[bends.length - 1]).reverse()];
    return { points, at: shift(edge) };
  });

  // dagre's own bounds leave out an arrow that bends round the outermost box.
  const bends = routes.flatMap(({ points }) => points);
  return {
    width: Math.max(graph.graph().width ?? 0, (max(bends, ({ x }) => x) ?? 0) + MARGIN),
    height: Math.max((graph.graph().height ?? 0) + top, max(bends, ({ y }) => y) ?? 0) + MARGIN / 2,
    corners: placed.map(({ x, y, width, height }) => ({ x: x - width / 2, y: y - height / 2 })),
    routes,
  };
}

function crossingsIn({ routes }: Level): number {
  const side = ([a, b]: Point[], c: Point): number => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  const straddles = (line: Point[], [from, to]: Point[]): boolean => side(line, from) * side(line, to) < 0;
  const segments = routes.flatMap(({ points }) => pairs(points));
  return sum(segments, (one) => segments.filter((other) => straddles(one, other) && straddles(other, one)).length);
}

/**
 * Places the boxes and arrows of one level of a chart, below `top`. Whether dagre's arrows cross depends on
 * their order, so a few orders are tried.
 */
export function arrange(nodes: readonly Size[], edges: readonly Edge[], rankdir: 'LR' | 'TB', top: number): Level {
  let best = attempt(nodes, edges, rankdir, top);
  const shuffle = shuffler(randomLcg(1));
  for (let tries = RETRY_BUDGET / edges.length; tries >= 1 && crossingsIn(best) > 0; tries--) {
    const order = shuffle([...edges]);
    const level = attempt(nodes, order, rankdir, top);
    const routes = edges.map((edge) => level.routes[order.indexOf(edge)]);
    if (crossingsIn(level) < crossingsIn(best)) best = { ...level, routes };
  }
  return best;
}
