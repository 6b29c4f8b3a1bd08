// Through Puppeteer: Playwright 1.66 opens no page without a command that Debian's Firefox 153 lacks.
import { launch } from 'puppeteer-core';
import { expect, it } from 'vitest';
import { serveViewer } from '../../sim/node/viewer/server.ts';
import { findProgram } from './harness.ts';

const executablePath = findProgram(process.env.FIREFOX, ['firefox-esr', 'firefox']);
const skip = executablePath === undefined && process.env.CI !== 'true';

it.skipIf(skip)("the viewer plays, branches and checks a user's model in Firefox", async () => {
  expect(executablePath, 'Install Firefox (Debian: apt-get install firefox-esr), or name it in FIREFOX.').toBeDefined();
  const viewer = await serveViewer(['test/cases/users/sync-rejoin.json']);
  const browser = await launch({ browser: 'firefox', executablePath, timeout: 120_000 });
  try {
    const page = await browser.newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(String(error)));
    page.setDefaultTimeout(60_000);
    const find = (selector, text) =>
      page.waitForFunction(
        (selector, text) => [...document.querySelectorAll(selector)].find((it) => it.textContent.includes(text)),
        {},
        selector,
        text,
      );
    const click = async (selector, text) => (await find(selector, text)).click();

    await page.setViewport({ width: 1280, height: 800 });
    await page.goto(viewer.url);
    await find('.verdict', 'convergence is violated at step 18');
    await find('[data-field].changed', 'version');
    expect((await page.$$('.canvas .node')).length).toBe(18);
    await page.keyboard.press('Home');
    await page.keyboard.press('ArrowRight');
    await click('[role=tab]', 'Machines');
    await find('.machines-where', 'A is in offline');
    await click('button', 'Explore from step 1');
    await click('.action', 'A does join');
    await find('.position', '2 / 2');
    await click('.setup button', 'sync');
    await find('.property', 'convergence');
    await click('button', 'Check');
    await find('.outcome', 'Violated');
    await page.evaluate(() => history.back());
    await click('button', 'Undo');
    await find('.verdict', 'convergence is violated');
    expect(errors).toEqual([]);
  } finally {
    await Promise.all([browser.close(), viewer.close()]);
  }
});
