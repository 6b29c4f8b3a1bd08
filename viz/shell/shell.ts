import { render } from 'lit-html';
import type { Scenario } from '../../sim/viewer.ts';
import { messageOf, modelNamed } from '../../sim/viewer.ts';
import type { App, Opening, Page, Visit } from '../app.ts';
import { fromRunFragment, requestOf } from '../check-request.ts';
import { readScenario } from '../files.ts';
import { host } from '../host.ts';
import { fromFragment, isLink, TOO_LONG } from '../link.ts';
import { clearNotice, complain, notify } from '../notice.ts';
import { GalleryPage } from '../pages/gallery.ts';
import { RunPage } from '../pages/run.ts';
import { WaitingPage } from '../pages/waiting.ts';
import { StoryPage } from '../story/page.ts';
import { Session } from '../worker/session.ts';
import { header } from './header.ts';

const SLOW_MILLISECONDS = 400;

/** Shows one page at a time, and keeps the address in step with it. */
export class Shell implements App {
  page: Page | undefined;
  #place: { fragment: string; visit?: Visit } = { fragment: '' };
  /** The history has moved on, and the page in sight must not write to its new entry. */
  #routing = false;
  /** The scenario that is being opened. */
  #opening: { session: Session; slow: number } | undefined;
  // These two are kept, so that going back finds the search or the report as it was left.
  #gallery: GalleryPage | undefined;
  #run: RunPage | undefined;

  async open(scenario: Scenario, opening: Opening = {}, source = opening.file): Promise<string | undefined> {
    this.abandonOpening();
    const session = new Session();
    const slow = window.setTimeout(() => notify('Replaying…', 'lasting'), SLOW_MILLISECONDS);
    this.#opening = { session, slow };
    try {
      const model = await session.load(scenario.model);
      const story = await session.api.replay('main', { ...scenario, model: model.key });
      const page = new StoryPage(this, session, model, story, opening, scenario);
      this.#opening = undefined;
      clearTimeout(slow);
      if (!opening.replace) history.pushState(null, '');
      this.#show(page);
      return undefined;
    } catch (error) {
      // Like any other opening that has been abandoned, it never settles.
      if (this.#opening?.session !== session) return new Promise(() => {});
      this.abandonOpening();
      const problem = source ? `${source}: ${messageOf(error)}` : messageOf(error);
      complain(problem);
      return problem;
    }
  }

  abandonOpening(): void {
    clearTimeout(this.#opening?.slow);
    this.#opening?.session.end();
    this.#opening = undefined;
  }

  async openFiles([file, ...others]: File[], hasFolder = false): Promise<void> {
    if (others.length > 0 || hasFolder)
      return complain('Drop one scenario file at a time. To browse a folder, run: npx weft view FOLDER');
    await readScenario(file).then((scenario) => this.open(scenario, {}, file.name), complain);
  }

  run(scenario: Scenario): void {
    this.#runPage().ask(requestOf(scenario), true);
    history.pushState(null, '');
    this.#visit(this.#runPage());
  }

  locate(fragment: string, visit?: Visit): void {
    if (this.#routing || location.hash !== this.#place.fragment) return;
    history.replaceState(visit, '', fragment);
    this.#place = { fragment: location.hash, visit };
  }

  drawHeader(): void {
    document.title = this.page ? `${this.page.title} · Weft` : 'Weft';
    const template = header(this.page, (file) => this.openFiles([file]));
    render(template, document.getElementById('header') as HTMLElement);
  }

  onHostChange(): void {
    // The address has not been opened yet, and the code that failed or never returned may have been mended.
    const isHeldUp = this.page instanceof WaitingPage || (this.#routing && this.#opening?.session.isOutdated);
    if (isHeldUp) this.route();
    this.#catchUp();
  }

  /** Shows what the address names or, without one, what the host was started with. */
  async start(): Promise<void> {
    if (location.hash !== '') return this.route();
    const scenarios = host().scenarios.filter(({ shipped }) => !shipped);
    const models = host().models.filter(({ shipped }) => !shipped);
    const [only] = scenarios;
    const isAll = host().unreadable.length === 0 && models.length <= 1;
    if (isAll && scenarios.length === 0 && models.length === 1) return this.#visit(this.#runPage());
    const isOne = isAll && scenarios.length === 1;
    if (isOne && (await this.open(only.scenario, { file: only.file, replace: true })) === undefined) return;
    this.#visit(this.#galleryPage(), true);
  }

  async route(): Promise<void> {
    this.#routing = true;
    if ((await this.#follow(location.hash, history.state ?? {}).catch(complain)) === true) return;
    if (!this.page) return this.#visit(this.#galleryPage(), true);
    this.#routing = false;
    history.replaceState(this.#place.visit, '', this.#place.fragment);
  }

  #catchUp(): void {
    this.drawHeader();
    if (!this.#routing) this.page?.catchUp?.();
  }

  #galleryPage(): GalleryPage {
    this.#gallery ??= new GalleryPage(this);
    return this.#gallery;
  }

  #runPage(): RunPage {
    this.#run ??= new RunPage(this);
    return this.#run;
  }

  async #follow(fragment: string, visit: Visit): Promise<boolean> {
    if (isLink(fragment) || fragment === TOO_LONG) {
      const { scenario, step } = fragment === TOO_LONG ? visit : fromFragment(fragment);
      if (!scenario) throw new Error('That scenario was too long for a link. Open its file.');
      // The file may have changed since the address was written. A branch of it is the user's own, and stays.
      const saved = visit.earlier?.length ? undefined : host().scenarios.find(({ file }) => file === visit.file);
      const problem = await this.open(saved?.scenario ?? scenario, { ...visit, step, replace: true });
      if (problem === undefined) return true;
      // Only the user's own files can be mended.
      if (!host().served || modelNamed(host(), scenario.model)?.shipped !== false) return false;
      this.#visit(new WaitingPage(problem));
      return true;
    }
    const request = fromRunFragment(fragment);
    if (request) this.#runPage().ask(request);
    this.#visit(request || fragment === '#run' ? this.#runPage() : this.#galleryPage());
    return true;
  }

  #visit(page: Page, keepNotice = false): void {
    this.abandonOpening();
    this.#show(page, keepNotice);
  }

  #show(page: Page, keepNotice = false): void {
    if (!keepNotice) clearNotice();
    this.page?.leave?.();
    [this.page, this.#routing, this.#place] = [page, false, { fragment: location.hash }];
    document.body.dataset.page = page.name;
    document.getElementById('main')?.replaceChildren(page.element);
    page.enter?.();
    this.#catchUp();
  }
}
