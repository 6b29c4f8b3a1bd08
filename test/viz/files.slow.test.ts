import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, it } from 'vitest';
import { replayFile } from '../../sim/node/replay.ts';
import { serveViewer } from '../../sim/node/viewer/server.ts';
import {
  button,
  choose,
  downloaded,
  outcome,
  property,
  scenarioIn,
  served,
  stepOf,
  take,
  untilStep,
  verdict,
} from './actions.ts';
import { opened, seek } from './harness.ts';
import { describeViewer } from './suite.ts';

const RELAY = readFileSync('test/viz/fixtures/relay.model.ts', 'utf8');
const { steps } = await scenarioIn('test/viz/fixtures/faults.json');
const FAULTS = { model: './m/relay.model.ts', steps: steps.slice(0, 10) };
const MENDED = RELAY.replace('heard <= posts', 'heard <= posts + 5');

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'weft-files-')));
mkdirSync(join(folder, 'm'));
afterAll(() => rmSync(folder, { recursive: true }));

function save(name, text) {
  writeFileSync(join(folder, name), typeof text === 'string' ? text : JSON.stringify(text));
  return join(folder, name);
}

const model = save('m/relay.model.ts', RELAY);
beforeEach(() => void save('m/relay.model.ts', RELAY));

describeViewer("the viewer and the user's files", (stage) => {
  it('drops a verdict whose model was edited while another page showed, and keeps the form', () =>
    served(stage(), [model], async (page) => {
      await page.getByLabel('Preset').selectOption('careful');
      await property(page, 'no-deadlock').uncheck();
      await page.getByLabel('word').fill('hi');
      await button(page, 'Check').click();
      await outcome(page, 'Holds');
      await page.getByRole('link', { name: 'Gallery' }).click();
      save('m/relay.model.ts', RELAY.replace('context.dedupe ? 1', 'context.dedupe ? 9'));
      await page.getByRole('link', { name: 'Run' }).click();
      await outcome(page, 'The model has changed');
      expect(await property(page, 'no-deadlock').isChecked()).toBe(false);
      expect(await page.getByLabel('Preset').inputValue()).toBe('careful');
      await button(page, 'Check').click();
      await outcome(page, 'Heard hi 9 times');

      save('m/relay.model.ts', RELAY.replaceAll(/\bword\b/g, 'text'));
      await outcome(page, 'Unknown parameter "word"');
      await button(page, 'Remove word').click();
      await button(page, 'Check').click();
      await outcome(page, 'Holds');
    }));

  it("opens the command line's saved file in weft view MODEL, by a real drag, and saves one that replays beside its model", () =>
    served(stage(), [model], async (page) => {
      const out = join(folder, 'failures', 'found.json');
      const weft = () =>
        execFileSync(process.execPath, ['--import', 'tsx', 'sim/cli/main.ts', 'check', model, '--out', out], {
          stdio: 'ignore',
        });
      expect(weft).toThrow();
      expect(JSON.parse(readFileSync(out, 'utf8')).model).toBe('../m/relay.model.ts');
      const session = await page.context().newCDPSession(page);
      const drag = { x: 600, y: 400, data: { items: [], files: [out], dragOperationsMask: 1 } };
      for (const type of ['dragEnter', 'dragOver', 'drop'])
        await session.send('Input.dispatchDragEvent', { type, ...drag });
      await verdict(page, 'heard-once is violated');

      const elsewhere = save('m/downloaded.json', await downloaded(page, 'Download scenario'));
      await page.getByText('put it in the folder that holds relay.model.ts').waitFor();
      expect(await replayFile(elsewhere)).toMatchObject({ ok: true, violated: ['heard-once'] });

      await choose(page, 'other.json', JSON.stringify({ model: '../other/relay.model.ts' }));
      await page.locator('.notice.problem', { hasText: 'never loads code' }).waitFor();
    }));

  it('follows a scenario after a reload, keeps Undo when the model is saved, and gives no verdict while it is broken', () =>
    served(stage(), [save('run.json', FAULTS)], async (page) => {
      await opened(page);
      await page.reload();
      await opened(page);
      save('run.json', { ...FAULTS, title: 'Renamed' });
      await page.getByRole('heading', { name: 'Renamed' }).waitFor();

      await seek(page, 9);
      await button(page, 'Explore from step 9').click();
      await take(page, 'sender does idle');
      await untilStep(page, 10);
      save('m/relay.model.ts', `${RELAY}\nconst = ;`);
      await verdict(page, 'No verdict: this run is out of date');
      expect(await page.locator('.violated').count()).toBe(0);
      save('m/relay.model.ts', MENDED);
      await verdict(page, 'No violation in 10 steps');
      await page.getByRole('link', { name: 'Gallery' }).click();
      await page.goBack();
      await button(page, 'Undo').click();
      await page.getByRole('heading', { name: 'Renamed', exact: true }).waitFor();
    }));

  it('says that the server has stopped, and catches up when it starts again', () =>
    served(stage(), [save('run.json', FAULTS)], async (page, viewer) => {
      await verdict(page, 'heard-once is violated');
      await viewer.close();
      await page.getByText('weft view has stopped').waitFor();
      save('m/relay.model.ts', MENDED);
      const again = await serveViewer([join(folder, 'run.json')], Number(new URL(viewer.url).port));
      try {
        await verdict(page, 'No violation in 10 steps');
        expect(await page.getByText('weft view has stopped').count()).toBe(0);
        await page.close();
      } finally {
        await again.close();
      }
      // The browser logs each attempt to connect.
      expect(
        stage()
          .problems.splice(0)
          .filter((problem) => !problem.includes('net::ERR_')),
      ).toEqual([]);
    }));

  it('keeps a scenario that is too long for a link through a reload', async () => {
    const page = await stage().visit();
    const description = Array.from({ length: 40_000 }, (_, at) => Math.sin(at).toString(36).slice(-4)).join(' ');
    await choose(page, 'long.json', JSON.stringify({ model: 'two-phase', title: 'Wordy', description }));
    await opened(page);
    await seek(page, 2);
    await page.waitForFunction(() => history.state.step === 2);
    await page.reload();
    await opened(page);
    expect([new URL(page.url()).hash, await page.title(), await stepOf(page)]).toEqual([
      '#too-long-for-a-link',
      'Wordy · Weft',
      2,
    ]);
  });

  it('leaves a playing story for the gallery, finds the place there again, and remembers the theme', async () => {
    const page = await stage().visit();
    await button(page, 'Switch between light and dark').click();
    const card = button(page, /Two sweepers make way/).first();
    await card.scrollIntoViewIfNeeded();
    const top = await page.evaluate(() => scrollY);
    await card.click();
    await opened(page);
    await page.keyboard.press('k');
    await page.evaluate(() => {
      document.querySelector('a[href="#gallery"]').click();
    });
    await page.locator('.gallery').waitFor();
    expect([top > 0, await page.evaluate(() => [scrollY, location.hash])]).toEqual([true, [top, '#gallery']]);
    await page.reload();
    expect(await page.locator('html').getAttribute('data-theme')).toBe('dark');
  });
});
