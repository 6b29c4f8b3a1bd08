import { render } from 'lit-html';
import { messageOf } from '../../sim/model/errors.ts';
import type { Scenario } from '../../sim/model/scenario.ts';
import type { App, Opening, Page } from '../app.ts';
import { readScenario } from '../files.ts';
import { host } from '../host.ts';
import { fromFragment, isLink } from '../link.ts';
import { clearNotice, complain, notify } from '../notice.ts';
import { GalleryPage } from '../pages/gallery.ts';
import { RunPage } from '../pages/run.ts';
import { StoryPage } from '../story/page.ts';
import { Session } from '../worker/session.ts';
import { header } from './header.ts';

const SLOW_MILLISECONDS = 400;

/** Shows one page at a time, and keeps the address in step with it. */
export class Shell implements App {
  page: Page | undefined;
  #fragment = '';
  #abandonOpening = (): void => {};
  // These two are kept, so that going back finds the search or the report as it was left.
  #gallery: GalleryPage | undefined;
  #run: RunPage | undefined;

  async open(scenario: Scenario, opening: Opening = {}, source = opening.file): Promise<boolean> {
    this.#abandonOpening();
    const session = new Session();
    const slow = setTimeout(() => notify('Replaying…', 'busy'), SLOW_MILLISECONDS);
    this.#abandonOpening = () => {
      clearTimeout(slow);
      session.end();
    };
    try {
      const model = await session.load(scenario.model);
      const story = await session.engine.replay('main', scenario);
      const page = new StoryPage(this, session, model, story, opening);
      this.#abandonOpening = () => {};
      clearTimeout(slow);
      if (!opening.replace) history.pushState(null, '');
      this.#show(page);
      return true;
    } catch (error) {
      this.#abandonOpening();
      complain(source ? `${source}: ${messageOf(error)}` : error);
      return false;
    }
  }

  async openFiles([file, ...others]: File[]): Promise<void> {
    if (others.length > 0) return complain('Drop one scenario at a time. To browse many, run: weft view FOLDER');
    await readScenario(file).then((scenario) => this.open(scenario, {}, file.name), complain);
  }

  run(model: string, params?: Record<string, unknown>): void {
    this.#runPage().choose(model, params);
    location.hash = 'run';
  }

  locate(fragment: string): void {
    this.#fragment = fragment;
    history.replaceState(null, '', fragment);
  }

  drawHeader(): void {
    document.title = this.page ? `${this.page.title} · Weft` : 'Weft';
    const template = header(this.page, (file) => this.openFiles([file]));
    render(template, document.getElementById('header') as HTMLElement);
  }

  /** Shows what the address names or, without one, what the host was started with. */
  async start(): Promise<void> {
    const { scenarios, models } = host();
    const ownModel = models.find(({ key }) => key.includes('.'));
    if (location.hash !== '') return this.route();
    if (scenarios.length === 0 && ownModel) return this.run(ownModel.key);
    const [only] = scenarios;
    if (scenarios.length === 1 && (await this.open(only.scenario, { file: only.file, replace: true }))) return;
    this.#visit(this.#galleryPage(), true);
  }

  async route(): Promise<void> {
    const fragment = location.hash;
    if (!isLink(fragment)) return this.#visit(fragment === '#run' ? this.#runPage() : this.#galleryPage());
    if (await this.#follow(fragment)) return;
    if (this.page) this.locate(this.#fragment);
    else this.#visit(this.#galleryPage(), true);
  }

  #galleryPage(): GalleryPage {
    this.#gallery ??= new GalleryPage(this);
    return this.#gallery;
  }

  #runPage(): RunPage {
    this.#run ??= new RunPage(this);
    return this.#run;
  }

  async #follow(fragment: string): Promise<boolean> {
    try {
      const { scenario, step } = fromFragment(fragment);
      return await this.open(scenario, { step, replace: true });
    } catch (error) {
      complain(error);
      return false;
    }
  }

  #visit(page: Page, keepNotice = false): void {
    this.#abandonOpening();
    this.#show(page, keepNotice);
    this.locate(`#${page.name}`);
  }

  #show(page: Page, keepNotice = false): void {
    if (!keepNotice) clearNotice();
    this.page?.leave?.();
    this.page = page;
    document.body.dataset.page = page.name;
    document.getElementById('main')?.replaceChildren(page.element);
    page.enter?.();
    this.drawHeader();
  }
}
