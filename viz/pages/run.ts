import './run.css';
import { html, nothing, render, type TemplateResult } from 'lit-html';
import { keyed } from 'lit-html/directives/keyed.js';
import { messageOf, sameJson } from '../../sim/viewer.ts';
import type { App, Page } from '../app.ts';
import { Malformed, menu, refuseMalformed } from '../field.ts';
import { host, isConnected } from '../host.ts';
import { type Inquiry, inquiryOf, toRunFragment } from '../inquiry.ts';
import { complain } from '../notice.ts';
import type { ModelInfo, Setup } from '../worker/models.ts';
import { Session } from '../worker/session.ts';
import { Job } from './job.ts';
import { answerView, progressView } from './report.ts';
import { methodFields, modelFields, row } from './run-form.ts';

/** A form that edits an inquiry, and the answer to just that inquiry. */
export class RunPage implements Page {
  readonly name = 'run';
  readonly title = 'Run';
  readonly element = Object.assign(document.createElement('div'), { className: 'run' });
  readonly #app: App;
  #inquiry = inquiryOf({ model: host().models.find(({ shipped }) => !shipped)?.key ?? 'marks' });
  #session: Session | undefined;
  #builtIns: string[] = [];
  #model: ModelInfo | undefined;
  /** Of the latest inquiry that the model accepted. */
  #setup: Setup | undefined;
  #problem: string | undefined;
  #job: Job | undefined;

  constructor(app: App) {
    this.#app = app;
  }

  /** With `keepMethod`, the method and its bounds stay as the user has set them. */
  ask(asked: Inquiry, keepMethod = false): void {
    const { method, options } = keepMethod ? this.#inquiry : asked;
    const inquiry = { ...asked, method, options };
    if (sameJson(inquiry, this.#inquiry)) return;
    const isOtherModel = inquiry.model !== this.#inquiry.model;
    this.#inquiry = inquiry;
    this.#job?.end({ text: '' });
    this.#job = undefined;
    if (isOtherModel || !this.#session) this.#load();
    else this.#settle();
  }

  enter(): void {
    scrollTo(0, 0);
  }

  catchUp(): void {
    if (this.#job?.session.isOutdated) this.#job.end({ text: '' });
    const failedToLoad = !this.#model && this.#problem !== undefined;
    if (!this.#session || (isConnected() && (this.#session.isOutdated || failedToLoad))) this.#load();
    this.#draw();
  }

  async #load(): Promise<void> {
    this.#session?.end();
    const session = new Session();
    [this.#session, this.#model, this.#setup, this.#problem] = [session, undefined, undefined, undefined];
    this.#draw();
    try {
      this.#builtIns = (await session.engine.builtIns()).map(({ name }) => name);
      this.#model = await session.load(this.#inquiry.model);
      if (this.#model.key !== this.#inquiry.model) this.#inquiry = { ...this.#inquiry, model: this.#model.key };
      await this.#settle();
    } catch (error) {
      if (this.#session === session) this.#problem = messageOf(error);
      this.#draw();
    }
  }

  async #settle(): Promise<void> {
    const inquiry = this.#inquiry;
    if (!this.#model) return;
    this.#draw();
    const setup = await this.#setupOf(inquiry).catch(messageOf);
    if (inquiry !== this.#inquiry) return;
    if (typeof setup === 'string') this.#problem = setup;
    else [this.#setup, this.#problem] = [setup, undefined];
    this.#draw();
  }

  async #setupOf(inquiry: Inquiry): Promise<Setup> {
    refuseMalformed(inquiry.params);
    return (this.#session as Session).engine.setup(inquiry);
  }

  get #running(): Job | undefined {
    return this.#job?.answer ? undefined : this.#job;
  }

  #submit(event: SubmitEvent): void {
    event.preventDefault();
    // The fields are about to be disabled, and one of them may have the focus.
    event.submitter?.focus();
    if (this.#running) this.#running.cancel();
    else this.#job = new Job(this.#inquiry, () => this.#draw());
    this.#draw();
  }

  #draw(): void {
    const inquiry = this.#inquiry;
    const amend = (changes: Partial<Inquiry>): void => this.ask({ ...this.#inquiry, ...changes });
    const own = host().models.flatMap(({ key, shipped }) => (shipped ? [] : key));
    const keys = [...new Set([...own, ...this.#builtIns.toSorted(), inquiry.model])];
    const models = menu('Model', keys, inquiry.model, (key) => this.ask(inquiryOf({ model: String(key) }), true));
    const play = (): unknown => this.#setupOf(this.#inquiry).then(({ scenario }) => this.#app.open(scenario), complain);
    const [model, running] = [this.#model, this.#running !== undefined];
    render(
      html`<h1>Run a model</h1>
        <form novalidate @submit=${(event: SubmitEvent) => this.#submit(event)}>
          <fieldset class="card" ?disabled=${running}>
            ${row('Model', models, model?.description)}
            ${model ? keyed(model, modelFields(model, this.#setup, inquiry, amend)) : nothing}
          </fieldset>
          <div class="side">
            <div class="card">
              <fieldset ?disabled=${running}>${methodFields(inquiry, amend)}</fieldset>
              <div class="starters">
                <button class=${running ? '' : 'primary'} ?disabled=${!model && !running}>
                  ${running ? 'Cancel' : { check: 'Check', simulate: 'Simulate' }[inquiry.method]}
                </button>
                <button type="button" ?disabled=${!model} @click=${play}>Play by hand</button>
              </div>
            </div>
            ${this.#outcome()}
          </div>
        </form>`,
      this.element,
    );
    const isWhole = !Object.values({ ...inquiry.params, ...inquiry.options }).some((it) => it instanceof Malformed);
    const fragment = toRunFragment(inquiry);
    if (this.element.isConnected && isWhole && location.hash !== fragment) this.#app.locate(fragment);
  }

  #outcome(): TemplateResult {
    const job = this.#job;
    const isCurrent = job?.inquiry === this.#inquiry && !job.session.isOutdated && job.answer?.text;
    const answer = isCurrent ? job.answer : this.#problem ? { text: this.#problem } : undefined;
    const outdated = job && html`<p class="muted">The model has changed, so its last verdict is gone.</p>`;
    const content = this.#running
      ? progressView(this.#running.progress)
      : answer
        ? answerView(answer, (scenario) => this.#app.open(scenario))
        : outdated;
    return html`<section class="outcome ${content ? 'card' : ''}" aria-label="Outcome" aria-live="polite" aria-busy=${Boolean(this.#running)}>
      ${content}
    </section>`;
  }
}
