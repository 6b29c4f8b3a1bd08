import { html, nothing, type TemplateResult } from 'lit-html';
import type { WordedViolation } from '../../sim/viewer.ts';
import { count } from '../text.ts';
import type { Story } from '../worker/story.ts';

type Seek = (frame: number) => void;

const DIFFERS = /\s*<- differs$/;
/** A sentence, with no columns that wrapping would break. */
const PROSE = /^\s*(\S+ )+\S+\.$/;
const UNFOLDED_LINES = 8;

/** The type shrinks until the longest line of a table fits. A row that is marked as differing is coloured instead. */
function detailsView(lines: readonly string[]): TemplateResult {
  const indent = Math.min(...lines.map((line) => line.search(/\S|$/)));
  const rows = lines.map((line) => ({ text: line.slice(indent).replace(DIFFERS, ' ≠'), differs: DIFFERS.test(line) }));
  const longest = rows.reduce((most, { text }) => Math.max(most, PROSE.test(text) ? 0 : text.length), 1);
  const table = html`<pre tabindex="0" role="group" aria-label="Details" style="--columns: ${longest}">${rows.map(
    ({ text, differs }) => html`<span class=${differs ? 'bad' : PROSE.test(text) ? 'prose' : ''}>${text}${'\n'}</span>`,
  )}</pre>`;
  return lines.length > UNFOLDED_LINES
    ? html`<details><summary>${lines.length} lines of detail</summary>${table}</details>`
    : table;
}

function violationView(violation: WordedViolation, seek: Seek | undefined): TemplateResult {
  const { property, description, explanation = '', evidence, pending, when, at, endless } = violation;
  const [summary, ...details] = explanation.split('\n');
  const place = seek && !endless ? html`<button class="link" @click=${() => seek(at)}>${when}</button>` : when;
  return html`<div class="verdict violated">
    <h2><span aria-hidden="true">✕</span> ${property} is violated ${place}</h2>
    ${description ? html`<p class="rule"><span class="muted">The rule:</span> ${description}</p>` : nothing}
    ${summary ? html`<p class="summary">${summary}</p>` : nothing} ${details.length > 0 ? detailsView(details) : nothing}
    ${[evidence, pending].map((text) => (text ? html`<p class="evidence">${text}</p>` : nothing))}
  </div>`;
}

/** Green only if every judged property had its chance to fail, and the scenario expects no other outcome. */
function unviolatedView({ taken, warnings, properties, problem }: Story): TemplateResult {
  const steps = count(taken.length, 'step');
  if (warnings.length > 0) return troubleView(`? Inconclusive after ${steps}`, ...warnings);
  const judged = properties.filter((property) => property.judged).map(({ name }) => name);
  return html`<div class="verdict ${problem || taken.length === 0 ? 'neutral' : 'clean'}">
    <h2>${problem ? nothing : html`<span aria-hidden="true">✓</span>`} No violation in ${steps}</h2>
    <p class="rule">Judged on this run only: ${judged.join(', ')}.</p>
  </div>`;
}

export function troubleView(title: string, ...troubles: string[]): TemplateResult {
  const paragraph = (trouble: string): TemplateResult => {
    const [summary, ...details] = trouble.split('\n');
    return html`<p>${summary}</p>
      ${details.length > 0 ? html`<details><summary>Show the list</summary><p>${details.join('\n')}</p></details>` : nothing}`;
  };
  return html`<div class="verdict trouble"><h2>${title}</h2>${troubles.map(paragraph)}</div>`;
}

/** What went wrong, or that nothing did. One run proves nothing about the others, so it never says "holds". */
export function verdictView(story: Story, seek?: Seek): TemplateResult {
  const { diagram, failure, problem, warnings } = story;
  const [first, ...others] = diagram.violations;
  const also = html`<details class="others">
    <summary>Also violated: ${others.map(({ property }) => property).join(', ')}</summary>
    ${others.map((violation) => violationView(violation, seek))}
  </details>`;
  const notes = [...(first || failure ? warnings : []), ...story.notes];
  return html`
    ${failure ? troubleView('The schedule cannot go on', failure) : nothing}
    ${first ? violationView(first, seek) : failure ? nothing : unviolatedView(story)}
    ${others.length > 0 ? also : nothing}
    ${problem && !failure ? troubleView('Not as the scenario expects', problem) : nothing}
    ${notes.map((note) => html`<p class="note muted">${note}</p>`)}
  `;
}
