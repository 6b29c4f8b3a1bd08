import './gallery.css';
import { groups } from 'd3';
import { html, nothing, render, type TemplateResult } from 'lit-html';
import type { Scenario } from '../../sim/model/scenario.ts';
import type { App, Page } from '../app.ts';
import { host } from '../host.ts';
import { count } from '../text.ts';
import type { ModelInfo } from '../worker/models.ts';
import { Session } from '../worker/session.ts';
import { type Entry, FEATURED, shippedScenarios } from './catalog.ts';

const FOLDED_LENGTH = 6;

function verdictOf({ expect }: Scenario): { text: string; tone: string } {
  if (expect?.refused !== undefined) return { text: '⊘ refused', tone: '' };
  return expect?.violates ? { text: `✕ ${expect.violates}`, tone: 'bad' } : { text: '✓ no violation', tone: 'good' };
}

function matches({ file, scenario }: Entry, query: string): boolean {
  const { title, description, model } = scenario;
  const text = [file, title, description, model, verdictOf(scenario).text].join(' ').toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

function rank({ file, scenario: { expect } }: Entry): number {
  if (FEATURED.includes(file)) return -1;
  if (expect?.refused !== undefined) return 2;
  return expect?.violates ? 0 : 1;
}

export class GalleryPage implements Page {
  readonly name = 'gallery';
  readonly title = 'Gallery';
  readonly element = Object.assign(document.createElement('div'), { className: 'gallery' });
  readonly #app: App;
  readonly #shipped = shippedScenarios().sort((first, second) => rank(first) - rank(second));
  readonly #featured = FEATURED.flatMap((file) => this.#shipped.filter((entry) => entry.file === file));
  readonly #unfolded = new Set<string>();
  #models: readonly ModelInfo[] = [];
  #query = '';

  constructor(app: App) {
    this.#app = app;
    const session = new Session();
    session.engine.builtIns().then((models) => {
      session.end();
      this.#models = models;
      this.enter();
    });
  }

  enter(): void {
    render(this.#template(), this.element);
  }

  onHostChange(): void {
    this.enter();
  }

  #template(): TemplateResult {
    const found = (entries: readonly Entry[]): Entry[] => entries.filter((entry) => matches(entry, this.#query));
    const [own, shipped] = [found(host().scenarios), found(this.#shipped)];
    const order = [...this.#featured, ...this.#shipped].map(({ scenario }) => scenario.model);
    const byModel = groups(shipped, ({ scenario }) => scenario.model).sort(
      ([first], [second]) => order.indexOf(first) - order.indexOf(second),
    );
    const search = ({ target }: Event): void => {
      this.#query = (target as HTMLInputElement).value.trim();
      this.enter();
    };
    return html`
      <div class="intro">
        <div>
          <h1>Scenarios</h1>
          <p class="muted">Each is one run of a model, replayed step by step. Pick one, or drop your own file here.</p>
        </div>
        <input type="search" aria-label="Search scenarios" placeholder="Search scenarios" @input=${search} />
      </div>
      <p role="status" class="muted">${this.#query ? `${count(own.length + shipped.length, 'scenario')} found.` : nothing}</p>
      ${own.length > 0 ? html`<section><h2>Yours</h2>${this.#list(own, 'rows', true)}</section>` : nothing}
      ${this.#query ? nothing : html`<section><h2>Start here</h2>${this.#list(this.#featured, 'cards')}</section>`}
      ${byModel.map(([model, entries]) => this.#section(model, entries))}
    `;
  }

  #section(model: string, entries: readonly Entry[]): TemplateResult {
    const foldable = !this.#query && entries.length > FOLDED_LENGTH + 2;
    const unfolded = this.#unfolded.has(model);
    const toggle = (): void => {
      if (!this.#unfolded.delete(model)) this.#unfolded.add(model);
      this.enter();
    };
    const fold = html`<button class="quiet fold" aria-expanded=${unfolded} @click=${toggle}>
      ${unfolded ? 'Show fewer' : `Show all ${entries.length}`}
    </button>`;
    return html`<section>
      <div class="model">
        <h2>${model}</h2>
        <p class="muted">${this.#models.find(({ name }) => name === model)?.description}</p>
        <button aria-label="Run ${model}" @click=${() => this.#app.run(model)}>Run</button>
      </div>
      ${this.#list(foldable && !unfolded ? entries.slice(0, FOLDED_LENGTH) : entries, 'rows')} ${foldable ? fold : nothing}
    </section>`;
  }

  #list(entries: readonly Entry[], style: 'cards' | 'rows', own = false): TemplateResult {
    const item = ({ file, scenario }: Entry): TemplateResult => {
      const { text, tone } = verdictOf(scenario);
      const facts = [
        style === 'cards' && scenario.model,
        own && scenario.title && file,
        scenario.steps && count(scenario.steps.length, 'step'),
      ];
      return html`<li>
        <button @click=${() => this.#app.open(scenario, own ? { file } : {})}>
          <span class="title">${scenario.title ?? file}</span>
          ${style === 'cards' ? html`<span class="description muted">${scenario.description}</span>` : nothing}
          <span class="facts muted">${facts.filter(Boolean).join(' · ')}</span>
          <span class="chip ${own ? '' : tone}">${own ? 'expects ' : ''}${text}</span>
        </button>
      </li>`;
    };
    return html`<ul class=${style}>${entries.map(item)}</ul>`;
  }
}
