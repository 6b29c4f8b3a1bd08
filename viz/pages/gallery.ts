import './gallery.css';
import { groups } from 'd3';
import { html, nothing, render, type TemplateResult } from 'lit-html';
import type { HostedScenario, Scenario } from '../../sim/viewer.ts';
import type { App, Page } from '../app.ts';
import { host } from '../host.ts';
import { count, hasWords } from '../text.ts';
import type { ModelInfo } from '../worker/models.ts';
import { Session } from '../worker/session.ts';
import { carriedScenarios, FEATURED } from './catalog.ts';

const FEATURED_OF_A_KIND = 3;
const PROGRAMS = 'programs';

function expectationOf({ expect, loop }: Scenario): { text: string; tone: string } {
  if (expect?.refused !== undefined) return { text: '⊘ refused input', tone: '' };
  if (!expect?.violates) return { text: '✓ no violation', tone: 'good' };
  return { text: loop === undefined ? `✕ ${expect.violates}` : `↻ ${expect.violates} (liveness)`, tone: 'bad' };
}

function rank({ scenario: { expect } }: HostedScenario): number {
  if (expect?.refused !== undefined) return 2;
  return expect?.violates ? 0 : 1;
}

const shelfOf = ({ scenario: { model } }: HostedScenario): string => (model.includes('.') ? PROGRAMS : model);

export class GalleryPage implements Page {
  readonly name = 'gallery';
  readonly title = 'Gallery';
  readonly element = Object.assign(document.createElement('div'), { className: 'gallery' });
  readonly #app: App;
  readonly #carried = carriedScenarios();
  #models: readonly ModelInfo[] = [];
  #query = '';
  #place: { top: number; opener?: HTMLElement } = { top: 0 };

  constructor(app: App) {
    this.#app = app;
    const session = new Session();
    session.api.builtIns().then((models) => {
      session.end();
      this.#models = models;
      this.catchUp();
    });
  }

  enter(): void {
    this.catchUp();
    this.#app.locate('#gallery');
    this.#place.opener?.focus({ preventScroll: true });
    scrollTo(0, this.#place.top);
  }

  leave(): void {
    this.#place.top = scrollY;
  }

  catchUp(): void {
    render(this.#template(), this.element);
  }

  #template(): TemplateResult {
    const all = [...host().scenarios, ...this.#carried];
    const found = all.filter(({ file, scenario }) => {
      const { title, description, model } = scenario;
      return hasWords([file, title, description, model, expectationOf(scenario).text].join(' '), this.#query);
    });
    const shipped = found.filter((entry) => entry.shipped).sort((first, second) => rank(first) - rank(second));
    const featured = Object.entries(FEATURED).map(([kind, files]) => {
      const entries = files.flatMap((file) => shipped.filter((entry) => entry.file === file));
      return html`<section><h2>${kind}</h2>${this.#list(entries.slice(0, FEATURED_OF_A_KIND), 'cards')}</section>`;
    });
    const shelves = groups(shipped, shelfOf).sort(([first], [second]) => first.localeCompare(second));
    const search = ({ target }: Event): void => {
      this.#query = (target as HTMLInputElement).value.trim();
      this.catchUp();
    };
    return html`
      <div class="intro">
        <div>
          <h1>Scenarios</h1>
          <p class="muted">Each is one run of a model, replayed step by step. Pick one, or drop your own file here.</p>
        </div>
        <input type="search" aria-label="Search scenarios" placeholder="Search scenarios" @input=${search} />
      </div>
      <p role="status" class="muted">${this.#query ? `${count(found.length, 'scenario')} found.` : nothing}</p>
      ${this.#yours(found.filter((entry) => !entry.shipped))} ${this.#query ? nothing : featured}
      <section ?hidden=${shelves.length === 0}>
        <h2>Every scenario, by model</h2>
        ${shelves.map(([name, entries]) => this.#shelf(name, entries))}
      </section>
    `;
  }

  #yours(entries: readonly HostedScenario[]): TemplateResult | typeof nothing {
    const { models, unreadable } = host();
    const own = models.filter(({ key, shipped }) => !shipped && hasWords(key, this.#query));
    if (entries.length + own.length + unreadable.length === 0) return nothing;
    const problems = html`<details class="unreadable" open>
      <summary>${count(unreadable.length, 'file')} cannot be opened</summary>
      ${unreadable.map(({ problem }) => html`<p class="problem">${problem}</p>`)}
    </details>`;
    return html`<section class="yours">
      <h2>Yours</h2>
      ${own.map(({ key }) => html`<div class="model"><h3>${key}</h3><p></p>${this.#starters(key)}</div>`)}
      ${entries.length > 0 ? this.#list(entries, 'rows') : nothing} ${unreadable.length > 0 ? problems : nothing}
    </section>`;
  }

  #starters(model: string): TemplateResult {
    return html`<div class="starters">
      <button aria-label="Run ${model}" @click=${() => this.#app.run({ model })}>Run</button>
      <button aria-label="Play by hand: ${model}" @click=${() => this.#app.open({ model, steps: [] })}>Play by hand</button>
    </div>`;
  }

  #shelf(name: string, entries: readonly HostedScenario[]): TemplateResult {
    const isModel = name !== PROGRAMS;
    const description = isModel
      ? this.#models.find((model) => model.name === name)?.description
      : 'Published packages, run as they are on a simulated disk.';
    return html`<div class="shelf">
      <div class="model"><h3>${name}</h3><p class="muted">${description}</p>${isModel ? this.#starters(name) : nothing}</div>
      <details ?open=${this.#query !== ''}>
        <summary>${count(entries.length, 'scenario')}</summary>
        ${this.#list(entries, 'rows')}
      </details>
    </div>`;
  }

  #list(entries: readonly HostedScenario[], style: 'cards' | 'rows'): TemplateResult {
    const item = ({ file, scenario, shipped }: HostedScenario): TemplateResult => {
      const { text, tone } = expectationOf(scenario);
      const facts = [
        style === 'cards' && shelfOf({ file, scenario }),
        !shipped && scenario.title && file,
        scenario.steps && count(scenario.steps.length, 'step'),
      ];
      const open = ({ currentTarget }: Event): void => {
        this.#place.opener = currentTarget as HTMLElement;
        this.#app.open(scenario, shipped ? {} : { file });
      };
      return html`<li>
        <button @click=${open}>
          <span class="title">${scenario.title ?? file}</span>
          ${style === 'cards' ? html`<span class="description muted">${scenario.description}</span>` : nothing}
          <span class="facts muted">${facts.filter(Boolean).join(' · ')}</span>
          <span class="chip ${shipped ? tone : ''}">${shipped ? '' : 'expects '}${text}</span>
        </button>
      </li>`;
    };
    return html`<ul class=${style}>${entries.map(item)}</ul>`;
  }
}
