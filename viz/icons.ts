import { html, type TemplateResult } from 'lit-html';

const PATHS = {
  weft: 'M1 3h14M1 8h14M1 13h14M5.5 1l4 7-2.5 7',
  first: 'M4 3v10M12 3.5v9L6 8z',
  last: 'M12 3v10M4 3.5v9L10 8z',
  previous: 'M10 3.5 5.5 8l4.5 4.5',
  next: 'M6 3.5 10.5 8 6 12.5',
  play: 'M5 3v10l8-5z',
  pause: 'M5.5 3v10M10.5 3v10',
  close: 'M4 4l8 8M12 4l-8 8',
  theme: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12M10 3v10M12 4.5v7',
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}
