import { accessSync, constants } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import type { Scenario } from '../../sim/model/scenario.ts';
import { serveViewer, type Viewer } from '../../sim/node/viewer/server.ts';
import { packScenario, toFragment } from '../../viz/link.ts';

export const INSTALL_CHROMIUM =
  'Chromium is missing. Install it (Debian: apt-get install chromium), or name its program in CHROMIUM.';

export const DESKTOP = { width: 1280, height: 720 };
export const PHONE = { width: 375, height: 740 };

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The program that the environment names, or else the first of `names` on the PATH. */
export function findProgram(named: string | undefined, names: readonly string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return (named ? [named] : names.flatMap((name) => folders.map((folder) => join(folder, name)))).find(isProgram);
}

export const findChromium = (): string | undefined =>
  findProgram(process.env.CHROMIUM, ['chromium', 'chromium-browser', 'google-chrome']);

export function launch(): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error(INSTALL_CHROMIUM);
  return chromium.launch({ executablePath, args: FLAGS });
}

/** A browser and a server, for tests and scripts. */
export class Stage {
  /** Console errors, uncaught exceptions, and requests to another origin. */
  readonly problems: string[] = [];
  readonly browser: Browser;
  readonly viewer: Viewer;

  private constructor(browser: Browser, viewer: Viewer) {
    [this.browser, this.viewer] = [browser, viewer];
  }

  /** `paths` are as for `weft view`. */
  static async start(paths: readonly string[] = []): Promise<Stage> {
    const viewer = await serveViewer(paths);
    try {
      return new Stage(await launch(), viewer);
    } catch (error) {
      await viewer.close();
      throw error;
    }
  }

  /** Motion is reduced unless the options say otherwise, so that what is drawn is final. */
  async visit(address = '#gallery', options: BrowserContextOptions = {}): Promise<Page> {
    const url = new URL(address, this.viewer.url);
    const page = await this.browser.newPage({ viewport: DESKTOP, reducedMotion: 'reduce', ...options });
    // No test is timed: the limit only ends a hang.
    page.setDefaultTimeout(Number(process.env.PAGE_TIMEOUT ?? 60_000));
    page.on('console', (message) => message.type() === 'error' && this.problems.push(message.text()));
    page.on('pageerror', (error) => this.problems.push(String(error)));
    page.on('request', (request) => {
      const asked = new URL(request.url());
      const own = url.protocol === 'file:' ? asked.pathname === url.pathname : asked.origin === url.origin;
      if (!own && !['blob:', 'data:'].includes(asked.protocol)) this.problems.push(`A request to ${asked.href}`);
    });
    await page.goto(url.href);
    return page;
  }

  /** Opens a scenario by its link: at `step`, or else at its violation or its end. */
  async open(scenario: Scenario, { step, ...options }: BrowserContextOptions & { step?: number } = {}): Promise<Page> {
    const fragment = toFragment(packScenario(scenario) ?? '', step ?? 0);
    const page = await this.visit(step === undefined ? fragment.replace('&step=0', '') : fragment, options);
    await opened(page);
    return page;
  }

  async closePages(): Promise<void> {
    await Promise.all(this.browser.contexts().map((context) => context.close()));
  }

  async close(): Promise<void> {
    await Promise.all([this.browser.close(), this.viewer.close()]);
  }
}

/** Waits until the panels in sight show the player's step. */
export async function settled(page: Page): Promise<void> {
  await page.waitForFunction(() => {
    const step = document.querySelector<HTMLInputElement>('.player input')?.value;
    return step !== undefined && document.querySelector<HTMLElement>('.panels')?.dataset.frame === step;
  });
}

/** Waits for a scenario to show, and throws the page's message if it cannot. */
export async function opened(page: Page): Promise<void> {
  await page.locator('.story, .notice.problem').first().waitFor();
  if ((await page.locator('.story').count()) === 0) throw new Error(await page.locator('.notice').innerText());
  await settled(page);
}

export async function seek(page: Page, step: number): Promise<void> {
  await page.getByRole('slider', { name: 'Step' }).fill(String(step));
  await settled(page);
}

export async function showTab(page: Page, name: string): Promise<void> {
  await page.getByRole('tab', { name }).click();
  await settled(page);
}

/** The serious and critical findings of axe-core. */
export async function accessibilityFindings(page: Page): Promise<string[]> {
  await page.addScriptTag({ path: createRequire(import.meta.url).resolve('axe-core/axe.min.js') });
  const { violations } = await page.evaluate<import('axe-core').AxeResults>('axe.run()');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}
