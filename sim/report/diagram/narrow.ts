import { count } from '../../model/printable.ts';
import type { Diagram } from './diagram.ts';

/** With more lanes than this, those on which nothing happens start hidden. */
const FEW_LANES = 5;

export function idleLanes({ lanes, nodes }: Diagram): string[] {
  const busy = new Set(nodes.slice(1).flatMap(({ lane, called }) => [lane, ...called]));
  const idle = lanes.filter((_, lane) => !busy.has(lane));
  return lanes.length > FEW_LANES && idle.length > 1 && busy.size > 0 ? idle : [];
}

/** The diagram with the `hidden` lanes merged into one at its foot, and their steps and all but the `kept` folded. */
export function narrowed(diagram: Diagram, hidden: ReadonlySet<string>, kept?: ReadonlySet<number>): Diagram {
  const shown = diagram.lanes.filter((name) => !hidden.has(name));
  const rest = diagram.lanes.length - shown.length;
  const moved = diagram.lanes.map((name) => (hidden.has(name) ? shown.length : shown.indexOf(name)));
  const link = <TLink extends { from: number; to: number }>(it: TLink): TLink[] =>
    moved[it.from] === shown.length && moved[it.to] === shown.length
      ? []
      : [{ ...it, from: moved[it.from], to: moved[it.to] }];
  return {
    ...diagram,
    lanes: rest > 0 ? [...shown, count(rest, 'other')] : shown,
    nodes: diagram.nodes.map((node, at) => ({
      ...node,
      lane: moved[node.lane],
      called: [...new Set(node.called.map((lane) => moved[lane]))].filter((lane) => lane !== moved[node.lane]),
      lostFrom: node.lostFrom === undefined ? undefined : moved[node.lostFrom],
      folded: at > 0 && (kept?.has(at) === false || moved[node.lane] === shown.length),
    })),
    legs: diagram.legs.flatMap(link),
    partitions: diagram.partitions.flatMap(link),
    outages: diagram.outages.filter(({ actor }) => !hidden.has(actor)),
    statuses: diagram.statuses.filter(({ actor }) => !hidden.has(actor)),
  };
}
