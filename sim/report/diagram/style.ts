/** The viewer's light palette. An export carries its colours as literals, which every SVG reader understands. */
export const EXPORT_COLOURS = {
  surface: '#ffffff',
  line: '#dedbd2',
  'line-strong': '#8d8a82',
  ink: '#1f2329',
  muted: '#5c616b',
  accent: '#2456c4',
  'accent-soft': '#e6edfc',
  bad: '#b92a2a',
  'bad-soft': '#fcebe9',
  warn: '#945200',
  cut: '#7040b8',
};

export type Colour = keyof typeof EXPORT_COLOURS;

/** The rules for a diagram's shapes, under an element of class `diagram`. */
export function diagramStyle(colour: (name: Colour) => string): string {
  const halo = `paint-order:stroke;stroke:${colour('surface')};stroke-width:4px;stroke-linejoin:round`;
  const rules = {
    path: 'fill:none;stroke-linecap:round;stroke-linejoin:round',
    text: `font-size:11px;text-anchor:middle;fill:${colour('ink')};pointer-events:none`,
    '.lane': `stroke:${colour('line')};stroke-width:2`,
    '.lane-name': 'font-size:12px;font-weight:600;text-anchor:end;pointer-events:auto',
    '.node': `fill:${colour('surface')};stroke:${colour('ink')};stroke-width:1.25`,
    '.node.fault': `fill:${colour('bad-soft')};stroke:${colour('bad')}`,
    '.node.broken': `fill:${colour('bad')};stroke:${colour('bad')}`,
    '.number': 'font-size:10px;font-weight:600',
    '.number.broken': `fill:${colour('surface')}`,
    '.caption': `${halo};fill:${colour('muted')}`,
    '.caption.fault': `fill:${colour('bad')}`,
    '.caption.broken': `stroke:${colour('bad-soft')};fill:${colour('ink')}`,
    '.call': `stroke:${colour('line-strong')};stroke-width:1.25`,
    '.callee': `fill:${colour('line-strong')}`,
    '.message,.tip,.open': `stroke:${colour('line-strong')};stroke-width:1.25`,
    '.open': `fill:${colour('surface')}`,
    '.packet': `stroke:${colour('accent')};stroke-width:2`,
    '.message.in-flight': 'stroke-dasharray:1 4;stroke-width:1.75',
    '.message.duplicated': 'stroke-dasharray:9 3 1 3',
    '.message.dropped': 'stroke-dasharray:4 4',
    'path.dropped': `stroke:${colour('bad')}`,
    '.tip.dropped': 'stroke-width:2',
    'path.highlight,circle.highlight': `stroke:${colour('warn')};stroke-width:2.5`,
    'path.stub': 'stroke-width:1.25',
    'path.followed': `stroke:${colour('accent')};stroke-width:2.5`,
    'path.followed.highlight': `stroke:${colour('warn')}`,
    '.folded': `fill:${colour('line-strong')}`,
    '.folded.broken': `fill:${colour('bad')}`,
    '.note': `${halo};font-weight:600`,
    '.note.highlight': `fill:${colour('warn')}`,
    'path.cut': `stroke:${colour('cut')};stroke-width:2;stroke-dasharray:6 4`,
    '.note.cut': `fill:${colour('cut')}`,
    '.partition': `stroke:${colour('bad')};stroke-width:1.25`,
    '.outage': `fill:${colour('bad-soft')};stroke:${colour('bad')};stroke-dasharray:2 3`,
    '.lane-status': `font-size:10px;text-anchor:end;fill:${colour('muted')}`,
    '.status-bar': 'fill-opacity:.4',
    '.status-bar.tone-muted': `fill:none;stroke:${colour('line-strong')};stroke-dasharray:4 3`,
    '.tone-warn': `fill:${colour('warn')}`,
    '.tone-accent': `fill:${colour('accent')}`,
    '.violation': `fill:${colour('bad-soft')}`,
    '.note.broken': `fill:${colour('bad')}`,
    '.loop-band': `fill:${colour('accent-soft')};fill-opacity:.55`,
    'path.loop': `stroke:${colour('accent')};stroke-width:1.5`,
    '.note.loop': `fill:${colour('accent')};stroke-width:8px`,
    '.future,.dimmed': 'opacity:.25',
    '.node.future,.node.dimmed': 'opacity:1;stroke-opacity:.25',
    '.node.broken.future,.node.broken.dimmed': 'fill-opacity:.35',
  };
  return Object.entries(rules)
    .map(([selectors, rule]) => `${selectors.replace(/^|,/g, '$&.diagram ')}{${rule}}`)
    .join('\n');
}
