// What tests do on a page, and read from it.
import { readFileSync } from 'node:fs';
import { readScenario } from '../../sim/node/scenarios.ts';
import { serveViewer } from '../../sim/node/viewer/server.ts';

export const scenarioIn = async (file) => (await readScenario(file)).scenario;

export const button = (page, name) => page.getByRole('button', { name, exact: typeof name === 'string' });
export const stepOf = async (page) => Number(await page.getByRole('slider').inputValue());
export const untilStep = (page, step) => page.locator('.position', { hasText: new RegExp(`^${step} /`) }).waitFor();
export const verdict = (page, text) => page.locator('.account .verdict', { hasText: text }).first().waitFor();
export const outcome = (page, text) => page.locator('.outcome', { hasText: text }).waitFor();
export const property = (page, name) =>
  page.locator('.property', { hasText: new RegExp(`^\\s*${name} `) }).locator('input');
export const take = (page, text) => page.locator('.action', { hasText: text }).first().click();
export const focused = (page) =>
  page.evaluate(
    () => document.activeElement.ariaLabel ?? document.activeElement.role ?? document.activeElement.textContent.trim(),
  );

export async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return readFileSync(await download.path(), 'utf8');
}

export const choose = (page, name, text) =>
  page.getByLabel('Open…').setInputFiles({ name, mimeType: 'application/json', buffer: Buffer.from(text) });

/** Whether the element lies wholly inside the box that scrolls it. */
export async function inSight(page, selector, box) {
  const [inner, outer] = await Promise.all([selector, box].map((it) => page.locator(it).first().boundingBox()));
  const within = (start, size) =>
    inner[start] >= outer[start] - 1 && inner[start] + inner[size] <= outer[start] + outer[size] + 1;
  return within('x', 'width') && within('y', 'height');
}

/** A server of its own for the length of `use`. */
export async function served(stage, paths, use) {
  const viewer = await serveViewer(paths);
  try {
    await use(await stage.visit(viewer.url), viewer);
  } finally {
    await stage.closePages();
    await viewer.close();
  }
}
