import { html, nothing, type TemplateResult } from 'lit-html';
import type { Scenario } from '../../sim/viewer.ts';
import { formatForSaving } from '../../sim/viewer.ts';
import type { App, Visit } from '../app.ts';
import { download } from '../files.ts';
import { host } from '../host.ts';
import { packScenario, TOO_LONG, toFragment } from '../link.ts';
import { complain, notify } from '../notice.ts';
import type { Session } from '../worker/session.ts';

// Browsers refuse a page that rewrites its address many times a second.
const SETTLE_MILLISECONDS = 350;

/** A user's model goes by its key, which is a path within its project and tells nothing of this machine. */
function save(scenario: Scenario, title: string): void {
  download(title, 'json', 'application/json', formatForSaving(scenario));
  if (!scenario.model.startsWith('./')) return;
  const holder = `the folder that holds ${scenario.model.split('/')[1]}`;
  notify(`It names its model as ${scenario.model}. To replay it, put it in ${holder}.`, 'lasting');
}

/** Keeps the address on the scenario and step, and offers the link and the downloads. */
export class Sharing {
  readonly #app: App;
  readonly #session: Session;
  readonly #visit: () => Visit;
  #scenario: Scenario | undefined;
  #packed: string | undefined;
  #timer: number | undefined;

  constructor(app: App, session: Session, visit: () => Visit) {
    [this.#app, this.#session, this.#visit] = [app, session, visit];
  }

  load(scenario: Scenario): void {
    [this.#scenario, this.#packed] = [scenario, packScenario(scenario)];
    this.#locate();
  }

  follow(): void {
    this.#timer ??= window.setTimeout(() => this.#locate(), SETTLE_MILLISECONDS);
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  /** A picture would keep a verdict that the page has withdrawn, so there is none of a run that is out of date. */
  tools(title: string, isOutdated: boolean): TemplateResult | typeof nothing {
    const scenario = this.#scenario;
    if (!scenario) return nothing;
    const saveScenario = async (): Promise<void> => save(scenario, title);
    const saveDiagram = async (): Promise<void> =>
      isOutdated
        ? complain('This run is out of date, so it has no verdict to draw. Download it once the model loads again.')
        : download(title, 'svg', 'image/svg+xml', await this.#session.api.svg());
    return html`<button @click=${() => this.#copyLink()}>Copy link</button>
      <button aria-label="Download scenario" @click=${saveScenario}>↓ Scenario</button>
      <button aria-label="Download SVG" @click=${saveDiagram}>↓ SVG</button>`;
  }

  #locate(): void {
    this.dispose();
    const visit = this.#visit();
    if (this.#packed === undefined) this.#app.locate(TOO_LONG, { ...visit, scenario: this.#scenario });
    else this.#app.locate(toFragment(this.#packed, visit.step ?? 0), visit);
  }

  async #copyLink(): Promise<void> {
    if (this.#packed === undefined) return complain('This scenario is too long for a link. Download it instead.');
    this.#locate();
    const reach = host().served ? ' For someone on another machine, use npx weft export --format html.' : '';
    try {
      await navigator.clipboard.writeText(location.href);
      notify(`Copied a link to step ${this.#visit().step}.${reach}`);
    } catch {
      complain('The browser keeps the clipboard closed. Copy the address: it is the link.');
    }
  }
}
