import type { Leg } from './diagram.ts';
import type { Layout } from './layout.ts';
import { box, dot, type Shape } from './shape.ts';

export const SAMPLE_SIZE = { width: 30, height: 14 };
const ARROW = 'M21 3.5l6 3.5-6 3.5';

const stroke = (classes: string, d: string): Shape => ({ key: classes, tag: 'path', classes, attributes: { d } });
const message = (kind: string, tip: string): Shape[] => [
  stroke(`message ${kind}`, 'M2 7h24'),
  stroke(`tip ${kind}`, tip),
];

/** Explains the marks that this diagram has, and no others. */
export function legendOf({ diagram, courses }: Layout): { name: string; sample: Shape[] }[] {
  const { legs, nodes, cuts, partitions, outages, statuses } = diagram;
  const has = (wanted: Leg['fate']): boolean => legs.some(({ fate }) => fate === wanted);
  const highlights = new Set(legs.flatMap(({ highlight }) => highlight ?? []));
  const bars = new Map(statuses.flatMap(({ bar }) => (bar ? [[bar.name, bar.tone]] : [])));
  const entries: [boolean, string, Shape[]][] = [
    [has('delivered'), 'message', message('delivered', ARROW)],
    [legs.length > 0, 'in flight', [stroke('message in-flight', 'M2 7h20'), dot('open', 'open', { x: 25, y: 7 }, 3.5)]],
    [
      [...courses.values()].some(({ kind }) => kind === 'stubs'),
      'long message: ends only',
      [stroke('message', 'M2 7h7M18 7h8'), stroke('tip', ARROW)],
    ],
    [has('duplicated'), 'duplicate', message('duplicated', `${ARROW}M16 3.5l6 3.5-6 3.5`)],
    [has('dropped'), 'lost', message('dropped', 'M21 3l8 8M29 3l-8 8')],
    ...[...highlights].map((name): [boolean, string, Shape[]] => [true, name, message('highlight', ARROW)]),
    [
      nodes.some(({ called }) => called.length > 0),
      'call',
      [stroke('call', 'M24 0v10'), dot('callee', 'callee', { x: 24, y: 10 }, 3.5)],
    ],
    [cuts.length > 0, 'cut', [stroke('cut', 'M2 7h26')]],
    [nodes.some(({ fault }) => fault), 'fault', [box('fault', 'node fault', { x: 17, y: 1.5 }, 11, 11, 2)]],
    [partitions.length > 0, 'partition', [stroke('partition', 'M2 9l5-5 5 5 5-5 5 5 5-5')]],
    [outages.length > 0, 'down', [box('outage', 'outage', { x: 2, y: 3 }, 26, 8)]],
    ...[...bars].map(([name, tone]): [boolean, string, Shape[]] => [
      true,
      name,
      [box(name, `status-bar tone-${tone}`, { x: 2, y: 3 }, 26, 8)],
    ]),
    [nodes.some(({ folded }) => folded), 'folded step', [dot('folded', 'folded', { x: 24, y: 7 }, 3)]],
  ];
  return entries.flatMap(([shown, name, sample]) => (shown ? { name, sample } : []));
}
