import { html, nothing, type TemplateResult } from 'lit-html';
import type { Violation } from '../../sim/kernel/trace.ts';
import { count } from '../text.ts';
import type { Story } from '../worker/story.ts';

type Seek = (frame: number) => void;

function when({ property, at }: Violation, { liveness }: Story, seek: Seek | undefined): TemplateResult | string {
  if (liveness.includes(property)) return 'by this endless run';
  const text = at === 0 ? 'from the start' : `at step ${at}`;
  return seek ? html`<button class="link" @click=${() => seek(at)}>${text}</button>` : text;
}

function violationView(violation: Violation, story: Story, seek: Seek | undefined): TemplateResult {
  const { property, description, explanation = '' } = violation;
  const [summary, ...details] = explanation.split('\n');
  return html`<div class="verdict violated">
    <h2><span aria-hidden="true">✕</span> ${property} is violated ${when(violation, story, seek)}</h2>
    ${description ? html`<p class="rule"><span class="muted">The rule:</span> ${description}</p>` : nothing}
    ${summary ? html`<p class="summary">${summary}</p>` : nothing}
    ${details.length > 0 ? html`<pre tabindex="0" role="group" aria-label="Details">${details.join('\n')}</pre>` : nothing}
  </div>`;
}

function cleanView({ diagram, invariants }: Story): TemplateResult {
  return html`<div class="verdict clean">
    <h2><span aria-hidden="true">✓</span> No violation in ${count(diagram.nodes.length - 1, 'step')}</h2>
    <details>
      <summary>${count(invariants.length, 'invariant')} judged, on this run only</summary>
      ${invariants.join(', ')}
    </details>
  </div>`;
}

function troubleView(title: string, trouble: string): TemplateResult {
  const [summary, ...details] = trouble.split('\n');
  return html`<div class="verdict trouble">
    <h2>${title}</h2>
    <p>${summary}</p>
    ${details.length > 0 ? html`<details><summary>Show the list</summary><p>${details.join('\n')}</p></details>` : nothing}
  </div>`;
}

/** What went wrong, or that nothing did. One run proves nothing about the others, so it never says "holds". */
export function verdictView(story: Story, seek?: Seek): TemplateResult {
  const { diagram, scenario, failure, problem } = story;
  const expected = ({ property }: Violation): number => Number(property === scenario.expect?.violates);
  const [first, ...others] = diagram.violations.toSorted((a, b) => expected(b) - expected(a));
  const also = html`<details class="others">
    <summary>Also violated: ${others.map(({ property }) => property).join(', ')}</summary>
    ${others.map((violation) => violationView(violation, story, seek))}
  </details>`;
  return html`
    ${failure ? troubleView('The schedule cannot go on', failure) : nothing}
    ${first ? violationView(first, story, seek) : nothing}
    ${first || failure ? nothing : cleanView(story)}
    ${others.length > 0 ? also : nothing}
    ${problem && !failure ? troubleView('Not as the scenario expects', problem) : nothing}
  `;
}
