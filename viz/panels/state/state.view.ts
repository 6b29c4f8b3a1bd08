import { html, nothing, render, type TemplateResult } from 'lit-html';
import { classMap } from 'lit-html/directives/class-map.js';
import { repeat } from 'lit-html/directives/repeat.js';
import type { PanelView } from '../../panel.ts';
import type { MemberRow, StateData, StateField } from './state.source.ts';
import './state.css';

const READ = html`<span class="state-eye" role="img" aria-label="read by the broken property">◉</span>`;

function fieldView({ name, value, whole, changes, read }: StateField): TemplateResult {
  const classes = classMap({ 'state-field': true, changed: changes.length > 0, read });
  const line = html`${read ? READ : nothing}<b>${name}</b> <span class="state-value">${value}</span>
    ${changes.length > 0 ? html`<span class="state-change">${changes.join('; ')}</span>` : nothing}`;
  return whole
    ? html`<details class=${classes} data-field=${name}><summary>${line}</summary>${whole}</details>`
    : html`<div class=${classes} data-field=${name}>${line}</div>`;
}

function rowView({ id, isChild, acted, state, was, stateRead, signals, fields }: MemberRow): TemplateResult {
  return html`<tr class=${classMap({ acted, child: isChild })} data-actor=${id}>
    <th scope="row">${isChild ? `↳ ${id.slice(id.indexOf('/') + 1)}` : id}</th>
    <td>
      <div class=${classMap({ 'state-field': true, changed: was !== undefined, read: stateRead })} ?hidden=${!state && !stateRead}>
        ${stateRead ? READ : nothing}${state}${was === undefined ? nothing : html`<span class="state-change">was ${was}</span>`}
      </div>
    </td>
    <td>
      <div class="state-fields">
        ${signals.map((signal) => html`<span class="chip cut">signals ${signal}</span>`)}
        ${repeat(fields, ({ name }) => name, fieldView)}
      </div>
    </td>
  </tr>`;
}

/** Scrolls the tab alone: scrollIntoView would move the whole page on a phone. */
function reveal(root: HTMLElement): void {
  const [tab, row] = [root.closest('[role=tabpanel]'), root.querySelector('.acted')];
  if (!tab || !row || root.closest('.compare')) return;
  const [outer, inner] = [tab, row].map((element) => element.getBoundingClientRect());
  tab.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom));
}

const view: PanelView<StateData> = {
  id: 'state',
  mount:
    (root) =>
    ({ rows, inFlight, property }, { width }) => {
      const messages = html`<tr>
      <th scope="row" colspan="2" class="muted">Messages</th>
      <td><div class="state-fields">${inFlight.map((message) => html`<div class="state-field">${message}</div>`)}</div></td>
    </tr>`;
      const table = html`<p class="state-key muted">
        <span class="state-field changed">changed by this step</span>
        ${property ? html`<span class="state-field read">${READ}read by ${property} when it broke</span>` : nothing}
      </p>
      <table class=${classMap({ 'state-table': true, narrow: width < 520 })} aria-label="Each actor, its state and its data">
        ${repeat(rows, ({ id }) => id, rowView)} ${inFlight.length > 0 ? messages : nothing}
      </table>`;
      render(
        rows.length > 0 ? table : html`<p class="muted">This model has several starts. The first step picks one.</p>`,
        root,
      );
      reveal(root);
    },
};

export default view;
