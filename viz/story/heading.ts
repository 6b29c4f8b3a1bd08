import { html, nothing, type TemplateResult } from 'lit-html';
import { sameJson } from '../../sim/kernel/json.ts';
import type { Scenario } from '../../sim/model/scenario.ts';
import { clip } from '../../sim/present/diagram/layout.ts';
import { spelled } from '../text.ts';
import type { ModelInfo } from '../worker/models.ts';

const CHIP_LENGTH = 32;

/** The title, and the model with the parameters that are not its defaults. */
export function heading(
  { title, description, params = {} }: Scenario,
  model: ModelInfo,
  run: () => void,
): TemplateResult {
  const changed = Object.entries(params).filter(([name, value]) => !sameJson(value, model.defaults[name]));
  const chip = ([name, value]: [string, unknown]): TemplateResult | typeof nothing => {
    const parts = [value].flat();
    // A parameter with a structure of its own shows in the panels and on the Run page.
    if (parts.length === 0 || parts.some((part) => typeof part === 'object')) return nothing;
    const text = `${name}: ${parts.map(spelled).join(', ')}`;
    return html`<span class="chip" title=${text}>${clip(text, CHIP_LENGTH)}</span>`;
  };
  return html`<h1 tabindex="-1">${title ?? `A run of ${model.name}`}</h1>
    <p class="setup">
      <button class="chip accent" title="Check or simulate with these parameters" @click=${run}>${model.name} ›</button>
      ${changed.map(chip)}
    </p>
    ${description ? html`<p class="description muted">${description}</p>` : nothing}`;
}
