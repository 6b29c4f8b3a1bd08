import { html, nothing, type TemplateResult } from 'lit-html';
import type { Scenario } from '../../sim/model/scenario.ts';
import { formatForSaving } from '../../sim/scenario/parse.ts';
import type { App } from '../app.ts';
import { download } from '../files.ts';
import { host } from '../host.ts';
import { packScenario, toFragment } from '../link.ts';
import { complain, notify } from '../notice.ts';
import type { Session } from '../worker/session.ts';

// Browsers refuse a page that rewrites its address many times a second.
const SETTLE_MILLISECONDS = 350;

/** Keeps the address on the scenario and step, and offers the link and the downloads. */
export class Sharing {
  readonly #app: App;
  readonly #session: Session;
  #scenario: Scenario | undefined;
  #packed: string | undefined;
  #step = 0;
  #timer: number | undefined;

  constructor(app: App, session: Session) {
    [this.#app, this.#session] = [app, session];
  }

  load(scenario: Scenario, step: number): void {
    [this.#scenario, this.#packed, this.#step] = [scenario, packScenario(scenario), step];
    this.#locate();
  }

  follow(step: number): void {
    this.#step = step;
    this.#timer ??= window.setTimeout(() => this.#locate(), SETTLE_MILLISECONDS);
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  tools(): TemplateResult | typeof nothing {
    const scenario = this.#scenario;
    if (!scenario) return nothing;
    const name = scenario.title ?? scenario.model;
    const saveScenario = (): void => {
      try {
        download(name, 'json', 'application/json', formatForSaving(scenario));
      } catch (error) {
        complain(error);
      }
    };
    const saveDiagram = async (): Promise<void> =>
      download(name, 'svg', 'image/svg+xml', await this.#session.engine.svg());
    return html`<button @click=${() => this.#copyLink()}>Copy link</button>
      <button aria-label="Download scenario" @click=${saveScenario}>↓ Scenario</button>
      <button aria-label="Download SVG" @click=${saveDiagram}>↓ SVG</button>`;
  }

  #locate(): void {
    this.dispose();
    this.#app.locate(this.#packed === undefined ? '#too-long-for-a-link' : toFragment(this.#packed, this.#step));
  }

  async #copyLink(): Promise<void> {
    if (this.#packed === undefined) return complain('This scenario is too long for a link. Download it instead.');
    this.#locate();
    const reach = host().served ? ' For someone on another machine, use weft export --format html.' : '';
    try {
      await navigator.clipboard.writeText(location.href);
      notify(`Copied a link to step ${this.#step}.${reach}`);
    } catch {
      complain('The browser keeps the clipboard closed. Copy the address: it is the link.');
    }
  }
}
