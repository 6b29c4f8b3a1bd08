import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, it } from 'vitest';
import { readScenario, scenarioFiles } from '../../sim/node/scenarios.ts';
import { toHtml } from '../../sim/node/viewer/html.ts';
import { toSvg } from '../../sim/report/export/svg.ts';
import { replay } from '../../sim/trace/replay.ts';
import { opened, seek } from './harness.ts';
import { describeViewer } from './suite.ts';

const MARKUP = '</script></title><img src=x onerror="document.title=1"><!-- $& \u0001';
const MODEL = readFileSync('test/viz/fixtures/relay.model.ts', 'utf8');
const SCENARIO = { ...JSON.parse(readFileSync('test/viz/fixtures/faults.json', 'utf8')), params: { posts: 1 } };
SCENARIO.steps.pop();

// Outside the checkout, where nothing is installed.
const folder = mkdtempSync(join(tmpdir(), 'weft-viewer-'));
afterAll(() => rmSync(folder, { recursive: true }));

function save(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

save('relay.model.ts', MODEL);
const file = save('run.json', JSON.stringify(SCENARIO));

async function exported(stage, scenario, loaded) {
  const html = await toHtml(scenario, loaded);
  const page = await stage.visit(pathToFileURL(save('export.html', html)).href, { offline: true });
  await opened(page);
  return { html, page };
}

describeViewer(
  'weft view and the exports',
  (stage) => {
    it("opens a user's scenario, and follows its model and its file as they change", async () => {
      const page = await stage().visit('/');
      await opened(page);
      await seek(page, 6);
      const verdict = page.locator('.account .verdict').first();
      expect(await verdict.innerText()).toContain('Heard hello 2 times.');

      save('relay.model.ts', `${MODEL}\nconst = ;`);
      await page.locator('.notice.problem', { hasText: /relay\.model\.ts:\d+:\d+/ }).waitFor();
      await seek(page, 5);
      save('relay.model.ts', MODEL.replace('Heard ', 'Counted '));
      await verdict.getByText('Counted hello 2 times.').waitFor();
      expect(await page.getByRole('slider').inputValue()).toBe('5');

      save('run.json', JSON.stringify({ ...SCENARIO, title: 'Renamed' }));
      await page.getByRole('heading', { name: 'Renamed' }).waitFor();
    });

    it("exports a user's model as one file that works offline, with markup kept as text", async () => {
      const { scenario, loaded } = await readScenario(file);
      const { html, page } = await exported(stage(), { ...scenario, title: MARKUP }, loaded);
      expect(await page.locator('h1').textContent()).toBe(MARKUP);
      expect(await page.locator('img').count()).toBe(0);
      expect(html).not.toContain(folder);
      await page.getByRole('button', { name: 'Shrink' }).click();
      await page.getByText('Shrunk from 10 to 3 steps.').waitFor();
    });

    it('exports a built-in scenario without any library, and says what one needs', async () => {
      const { scenario, loaded } = await readScenario('scenarios/marks/reanchor-straggler.json');
      const { html, page } = await exported(stage(), scenario, loaded);
      expect(await page.locator('.verdict').first().innerText()).toContain('reads-identical is violated');
      expect(html.length).toBeLessThan(2_000_000);
      await page.getByRole('link', { name: 'Gallery' }).click();
      await page.getByRole('searchbox').fill('scenarios/loro');
      await page.locator('.rows button').first().click();
      await page.locator('.notice.problem', { hasText: 'needs its library' }).waitFor();
    });

    it.each(['yjs', 'loro', 'automerge'])('opens a scenario of %s, served and exported', async (library) => {
      const { scenario, loaded } = await readScenario(scenarioFiles([`scenarios/${library}`])[0]);
      const { page } = await exported(stage(), scenario, loaded);
      for (const shown of [page, await stage().open(scenario)]) {
        expect(await shown.locator('h1').innerText()).toBe(scenario.title);
        expect(await shown.locator('.trouble, .panels .problem:visible').count()).toBe(0);
      }
    });

    it('exports a well-formed SVG that has its text inside its bounds', async () => {
      const { scenario, loaded } = await readScenario('scenarios/marks/reanchor-straggler.json');
      const { trace } = await replay(loaded.model, scenario);
      const page = await stage().visit(pathToFileURL(save('export.svg', toSvg(trace, MARKUP))).href);
      expect(await page.locator('parsererror, img').count()).toBe(0);
      const texts = await page.locator('text').allTextContents();
      expect(texts).toEqual(expect.arrayContaining([MARKUP.replace('\u0001', '\ufffd'), 'cut 1', 'straggler']));
      const spilled = await page.evaluate(() => {
        const { right, bottom } = document.documentElement.getBoundingClientRect();
        const boxes = [...document.querySelectorAll('text')].map((text) => text.getBoundingClientRect());
        return boxes.filter((box) => box.left < 0 || box.right > right || box.bottom > bottom).length;
      });
      expect(spilled).toBe(0);
    });
  },
  [file],
);
