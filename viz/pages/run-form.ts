import { html, nothing, type TemplateResult } from 'lit-html';
import { live } from 'lit-html/directives/live.js';
import type { Shape } from '../../sim/model/input.ts';
import { STRATEGIES } from '../../sim/random/strategies.ts';
import { field } from '../field.ts';
import type { Setup } from '../worker/models.ts';

type Fields = Readonly<Record<string, Shape>>;

const shrink: Shape = { type: 'boolean', description: 'Shorten a counterexample.' };

export const JOB_FIELDS = {
  check: {
    maxStates: { type: 'integer', minimum: 1, description: 'Past this, the verdict is inconclusive.' },
    probe: { type: 'boolean', description: 'Try a few random runs first.' },
    shrink,
  },
  simulate: {
    runs: { type: 'integer', minimum: 1 },
    seed: { type: 'integer', minimum: 0 },
    strategy: { enum: [...STRATEGIES] },
    keepGoing: { type: 'boolean', description: 'Count every failing run.' },
    shrink,
  },
} satisfies Record<string, Fields>;

export const JOB_DEFAULTS = {
  maxStates: 5_000_000,
  probe: true,
  shrink: true,
  runs: 1000,
  seed: 1,
  strategy: 'swarm',
  keepGoing: false,
};

export function row(name: string, control: TemplateResult, hint?: string): TemplateResult {
  return html`<div class="row">
    <span class="name">${name}</span>
    <div>${control}${hint ? html`<p class="muted">${hint}</p>` : nothing}</div>
  </div>`;
}

export function rows(
  fields: Fields,
  values: Readonly<Record<string, unknown>>,
  change: (name: string, value: unknown) => void,
): TemplateResult[] {
  return Object.entries(fields).map(([name, schema]) => {
    const control = field(name, schema, values[name], (value) => change(name, value));
    return row(name, control, schema.description);
  });
}

export function propertyList({ properties }: Setup, change: (only: string[]) => void): TemplateResult[] {
  const toggle = (toggled: string): void =>
    change(properties.filter(({ name, judged }) => judged !== (name === toggled)).map(({ name }) => name));
  return properties.map(
    ({ name, kind, description, judged }) => html`<label class="property">
      <input type="checkbox" .checked=${live(judged)} @change=${() => toggle(name)} />
      <span>${name} <span class="muted">(${kind})${description ? ` ${description}` : ''}</span></span>
    </label>`,
  );
}
