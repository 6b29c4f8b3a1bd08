import { html, svg, type TemplateResult } from 'lit-html';
import type { Diagram, Leg } from '../../sim/present/diagram/diagram.ts';

const stroke = (classes: string, d: string): TemplateResult => svg`<path class=${classes} d=${d} />`;
const message = (kind: string, tip: string): TemplateResult =>
  svg`${stroke(`message ${kind}`, 'M2 7h24')}${stroke(`tip ${kind}`, tip)}`;
const ARROW = 'M21 3.5l6 3.5-6 3.5';

/** Explains the marks that this diagram has, and no others. */
export function legend({ legs, nodes, cuts, partitions, outages }: Diagram): TemplateResult {
  const has = (wanted: Leg['fate']): boolean => legs.some(({ fate }) => fate === wanted);
  const highlights = new Set(legs.flatMap(({ highlight }) => highlight ?? []));
  const entries: [boolean, string, TemplateResult][] = [
    [has('delivered'), 'message', message('delivered', ARROW)],
    [
      legs.length > 0,
      'in flight',
      svg`${stroke('message in-flight', 'M2 7h20')}<circle class="open" cx="25" cy="7" r="3.5" />`,
    ],
    [has('duplicated'), 'duplicate', message('duplicated', `${ARROW}M16 3.5l6 3.5-6 3.5`)],
    [has('dropped'), 'lost', message('dropped', 'M21 3l8 8M29 3l-8 8')],
    ...[...highlights].map((name): [boolean, string, TemplateResult] => [true, name, message('highlight', ARROW)]),
    [
      nodes.some(({ called }) => called.length > 0),
      'call',
      svg`${stroke('call', 'M24 0v10')}<circle class="callee" cx="24" cy="10" r="3.5" />`,
    ],
    [cuts.length > 0, 'cut', stroke('cut', 'M2 7h26')],
    [
      nodes.some(({ fault }) => fault),
      'fault',
      svg`<rect class="node fault" x="17" y="1.5" width="11" height="11" rx="2" />`,
    ],
    [partitions.length > 0, 'partition', stroke('partition', 'M2 9l5-5 5 5 5-5 5 5 5-5')],
    [outages.length > 0, 'down', svg`<rect class="outage" x="2" y="3" width="26" height="8" />`],
  ];
  return html`${entries.map(([shown, name, sample]) =>
    shown ? html`<li><svg class="diagram" width="30" height="14" aria-hidden="true">${sample}</svg>${name}</li>` : '',
  )}`;
}
