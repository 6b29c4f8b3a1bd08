import { html, nothing, type TemplateResult } from 'lit-html';
import type { Scenario } from '../../sim/viewer.ts';
import { clip, sameJson } from '../../sim/viewer.ts';
import { propertyBox } from '../field.ts';
import { spelled } from '../text.ts';
import type { ModelInfo } from '../worker/models.ts';
import type { Story } from '../worker/story.ts';

const CHIP_LENGTH = 32;
const UNFOLDED_CHIPS = 5;

/** The title, and the model with the parameters that are not its defaults. */
export function heading({ title, params = {} }: Scenario, model: ModelInfo, run: () => void): TemplateResult {
  const chips = Object.entries(params).flatMap(([name, value]) => {
    const parts = [value].flat();
    // A parameter with a structure of its own shows in the panels and on the Run page.
    if (sameJson(value, model.defaults[name]) || parts.some((part) => typeof part === 'object')) return [];
    const text = `${name}: ${parts.map(spelled).join(', ') || 'none'}`;
    return html`<span class="chip" title=${text}>${clip(text, CHIP_LENGTH)}</span>`;
  });
  const folded = html`<details><summary>${chips.length} parameters</summary>${chips}</details>`;
  const hint = `Check or simulate ${model.key} with these parameters and properties`;
  return html`<h1 tabindex="-1">${title ?? `A run of ${model.name}`}</h1>
    <div class="setup">
      <button class="chip accent" title=${hint} @click=${run}>${model.name} ›</button>
      ${chips.length > UNFOLDED_CHIPS ? folded : chips}
    </div>`;
}

/** A replay always judges the default invariants, so only the opt-in properties can be ticked. */
export function propertyChooser({ properties }: Story, tick: (name: string, ticked: boolean) => void): TemplateResult {
  const judged = properties.filter((property) => property.judged).length;
  return html`<details class="judged">
    <summary>Properties: ${judged} of ${properties.length} judged</summary>
    ${properties.map((it) => propertyBox(it, it.optIn ? (ticked) => tick(it.name, ticked) : undefined))}
  </details>`;
}

export function descriptionView({ description }: Scenario, isShrunk: boolean): TemplateResult | typeof nothing {
  if (!description) return nothing;
  return html`<p class="description muted">${isShrunk ? html`<b>Before shrinking:</b> ` : nothing}${description}</p>`;
}
