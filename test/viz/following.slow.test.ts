import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { replayFile } from '../../sim/node/replay.ts';
import { serveViewer } from '../../sim/node/viewer/server.ts';
import { fromFragment } from '../../viz/link.ts';
import {
  button,
  choose,
  downloaded,
  outcome,
  scenarioIn,
  served,
  stepOf,
  take,
  untilStep,
  verdict,
} from './actions.ts';
import { opened, PHONE } from './harness.ts';
import { describeViewer } from './suite.ts';

const RELAY = readFileSync('test/viz/fixtures/relay.model.ts', 'utf8');
const MENDED = RELAY.replace('heard <= posts', 'heard <= posts + 5');
const APP = readFileSync('starter/save.app.ts', 'utf8');
const { steps } = await scenarioIn('test/viz/fixtures/faults.json');

const root = realpathSync(mkdtempSync(join(tmpdir(), 'weft-following-')));
afterAll(() => rmSync(root, { recursive: true }));

/** A new project with these files. Gives the function that saves one more. */
function project(files) {
  const folder = mkdtempSync(join(root, 'project-'));
  mkdirSync(join(folder, 'm'));
  const save = (name, text) => {
    if (text !== undefined) writeFileSync(join(folder, name), typeof text === 'string' ? text : JSON.stringify(text));
    return join(folder, name);
  };
  for (const [name, text] of Object.entries({ 'package.json': { type: 'module' }, ...files })) save(name, text);
  return save;
}

const relay = () =>
  project({ 'm/relay.model.ts': RELAY, 'run.json': { model: './m/relay.model.ts', steps: steps.slice(0, 10) } });
const program = (run = {}) =>
  project({
    'save.model.ts': readFileSync('starter/save.model.ts', 'utf8'),
    'save.app.ts': APP,
    'run.json': { format: 2, model: './save.model.ts', ...run },
  });

