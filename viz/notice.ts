import { html, nothing, render } from 'lit-html';
import { messageOf } from '../sim/viewer.ts';
import { icon } from './icons.ts';

const FADE_MILLISECONDS = 3000;
const root = document.getElementById('notice') as HTMLElement;
let fading: number | undefined;

export function clearNotice(): void {
  clearTimeout(fading);
  render(nothing, root);
}

/** Only `info` fades. The others stay until they are dismissed, or until the next notice. */
export function notify(text: string, kind: 'info' | 'lasting' | 'problem' = 'info'): void {
  clearNotice();
  if (kind === 'info') fading = window.setTimeout(clearNotice, FADE_MILLISECONDS);
  render(
    html`<div class="notice ${kind}">
      <p tabindex=${kind === 'problem' ? 0 : nothing}>${text}</p>
      <button class="quiet" aria-label="Dismiss" @click=${clearNotice}>${icon('close')}</button>
    </div>`,
    root,
  );
}

export function complain(error: unknown): void {
  notify(messageOf(error), 'problem');
}
