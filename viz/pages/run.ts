import './run.css';
import { html, nothing, render, type TemplateResult } from 'lit-html';
import { keyed } from 'lit-html/directives/keyed.js';
import { messageOf, sameJson } from '../../sim/viewer.ts';
import type { App, Page } from '../app.ts';
import { type CheckRequest, requestOf, toRunFragment } from '../check-request.ts';
import { isRepeatClick, Malformed, menu, refuseMalformed } from '../field.ts';
import { host, isConnected } from '../host.ts';
import { complain } from '../notice.ts';
import type { ModelInfo, Setup } from '../worker/models.ts';
import { Session } from '../worker/session.ts';
import { Job } from './job.ts';
import { answerView, progressView } from './report.ts';
import { methodFields, modelFields, row } from './run-form.ts';

/** A form that edits a request, and the answer to just that request. */
export class RunPage implements Page {
  readonly name = 'run';
  readonly title = 'Run';
  readonly element = Object.assign(document.createElement('div'), { className: 'run' });
  readonly #app: App;
  #request = requestOf({ model: host().models.find(({ shipped }) => !shipped)?.key ?? 'marks' });
  #session: Session | undefined;
  #builtIns: string[] = [];
  #model: ModelInfo | undefined;
  /** Of the latest request that the model accepted. */
  #setup: Setup | undefined;
  #problem: string | undefined;
  #job: Job | undefined;

  constructor(app: App) {
    this.#app = app;
  }

  /** With `keepMethod`, the method and its bounds stay as the user has set them. */
  ask(asked: CheckRequest, keepMethod = false): void {
    const { method, options } = keepMethod ? this.#request : asked;
    const request = { ...asked, method, options };
    if (sameJson(request, this.#request)) return;
    const isOtherModel = request.model !== this.#request.model;
    this.#request = request;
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
      this.#builtIns = (await session.api.builtIns()).map(({ name }) => name);
      this.#model = await session.load(this.#request.model);
      if (this.#model.key !== this.#request.model) this.#request = { ...this.#request, model: this.#model.key };
      await this.#settle();
    } catch (error) {
      if (this.#session === session) this.#problem = messageOf(error);
      this.#draw();
    }
  }

  async #settle(): Promise<void> {
    const request = this.#request;
    if (!this.#model) return;
    this.#draw();
    const setup = await this.#setupOf(request).catch(messageOf);
    if (request !== this.#request) return;
    if (typeof setup === 'string') this.#problem = setup;
    else [this.#setup, this.#problem] = [setup, undefined];
    this.#draw();
  }

  async #setupOf(request: CheckRequest): Promise<Setup> {
    refuseMalformed(request.params);
    return (this.#session as Session).api.setup(request);
  }

  get #running(): Job | undefined {
    return this.#job?.answer ? undefined : this.#job;
  }

  #submit(event: SubmitEvent): void {
    event.preventDefault();
    // The fields are about to be disabled, and one of them may have the focus.
    event.submitter?.focus();
    if (this.#running) this.#running.cancel();
    else this.#job = new Job(this.#request, () => this.#draw());
    this.#draw();
  }

  #draw(): void {
    const request = this.#request;
    const amend = (changes: Partial<CheckRequest>): void => this.ask({ ...this.#request, ...changes });
    const own = host().models.flatMap(({ key, shipped }) => (shipped ? [] : key));
    const keys = [...new Set([...own, ...this.#builtIns.toSorted(), request.model])];
    const models = menu('Model', keys, request.model, (key) => this.ask(requestOf({ model: String(key) }), true));
    const play = (): unknown => this.#setupOf(this.#request).then(({ scenario }) => this.#app.open(scenario), complain);
    const ignoreRepeat = (event: MouseEvent): unknown => isRepeatClick(event) && event.preventDefault();
    const [model, running] = [this.#model, this.#running !== undefined];
    render(
      html`<h1>Run a model</h1>
        <form novalidate @submit=${(event: SubmitEvent) => this.#submit(event)}>
          <fieldset class="card" ?disabled=${running}>
            ${row('Model', models, model?.description)}
            ${model ? keyed(model, modelFields(model, this.#setup, request, amend)) : nothing}
          </fieldset>
          <div class="side">
            <div class="card">
              <fieldset ?disabled=${running}>${methodFields(request, amend)}</fieldset>
              <div class="starters">
                <button class=${running ? '' : 'primary'} ?disabled=${!model && !running} @click=${ignoreRepeat}>
                  ${running ? 'Cancel' : { check: 'Check', simulate: 'Simulate' }[request.method]}
                </button>
                <button type="button" ?disabled=${!model} @click=${play}>Play by hand</button>
              </div>
            </div>
            ${this.#outcome()}
          </div>
        </form>`,
      this.element,
    );
    const isWhole = !Object.values({ ...request.params, ...request.options }).some((it) => it instanceof Malformed);
    const fragment = toRunFragment(request);
    if (this.element.isConnected && isWhole && location.hash !== fragment) this.#app.locate(fragment);
  }

  #outcome(): TemplateResult {
    const job = this.#job;
    const isCurrent = job?.request === this.#request && !job.session.isOutdated && job.answer?.text;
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
