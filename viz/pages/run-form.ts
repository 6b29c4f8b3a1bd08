import { html, nothing, type TemplateResult } from 'lit-html';
import { keyed } from 'lit-html/directives/keyed.js';
import { z } from 'zod';
import type { ParamShape } from '../../sim/viewer.ts';
import { type CheckRequest, METHODS } from '../check-request.ts';
import { field, menu, propertyBox } from '../field.ts';
import { spelled } from '../text.ts';
import type { ModelInfo, Setup } from '../worker/models.ts';

type Fields = Readonly<Record<string, ParamShape>>;
type Values = Readonly<Record<string, unknown>>;
type Amend = (changes: Partial<CheckRequest>) => void;

const NO_PRESET = '(none)';

export function row(name: string, control: TemplateResult, hint?: string): TemplateResult {
  return html`<div class="row">
    <span class="name">${name}</span>
    <div>${control}${hint ? html`<p class="muted">${hint}</p>` : nothing}</div>
  </div>`;
}

function rows(fields: Fields, values: Values, change: (name: string, value: unknown) => void): TemplateResult[] {
  return Object.entries(fields).map(([name, schema]) => {
    const control = field(name, schema, values[name], (value) => change(name, value));
    return row(name, control, schema.description);
  });
}

/** What was set, and what the model no longer has. It stays in sight until the user lets it go. */
function strays<TValue>(
  set: Readonly<Record<string, TValue>>,
  complaintOf: (name: string, value: TValue) => string | false,
  change: (rest: Record<string, TValue>) => void,
): TemplateResult[] {
  return Object.entries(set).flatMap(([name, value]) => {
    const complaint = complaintOf(name, value);
    const { [name]: _, ...rest } = set;
    const remove = html`<button type="button" aria-label="Remove ${name}" @click=${() => change(rest)}>Remove</button>`;
    return complaint ? html`<p class="stray"><span class="warn">${complaint}</span>${remove}</p>` : [];
  });
}

export function modelFields(
  { presets, fields, defaults }: ModelInfo,
  setup: Setup | undefined,
  { preset, params, ticks }: CheckRequest,
  amend: Amend,
): TemplateResult {
  const names = [...new Set([NO_PRESET, ...presets.map(({ name }) => name), preset ?? NO_PRESET])];
  const pick = (name: unknown): void =>
    amend({ preset: name === NO_PRESET ? undefined : String(name), params: {}, ticks: {} });
  const hint = presets.find(({ name }) => name === preset)?.description;
  const properties = setup?.properties ?? [];
  const unknownParameter = (name: string, value: unknown): string | false =>
    !Object.hasOwn(fields, name) && `${name} is set to ${spelled(value)}, but the model has no such parameter.`;
  const unknownProperty = (name: string, ticked: boolean): string | false =>
    ticked &&
    setup !== undefined &&
    !properties.some((property) => property.name === name) &&
    `${name} is ticked, but is not judged: the model has no such property with these parameters.`;
  return html`${names.length > 1 ? row('Preset', menu('Preset', names, preset ?? NO_PRESET, pick), hint) : nothing}
    ${Object.keys(fields).length > 0 ? html`<h2>Parameters</h2>` : nothing}
    ${strays(params, unknownParameter, (rest) => amend({ params: rest }))}
    ${rows(fields, { ...defaults, ...setup?.scenario.params, ...params }, (name, value) => amend({ params: { ...params, [name]: value } }))}
    <h2>Properties to judge</h2>
    ${strays(ticks, unknownProperty, (rest) => amend({ ticks: rest }))}
    ${properties.map((property) => propertyBox(property, (ticked) => amend({ ticks: { ...ticks, [property.name]: ticked } })))}`;
}

export function methodFields({ method, options }: CheckRequest, amend: Amend): TemplateResult {
  const choice = (name: CheckRequest['method'], text: string): TemplateResult =>
    html`<label><input type="radio" name="method" .checked=${method === name} @change=${() => amend({ method: name })} />${text}</label>`;
  const fields = z.toJSONSchema(METHODS[method], { io: 'input' }).properties as Fields;
  const values = { ...METHODS[method].parse({}), ...options };
  return html`<div class="checklist" role="radiogroup" aria-label="Method">
      ${choice('check', 'Search every state')} ${choice('simulate', 'Make random runs')}
    </div>
    ${keyed(
      method,
      rows(fields, values, (name, value) => amend({ options: { ...options, [name]: value } })),
    )}`;
}
