import { html, nothing, type TemplateResult } from 'lit-html';
import type { Scenario } from '../../sim/viewer.ts';
import { formatForSaving } from '../../sim/viewer.ts';
import type { App, Visit } from '../app.ts';
import { download } from '../files.ts';
import { host, hostedModel } from '../host.ts';
import { packScenario, TOO_LONG, toFragment } from '../link.ts';
import { complain, notify } from '../notice.ts';
import type { Session } from '../worker/session.ts';

// Browsers refuse a page that rewrites its address many times a second.
const SETTLE_MILLISECONDS = 350;

/** The page cannot know where a download will be put, so it names a user's model by its absolute path. */
function save(scenario: Scenario): void {
  const path = hostedModel(scenario.model)?.paths?.[0];
  const text = formatForSaving({ ...scenario, model: path ?? scenario.model });
  download(scenario.title ?? scenario.model, 'json', 'application/json', text);
  if (path)
    notify(
      `It names its model as ${path}, and replays from any folder. To share it, make that path relative.`,
      'lasting',
    );
  else if (scenario.model.includes('.'))
    notify(`To replay it, put it in one folder with ${scenario.model}.`, 'lasting');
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

  tools(): TemplateResult | typeof nothing {
    const scenario = this.#scenario;
    if (!scenario) return nothing;
    const saveScenario = (): unknown => Promise.resolve(scenario).then(save).catch(complain);
    const saveDiagram = async (): Promise<void> =>
      download(scenario.title ?? scenario.model, 'svg', 'image/svg+xml', await this.#session.api.svg());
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
    const reach = host().served ? ' For someone on another machine, use weft export --format html.' : '';
    try {
      await navigator.clipboard.writeText(location.href);
      notify(`Copied a link to step ${this.#visit().step}.${reach}`);
    } catch {
      complain('The browser keeps the clipboard closed. Copy the address: it is the link.');
    }
  }
}
