import { html, nothing, render, type TemplateResult } from 'lit-html';
import { keyed } from 'lit-html/directives/keyed.js';
import type { ParamShape } from '../../sim/viewer.ts';
import { messageOf, sameJson } from '../../sim/viewer.ts';
import { field, menu, refuseMalformed } from '../field.ts';
import { spelled } from '../text.ts';
import type { ModelInfo } from '../worker/models.ts';
import { latestOnly, type Session } from '../worker/session.ts';
import type { Story } from '../worker/story.ts';
import { variantOf } from './derived.ts';
import { PanelStack, type TabContent } from './panels.ts';
import { verdictView } from './verdict.ts';

const MARKED = '[aria-current], mark, .changed, .text-wrong';

/** What the reader has chosen to compare. It outlives the tab. */
export interface ComparedValue {
  name?: string;
  value?: unknown;
}

/** The default if the scenario departs from it, or else the nearest other value. */
function otherValue(schema: ParamShape, value: unknown, byDefault: unknown): unknown {
  if (!sameJson(value, byDefault)) return byDefault;
  if (typeof value === 'boolean') return !value;
  if (typeof value === 'number' && !schema.enum)
    return value + 1 > (schema.maximum ?? Infinity) ? value - 1 : value + 1;
  if (Array.isArray(value)) {
    const absent = (schema.items as ParamShape | undefined)?.enum?.find((option) => !value.includes(option));
    return absent === undefined ? (value.length > 1 ? value.slice(0, -1) : value) : [...value, absent];
  }
  return schema.enum?.find((option) => option !== value) ?? value;
}

/** A rule that the scenario departs from is the likeliest cause of its outcome. Flaws tend to be listed last. */
function likeliest({ fields, defaults }: ModelInfo, params: Record<string, unknown>): string {
  const names = Object.keys(fields);
  const rules = names.filter((name) => {
    const { enum: options, type, items } = fields[name];
    return options || type === 'boolean' || (items as ParamShape | undefined)?.enum;
  });
  return rules.findLast((name) => !sameJson(params[name], defaults[name])) ?? rules[0] ?? names[0];
}

/** The same schedule under another value of one parameter, beside the first. */
export class CompareTab implements TabContent {
  readonly element = Object.assign(document.createElement('div'), { className: 'compare' });
  readonly #session: Session;
  readonly #model: ModelInfo;
  readonly #story: Story;
  readonly #adopt: (variant: Story) => void;
  readonly #choice: ComparedValue;
  readonly #panels: PanelStack;
  readonly #replay = latestOnly<void>(() => this.#replayVariant());
  #name = '';
  #value: unknown;
  #variant: { story: Story; panels: PanelStack } | { problem: string } | undefined;
  #frame = 0;

  constructor(
    session: Session,
    model: ModelInfo,
    story: Story,
    choice: ComparedValue,
    adopt: (variant: Story) => void,
  ) {
    [this.#session, this.#model, this.#story, this.#choice, this.#adopt] = [session, model, story, choice, adopt];
    this.#panels = new PanelStack(session, 'main', story.tabs[0]?.panels ?? []);
    const { name = likeliest(model, this.#params) } = choice;
    this.#name = name;
    if (choice.name === undefined || sameJson(choice.value, this.#params[name])) this.#choose(name);
    else this.#set(choice.value);
  }

  async draw(frame: number, duration: number): Promise<void> {
    this.#frame = frame;
    const variant = this.#replayed;
    const reached = variant && Math.min(frame, variant.story.diagram.nodes.length - 1);
    this.#render();
    await Promise.all([this.#panels.draw(frame, duration), variant?.panels.draw(reached ?? 0, duration)]);
  }

  dispose(): void {
    this.#panels.dispose();
    this.#replayed?.panels.dispose();
  }

  get #params(): Record<string, unknown> {
    return this.#story.scenario.params ?? {};
  }

  get #isSame(): boolean {
    return sameJson(this.#value, this.#params[this.#name]);
  }

  get #replayed(): { story: Story; panels: PanelStack } | undefined {
    return this.#variant && 'story' in this.#variant ? this.#variant : undefined;
  }

  #choose(name: string): void {
    this.#name = name;
    this.#set(otherValue(this.#model.fields[name], this.#params[name], this.#model.defaults[name]));
  }

  #set(value: unknown): void {
    this.#value = value;
    Object.assign(this.#choice, { name: this.#name, value });
    this.#replayed?.panels.dispose();
    this.#variant = undefined;
    this.#render();
    if (!this.#isSame) this.#replay();
  }

  async #replayVariant(): Promise<void> {
    const [name, value] = [this.#name, this.#value];
    const outcome = await Promise.resolve()
      .then(() => refuseMalformed({ value }))
      .then(() => this.#session.api.replay('variant', variantOf(this.#story, name, value), true))
      .catch(messageOf);
    if (name !== this.#name || value !== this.#value) return;
    this.#variant =
      typeof outcome === 'string'
        ? { problem: outcome }
        : { story: outcome, panels: new PanelStack(this.#session, 'variant', outcome.tabs[0]?.panels ?? []) };
    await this.draw(this.#frame, 0);
    this.#reveal();
  }

  /** The two verdicts take much of the room, so what the panels mark may lie below it. */
  #reveal(): void {
    const [box, marked] = [this.element.parentElement, this.element.querySelector(`.state :is(${MARKED})`)];
    if (!box || !marked) return;
    box.scrollTop += Math.max(0, marked.getBoundingClientRect().bottom + 8 - box.getBoundingClientRect().bottom);
  }

  #outcome(): TemplateResult {
    if (this.#isSame) return html`<p class="muted">Choose another value of ${this.#name}.</p>`;
    if (!this.#variant) return html`<p class="muted">Replaying…</p>`;
    if ('problem' in this.#variant) return html`<p class="problem">${this.#variant.problem}</p>`;
    const { story } = this.#variant;
    const blocked = story.taken.length + 1;
    const sentence = this.#story.diagram.nodes[blocked]?.sentence;
    if (!sentence || !story.isBlocked) return verdictView(story);
    // The replay suspects a typing mistake, but this step is known to be right.
    const cause = `Step ${blocked}, “${sentence}”, is not enabled with ${this.#name} = ${spelled(this.#value)}.`;
    return verdictView({ ...story, failure: `${cause} Open the run, and Explore lists what is.` });
  }

  #render(): void {
    const { fields } = this.#model;
    const name = this.#name;
    const variant = this.#replayed;
    const open = variant && html`<button @click=${() => this.#adopt(variant.story)}>Open</button>`;
    const last = variant?.story.taken.length ?? this.#frame;
    const ended = html`<p class="chip warn">Shown at step ${last}, where this run ends</p>`;
    render(
      html`<div class="choice first">
          ${menu('Parameter', Object.keys(fields), name, (chosen) => this.#choose(String(chosen)))}
          <span>is <b>${spelled(this.#params[name]).slice(0, 80)}</b> in this scenario</span>
        </div>
        <div class="outcome first">${verdictView(this.#story)}</div>
        <div class="state first">${this.#panels.element}</div>
        <div class="choice second">
          <span>Same steps with</span>
          ${keyed(
            name,
            field(`Other ${name}`, fields[name], this.#value, (value) => this.#set(value)),
          )}
          ${open ?? nothing}
        </div>
        <div class="outcome second" aria-live="polite">${this.#outcome()}${last < this.#frame ? ended : nothing}</div>
        <div class="state second">${variant?.panels.element}</div>`,
      this.element,
    );
  }
}
