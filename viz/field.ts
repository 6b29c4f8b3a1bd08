import { html, nothing, type TemplateResult } from 'lit-html';
import { live } from 'lit-html/directives/live.js';
import type { ParamShape } from '../sim/viewer.ts';
import { messageOf, parseJson, sameJson } from '../sim/viewer.ts';
import type { PropertyInfo } from './check-request.ts';
import { spelled } from './text.ts';

/** What was typed into a field but is not a value yet. */
export class Malformed {
  readonly text: string;
  readonly problem: string;

  constructor(text: string, problem: string) {
    this.text = text;
    this.problem = problem;
  }
}

type Change = (value: unknown) => void;

const inputOf = ({ target }: Event): HTMLInputElement => target as HTMLInputElement;

function checklist(name: string, options: readonly unknown[], value: unknown, change: Change): TemplateResult {
  const chosen = Array.isArray(value) ? value : [];
  const toggle = (option: unknown): void => change(options.filter((it) => chosen.includes(it) !== (it === option)));
  return html`<div class="checklist" role="group" aria-label=${name}>
    ${options.map(
      (option) => html`<label>
        <input type="checkbox" .checked=${live(chosen.includes(option))} @change=${() => toggle(option)} />${spelled(option)}
      </label>`,
    )}
  </div>`;
}

function typedJson(name: string, value: unknown, change: Change): TemplateResult {
  const text = value instanceof Malformed ? value.text : (JSON.stringify(value) ?? '');
  const read = (typed: string): unknown => {
    try {
      return typed.trim() === '' ? undefined : parseJson(typed, name);
    } catch (error) {
      return new Malformed(typed, messageOf(error));
    }
  };
  return html`<textarea
    class="mono"
    aria-label=${name}
    spellcheck="false"
    rows=${Math.min(6, Math.ceil((text.length + 1) / 44))}
    .value=${text}
    @change=${(event: Event) => change(read(inputOf(event).value))}
  ></textarea>`;
}

export function menu(name: string, options: readonly unknown[], value: unknown, change: Change): TemplateResult {
  return html`<select aria-label=${name} @change=${({ target }: Event) => change(options[(target as HTMLSelectElement).selectedIndex])}>
    ${options.map((option) => html`<option .selected=${live(sameJson(option, value))}>${spelled(option)}</option>`)}
  </select>`;
}

/** The control that suits a parameter's schema. What has no control of its own is typed as JSON. */
export function field(name: string, schema: ParamShape, value: unknown, change: Change): TemplateResult {
  const items = schema.items as ParamShape | undefined;
  const isOptional = schema.default === undefined;
  if (schema.enum) return menu(name, isOptional ? [undefined, ...schema.enum] : schema.enum, value, change);
  if (schema.type === 'array' && items?.enum) return checklist(name, items.enum, value, change);
  if (schema.type === 'boolean') {
    const toggle = (event: Event): void => change(inputOf(event).checked);
    return html`<input type="checkbox" aria-label=${name} .checked=${live(value === true)} @change=${toggle} />`;
  }
  if (schema.type === 'string') {
    const type = (event: Event): void => change(inputOf(event).value);
    return html`<input type="text" aria-label=${name} .value=${spelled(value)} @change=${type} />`;
  }
  if (schema.type !== 'integer' && schema.type !== 'number') return typedJson(name, value, change);
  const read = ({ value: typed, valueAsNumber, validity }: HTMLInputElement): unknown =>
    typed !== ''
      ? valueAsNumber
      : isOptional && !validity.badInput
        ? undefined
        : new Malformed('', `${name}: Expected a number.`);
  return html`<input
    type="number"
    aria-label=${name}
    min=${schema.minimum ?? nothing}
    max=${schema.maximum ?? nothing}
    step=${schema.type === 'integer' ? 1 : 'any'}
    .value=${value instanceof Malformed ? value.text : spelled(value)}
    @change=${(event: Event) => change(read(inputOf(event)))}
  />`;
}

/** Without `change`, it cannot be unticked. */
export function propertyBox(
  { name, kind, description, judged }: PropertyInfo,
  change?: (ticked: boolean) => void,
): TemplateResult {
  return html`<label class="property">
    <input type="checkbox" .checked=${live(judged)} ?disabled=${!change} @change=${(event: Event) => change?.(inputOf(event).checked)} />
    <span>${name} <span class="muted">(${kind})${description ? ` ${description}` : ''}</span></span>
  </label>`;
}

/** The second click of a double click lands on what the first has put under the pointer, and was not meant for it. */
export const isRepeatClick = ({ detail }: MouseEvent): boolean => detail > 1;

/** Throws what is wrong with the first field that holds no value. */
export function refuseMalformed(values: Readonly<Record<string, unknown>>): void {
  for (const value of Object.values(values)) if (value instanceof Malformed) throw new Error(value.problem);
}
