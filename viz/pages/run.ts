import './run.css';
import { proxy } from 'comlink';
import { html, nothing, render, type TemplateResult } from 'lit-html';
import { keyed } from 'lit-html/directives/keyed.js';
import { messageOf } from '../../sim/model/errors.ts';
import type { Params } from '../../sim/model/model.ts';
import type { Progress, Report } from '../../sim/model/report.ts';
import type { Change } from '../../sim/node/viewer/host.ts';
import type { App, Page } from '../app.ts';
import { menu, refuseMalformed } from '../field.ts';
import { host } from '../host.ts';
import type { Job } from '../worker/engine.ts';
import type { ModelInfo, Setup } from '../worker/models.ts';
import { Session } from '../worker/session.ts';
import { progressView, reportView } from './report.ts';
import { JOB_DEFAULTS, JOB_FIELDS, propertyList, row, rows } from './run-form.ts';

const NO_PRESET = '(none)';
const PATIENCE_MILLISECONDS = 5000;

/** A form made from a model's parameters, and the report of checking or simulating it. */
export class RunPage implements Page {
  readonly name = 'run';
  readonly title = 'Run';
  readonly element = Object.assign(document.createElement('div'), { className: 'run' });
  readonly #app: App;
  #session: Session | undefined;
  #builtIns: string[] = [];
  #key = '';
  #model: ModelInfo | undefined;
  #selection: { preset?: string; params: Params; only?: string[] } = { params: {} };
  #setup: Setup | undefined;
  #method: Job['method'] = 'check';
  #options: Params = { ...JOB_DEFAULTS };
  #job: { session: Session; progress?: Progress } | undefined;
  #report: Report | undefined;
  #problem: string | undefined;

  constructor(app: App) {
    this.#app = app;
  }

  enter(): void {
    if (this.#key === '') this.choose('marks');
    this.#draw();
  }

  onHostChange({ model }: Change): void {
    if (model === this.#key) this.choose(model, this.#selection.params);
  }

  async choose(key: string, params: Params = {}): Promise<void> {
    this.#endJob();
    this.#session?.end();
    const session = new Session();
    [this.#session, this.#key, this.#model, this.#setup] = [session, key, undefined, undefined];
    await this.#attempt(async () => {
      this.#builtIns = (await session.engine.builtIns()).map(({ name }) => name);
      this.#model = await session.load(key);
    });
    if (this.#model && this.#session === session) await this.#select({ params });
  }

  /** A report answers the form as it was, so any change clears it. */
  async #attempt(work: () => Promise<void>): Promise<void> {
    [this.#problem, this.#report] = [undefined, undefined];
    await work().catch((error) => {
      this.#problem = messageOf(error);
    });
    this.#draw();
  }

  #select(selection: { preset?: string; params: Params; only?: string[] }): Promise<void> {
    this.#selection = selection;
    return this.#attempt(async () => {
      refuseMalformed(selection.params);
      this.#setup = await this.#session?.engine.setup(selection);
    });
  }

  async #start(): Promise<void> {
    const job: { session: Session; progress?: Progress } = { session: new Session() };
    const method = this.#method;
    const options = Object.fromEntries(Object.keys(JOB_FIELDS[method]).map((name) => [name, this.#options[name]]));
    const listener = proxy((progress: Progress) => {
      job.progress = progress;
      this.#draw();
    });
    this.#job = job;
    await this.#attempt(async () => {
      try {
        this.#draw();
        refuseMalformed({ ...this.#selection.params, ...options });
        await job.session.load(this.#key);
        this.#report = await job.session.engine.run(this.#selection, { method, options } as Job, listener);
      } finally {
        this.#endJob();
      }
    });
  }

  #cancel(): void {
    const job = this.#job;
    job?.session.engine.cancel();
    // A job that has not begun, or a model stuck in a loop, never hears of it.
    setTimeout(
      () => {
        if (this.#job !== job) return;
        this.#endJob();
        this.#problem = 'Cancelled before there was anything to report.';
        this.#draw();
      },
      job?.progress ? PATIENCE_MILLISECONDS : 0,
    );
  }

  #endJob(): void {
    this.#job?.session.end();
    this.#job = undefined;
  }

  #draw(): void {
    const keys = [...new Set([this.#key, ...host().models.map(({ key }) => key), ...this.#builtIns])].sort();
    const submit = (event: Event): void => {
      event.preventDefault();
      if (this.#job) this.#cancel();
      else this.#start();
    };
    const models = menu('Model', keys, this.#key, (key) => this.choose(String(key)));
    render(
      html`<h1>Run a model</h1>
        <form @submit=${submit}>
          <fieldset class="card" ?disabled=${Boolean(this.#job)}>
            ${row('Model', models, this.#model?.description)}
            ${this.#model ? keyed(this.#model, this.#modelFields(this.#model)) : nothing}
          </fieldset>
          <div class="side">${this.#jobFields()} ${this.#outcome()}</div>
        </form>`,
      this.element,
    );
  }

  #modelFields({ presets, fields, defaults }: ModelInfo): TemplateResult {
    const { preset, params } = this.#selection;
    const names = [NO_PRESET, ...presets.map(({ name }) => name)];
    const pick = (name: unknown): unknown =>
      this.#select({ preset: name === NO_PRESET ? undefined : String(name), params: {} });
    const hint = presets.find(({ name }) => name === preset)?.description;
    const set = (name: string, value: unknown): unknown =>
      this.#select({ ...this.#selection, params: { ...this.#selection.params, [name]: value } });
    return html`${presets.length > 0 ? row('Preset', menu('Preset', names, preset ?? NO_PRESET, pick), hint) : nothing}
      ${Object.keys(fields).length > 0 ? html`<h2>Parameters</h2>` : nothing}
      ${rows(fields, { ...defaults, ...this.#setup?.params, ...params }, set)}
      <h2>Properties to judge</h2>
      ${this.#setup ? propertyList(this.#setup, (only) => this.#select({ ...this.#selection, only })) : nothing}`;
  }

  #jobFields(): TemplateResult {
    const method = (name: Job['method'], text: string): TemplateResult => {
      const pick = (): void => {
        this.#method = name;
        this.#draw();
      };
      return html`<label><input type="radio" name="method" .checked=${this.#method === name} @change=${pick} />${text}</label>`;
    };
    const set = (name: string, value: unknown): void => {
      this.#options[name] = value;
    };
    return html`<div class="card">
      <fieldset ?disabled=${Boolean(this.#job)}>
        <div class="checklist" role="radiogroup" aria-label="Method">
          ${method('check', 'Search every state')} ${method('simulate', 'Make random runs')}
        </div>
        ${keyed(this.#method, rows(JOB_FIELDS[this.#method], this.#options, set))}
      </fieldset>
      <button class=${this.#job ? '' : 'primary'} ?disabled=${!this.#model}>
        ${this.#job ? 'Cancel' : { check: 'Check', simulate: 'Simulate' }[this.#method]}
      </button>
    </div>`;
  }

  #outcome(): TemplateResult {
    const report = this.#report && reportView(this.#report, (found) => this.#app.open({ ...found, model: this.#key }));
    const problem = this.#problem && html`<p class="problem">${this.#problem}</p>`;
    const content = this.#job ? progressView(this.#job.progress) : (problem ?? report);
    return html`<section class="outcome ${content ? 'card' : ''}" aria-label="Outcome" aria-live="polite" aria-busy=${Boolean(this.#job)}>
      ${content}
    </section>`;
  }
}