describeViewer('the viewer, as files change and are passed on', (stage) => {
  it('downloads a scenario that replays in another folder once the first is gone, and names no path of this machine', async () => {
    const save = relay();
    const elsewhere = join(root, 'elsewhere');
    await served(stage(), [save('run.json')], async (page) => {
      await opened(page);
      const text = await downloaded(page, 'Download scenario');
      expect([JSON.parse(text).model, fromFragment(new URL(page.url()).hash).scenario.model]).toEqual([
        './m/relay.model.ts',
        './m/relay.model.ts',
      ]);
      cpSync(save('.'), elsewhere, { recursive: true });
      writeFileSync(join(elsewhere, 'downloaded.json'), text);
    });
    rmSync(save('.'), { recursive: true });
    expect(await replayFile(join(elsewhere, 'downloaded.json'))).toMatchObject({ violated: ['heard-once'] });
  });

  it('follows a program through a syntax error, a missing import and an endless loop', async () => {
    const save = program();
    await served(stage(), [save('run.json')], async (page) => {
      await verdict(page, '✓ No violation');
      save('save.app.ts', `${APP}\nconst = ;`);
      await verdict(page, /out of date\s*\S*run\.json: \S*save\.app\.ts:\d+:\d+/);
      await button(page, 'Download SVG').click();
      await page.getByText('it has no verdict to draw').waitFor();
      save('save.app.ts', APP);
      await verdict(page, '✓ No violation');
      save('save.app.ts', `import './m/late.ts';\n${APP}`);
      await verdict(page, 'Could not resolve "./m/late.ts"');
      save('m/late.ts', 'export {};');
      await verdict(page, '✓ No violation');

      const model = readFileSync(save('save.model.ts'), 'utf8');
      save('save.model.ts', `${model}\nfor (;;);`);
      await verdict(page, 'it is being replayed');
      await page.getByText('Replaying…').waitFor();
      save('save.model.ts', model);
      await verdict(page, '✓ No violation');
      expect(await page.locator('.notice').count()).toBe(0);
    });
  });

  it('is not green on a verify that has not run, though an earlier run came to it', async () => {
    const save = program();
    await served(stage(), [save('run.json')], async (page) => {
      await verdict(page, '✓ No violation');
      await page.getByRole('slider').fill('4');
      await button(page, 'Explore from step 4').click();
      await page.getByLabel('Filter actions').fill('power');
      await take(page, /power/i);
      await verdict(page, /Inconclusive.*verified had no chance to fail/s);
    });
  });

  it('keeps a run that was played by hand through a reload while the model is broken', async () => {
    const save = relay();
    await served(stage(), [save('run.json')], async (page) => {
      await opened(page);
      await page.getByRole('slider').fill('9');
      await button(page, 'Explore from step 9').click();
      await page.locator('.explore[data-frame="9"] .action', { hasText: 'sender does idle' }).dblclick();
      await untilStep(page, 10);
      await page.waitForFunction(() => history.state.step === 10 && history.state.earlier.length > 0);
      const address = page.url();
      rmSync(save('m/relay.model.ts'));
      await page.reload();
      await page.locator('.waiting', { hasText: 'No such model file' }).waitFor();
      expect(page.url()).toBe(address);
      save('m/relay.model.ts', RELAY);
      await opened(page);
      expect([await stepOf(page), await page.evaluate(() => history.state.earlier.length)]).toEqual([10, 1]);
    });
  });

  it('loads in seven tabs, and follows an edit in each', async () => {
    const save = relay();
    const viewer = await serveViewer([save('run.json')]);
    // The tabs of one context share the browser's six connections to a server.
    const context = await stage().browser.newContext();
    context.setDefaultTimeout(120_000);
    try {
      for (let tab = 0; tab < 7; tab++) {
        const page = await context.newPage();
        await page.goto(viewer.url);
        await verdict(page, 'heard-once is violated');
      }
      save('m/relay.model.ts', MENDED);
      for (const page of context.pages()) await verdict(page, 'No violation in 10 steps');
    } finally {
      await context.close();
      await viewer.close();
    }
  });

  it.each(['or-set', 'or-set-program'])(
    'shows the private field that the collector of %s has dropped',
    async (name) => {
      const file = join(root, `${name}.json`);
      const scenario = await scenarioIn('test/viz/fixtures/or-set.json');
      writeFileSync(file, JSON.stringify({ ...scenario, model: realpathSync(`test/viz/fixtures/${name}.model.ts`) }));
      await served(stage(), [file], async (page) => {
        await opened(page);
        const card = page.locator('.text-card.text-differs').first();
        expect(await card.locator('.kit-compaction').innerText()).toMatch(/set\.#tombstones loses "\d:1"/);
        expect(await card.locator('.kit-wrong').innerText()).toContain('• "x"');
      });
    },
  );

  it('marks the cards of replicas that diverge, and says who is fenced off', async () => {
    const page = await stage().open(await scenarioIn('scenarios/marks/no-catch-up.json'));
    await verdict(page, 'C lacks B1');
    expect(await page.locator('.text-differs strong').allTextContents()).toEqual(['A', 'C']);
    expect(await page.locator('[data-replica=B] .text-standing').innerText()).toContain('fenced off');
    expect(await page.locator('.lane-status').allTextContents()).toContain('fenced off, away');
  });

  it('lets no hidden field block a run, takes a double click for one, and advises on a dropped model', async () => {
    const page = await stage().visit(
      `#run=${encodeURIComponent(JSON.stringify({ model: 'two-phase', options: { runs: 5 } }))}`,
    );
    await page.getByLabel('maxStates').fill('');
    await page.getByLabel('Make random runs').check();
    await button(page, 'Simulate').dblclick();
    await outcome(page, 'No violation found');
    await choose(page, 'race.model.ts', RELAY);
    await page.getByText('weft view MODEL').waitFor();
  });

  it('has the parts of a story in the order in which a phone shows them', async () => {
    const page = await stage().open(await scenarioIn('scenarios/two-phase/early-commit.json'), { viewport: PHONE });
    const tops = await page
      .locator('.account, .timeline, .tabs, .steps, .branching')
      .evaluateAll((parts) => parts.map((part) => part.getBoundingClientRect().top));
    expect(tops).toEqual(tops.toSorted((first, second) => first - second));
  });
});
