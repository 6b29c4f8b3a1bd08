import { existsSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { readScenario, scenarioFiles } from '../../sim/node/scenarios.ts';
import { packScenario, toFragment } from '../../viz/link.ts';
import { button, choose, downloaded } from './actions.ts';
import { accessibilityFindings, DESKTOP, opened, PHONE, seek, showTab } from './harness.ts';
import { describeViewer } from './suite.ts';

const FLAGSHIP = 'scenarios/marks/reanchor-straggler.json';
const FAULTS = 'test/viz/fixtures/faults.json';
const flagship = (await readScenario(FLAGSHIP)).scenario;
const faults = (await readScenario(FAULTS)).scenario;
const MARKUP = '<img src=x onerror="document.title=1">';

const title = (page) => page.locator('h1').innerText();
const complaint = (page, text) => page.locator('.notice.problem', { hasText: text }).waitFor();

async function runPage(stage, model) {
  const page = await stage.visit('#run');
  await page.locator('.property').first().waitFor();
  await page.getByLabel('Model', { exact: true }).selectOption(model);
  await page.waitForURL((url) => url.hash.includes(encodeURIComponent(model)));
  await page.locator('.property').first().waitFor();
  return page;
}

describeViewer(
  'the pages of the viewer',
  (stage) => {
    it('list every shipped scenario by model, the telling ones first, and search them', async () => {
      const page = await stage().visit();
      const featured = readFileSync('viz/pages/catalog.ts', 'utf8').match(/scenarios\/[\w/-]+\.json/g);
      expect(featured.filter((file) => !existsSync(file))).toEqual([]);
      expect(await page.locator('.cards li').count()).toBe(12);
      expect(await page.locator('.cards li').first().innerText()).toMatch(/straggler[\s\S]*✕ reads-identical/);
      expect(await page.locator('.model h3').allInnerTexts()).toEqual(expect.arrayContaining(['marks', 'snapshots']));
      await page.getByRole('searchbox').fill('scenarios/');
      expect(await page.locator('.rows li').count()).toBe(scenarioFiles(['scenarios']).length);
      await page.getByRole('searchbox').fill('no such words');
      expect(await page.getByRole('status').innerText()).toBe('0 scenarios found.');

      await page.getByRole('searchbox').fill(flagship.title.toUpperCase());
      await page.locator('.rows button').first().click();
      await opened(page);
      expect(await title(page)).toBe(flagship.title);
      await page.goBack();
      expect(await page.getByRole('searchbox').inputValue()).toBe(flagship.title.toUpperCase());
      await page.goForward();
      await opened(page);
    });

    it('open a chosen or dropped file, however it was saved', async () => {
      const page = await stage().visit();
      await choose(page, 'saved.json', `\uFEFF// mine\r\n{ "model": "Two-Phase", "title": "Chosen", }`);
      await page.getByRole('heading', { name: 'Chosen' }).waitFor();
      await page.evaluate(
        (text) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], 'dropped.json'));
          document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
        },
        readFileSync(FLAGSHIP, 'utf8'),
      );
      await page.getByRole('heading', { name: flagship.title }).waitFor();
    });

    it('answer a broken file or link with a message, and keep what was open', async () => {
      const page = await stage().open(flagship, { step: 4 });
      const asked = [];
      page.on('request', (request) => request.url().startsWith('http') && asked.push(request.url()));
      const files = [
        ['{\n  "model": marks }', 'bad.json:2:12'],
        ['{ "model": "marsk" }', 'Did you mean "marks"?'],
        ['{ "model": "marks", "params": { "replicas": 0 } }', 'bad.json: replicas'],
        ['{ "model": "marks", "format": 99 }', 'upgrade'],
        ['{ "model": "../../models/marks/marks.model.ts" }', 'never loads code'],
        [[0xff, 0xfe, 0x7b, 0], 'UTF-8'],
      ];
      for (const [text, message] of files) {
        await choose(page, 'bad.json', text);
        await complaint(page, message);
      }
      const links = [
        [page.url().slice(page.url().indexOf('#'), -30), 'damaged or cut short'],
        [toFragment(packScenario({ model: `${stage().viewer.url}other.model.js` }), 0), 'never loads code'],
      ];
      for (const [fragment, message] of links) {
        await page.evaluate((hash) => Object.assign(location, { hash }) && 0, fragment);
        await complaint(page, message);
      }
      expect(asked.filter((url) => new URL(url).pathname !== '/changes')).toEqual([]);
      expect([await title(page), await page.getByRole('slider').inputValue()]).toEqual([flagship.title, '4']);
      await seek(page, 5);
    });

    it('show as far as a scenario gets, and why it stops', async () => {
      const page = await stage().open({ ...flagship, steps: flagship.steps.toSpliced(5, 1) });
      expect(await page.locator('.verdict.trouble').innerText()).toMatch(/Step 6.* is not enabled/);
      expect(await page.locator('.position').innerText()).toBe('5 / 5');
      expect(await page.locator('.verdict.clean').count()).toBe(0);
    });

    it('share the scenario and step by link, and by download', async () => {
      const page = await stage().open(flagship, { permissions: ['clipboard-read', 'clipboard-write'] });
      await seek(page, 7);
      await page.waitForURL(/step=7&/);
      await button(page, 'Copy link').click();
      await page.getByText('Copied a link to step 7').waitFor();
      const other = await stage().visit(await page.evaluate(() => navigator.clipboard.readText()));
      await opened(other);
      expect([await title(other), await other.getByRole('slider').inputValue()]).toEqual([flagship.title, '7']);
      expect(JSON.parse(await downloaded(other, 'Download scenario'))).toMatchObject(flagship);
      expect(await downloaded(other, 'Download SVG')).toMatch(/^<svg[\s\S]*>straggler</);
    });

    it('keep markup in a title, a value or a file name as text', async () => {
      const page = await stage().visit();
      await choose(page, `${MARKUP}.json`, '{');
      await complaint(page, MARKUP);
      const deliveries = ['duplicate', 'deliver'].map((kind) => ({
        actor: 'receiver',
        do: kind,
        with: { from: 'sender', message: MARKUP },
      }));
      const steps = [faults.steps[0], ...deliveries];
      await choose(
        page,
        'a.json',
        JSON.stringify({ ...faults, title: MARKUP, description: MARKUP, params: { word: MARKUP }, steps }),
      );
      await page.locator('.verdict.violated', { hasText: MARKUP }).waitFor();
      await opened(page);
      await showTab(page, 'Compare');
      expect([await title(page), await page.title()]).toEqual([MARKUP, `${MARKUP} · Weft`]);
      expect(await page.locator('img').count()).toBe(0);
      expect(await downloaded(page, 'Download SVG')).not.toContain('<img');
    });

    it('check a model from a form of its parameters', async () => {
      const page = await runPage(stage(), 'two-phase');
      await page.getByLabel('managers').fill('0');
      await button(page, 'Check').click();
      await page.locator('.outcome .problem', { hasText: 'managers' }).waitFor();
      await page.getByLabel('managers').fill('2');
      await button(page, 'Check').click();
      await page.getByRole('heading', { name: '✓ Holds' }).waitFor();
      expect(await page.locator('.outcome').innerText()).toMatch(/consistent[\s\S]*Searched \d+ /);
      await page.getByLabel('maxStates').fill('5');
      await button(page, 'Check').click();
      await page.getByRole('heading', { name: '? Inconclusive' }).waitFor();
      expect(await page.locator('.outcome').innerText()).toMatch(/consistent\s+always\s+undecided[\s\S]*Searched/);
    });

    it("simulate a user's model, and open the counterexample", async () => {
      const page = await runPage(stage(), './test/viz/fixtures/relay.model.ts');
      await page.getByLabel('Make random runs').check();
      await page.getByLabel('runs', { exact: true }).fill('50');
      await page.getByLabel('Preset').selectOption('careful');
      await button(page, 'Simulate').click();
      await page.getByRole('heading', { name: '○ No violation found' }).waitFor();
      await page.getByLabel('dedupe').uncheck();
      await button(page, 'Simulate').click();
      await button(page, 'Open the counterexample').click();
      await opened(page);
      expect(await page.locator('.verdict').innerText()).toContain('heard-once is violated at step 3');
    });

    it('show progress, and cancel with a partial report', async () => {
      const page = await runPage(stage(), 'marks');
      await page.getByLabel('inserts').fill('4');
      await page.getByLabel('probe').uncheck();
      await button(page, 'Check').click();
      await page.locator('.outcome', { hasText: /Searching…\s*states\s*[\d,]+/ }).waitFor();
      await button(page, 'Cancel').click();
      await page.getByRole('heading', { name: '? Inconclusive' }).waitFor();
      expect(await page.locator('.report').innerText()).not.toMatch(/no witness|Never fired/);
    });

    it.each([
      ['light', DESKTOP],
      ['dark', PHONE],
    ])('fit the screen and pass axe-core: %s, %o', async (colorScheme, viewport) => {
      const page = await stage().open(flagship, { colorScheme, viewport, step: 8 });
      const audit = async () => {
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(viewport.width);
        expect(await accessibilityFindings(page)).toEqual([]);
      };
      await button(page, 'Explore from step 8').click();
      await button(page, 'Causes').click();
      await showTab(page, 'Compare');
      await page.locator('.state.second .panels[data-frame]').waitFor();
      await audit();
      await page.getByRole('link', { name: 'Gallery' }).click();
      await page.locator('.cards').first().waitFor();
      await audit();
      await button(page, 'Run marks').click();
      await page.getByLabel('inserts').fill('0');
      await page.getByLabel('marks', { exact: true }).fill('0');
      await button(page, 'Check').click();
      await page.locator('.outcome .report').waitFor();
      await audit();

      const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      const before = await paper();
      await button(page, 'Switch between light and dark').click();
      expect(await paper()).not.toBe(before);
    });
  },
  [FAULTS],
);
