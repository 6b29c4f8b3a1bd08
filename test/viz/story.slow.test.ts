import { expect, it } from 'vitest';
import { readScenario } from '../../sim/node/scenarios.ts';
import { button, stepOf, untilStep } from './actions.ts';
import { seek, settled, showTab } from './harness.ts';
import { describeViewer } from './suite.ts';

const FAULTS = 'test/viz/fixtures/faults.json';
const flagship = (await readScenario('scenarios/marks/reanchor-straggler.json')).scenario;
const faults = (await readScenario(FAULTS)).scenario;
const idle = { actor: 'sender', do: 'idle' };

const drawn = (page, selector) => page.locator(`.canvas ${selector}`);
const sentences = (page) => page.locator('.steps .sentence').allInnerTexts();

describeViewer(
  'a scenario in the viewer',
  (stage) => {
    it('opens at the violation, and says what went wrong without scrolling', async () => {
      const page = await stage().open(flagship);
      expect(await stepOf(page)).toBe(flagship.steps.length);
      expect(await page.locator('.verdict').first().innerText()).toMatch(
        /reads-identical is violated at step 12[\s\S]*twin/,
      );
      expect(await sentences(page)).toHaveLength(flagship.steps.length + 1);
      for (const selector of ['.verdict', '.steps [aria-current]', '.spacetime', '.player', '.tabs']) {
        const { y, height } = await page.locator(selector).first().boundingBox();
        expect(y + height, selector).toBeLessThanOrEqual(720);
      }
      expect(await page.locator('.names text').allTextContents()).toEqual(['AA', 'BB', 'certifiercertifier']);
    });

    it('draws the cut across the lanes, with the straggler crossing it', async () => {
      const page = await stage().open(flagship);
      const [cut, straggler] = await Promise.all(
        ['path.cut', '.message.highlight'].map((selector) => drawn(page, selector).boundingBox()),
      );
      expect(straggler.x).toBeLessThan(cut.x);
      expect(straggler.x + straggler.width).toBeGreaterThan(cut.x + cut.width);
      expect(await drawn(page, '.note.highlight').textContent()).toBe('straggler');
    });

    it('tells the fates of messages apart without colour, and shows partitions and crashes', async () => {
      const page = await stage().open(faults);
      const dashes = await Promise.all(
        ['delivered', 'duplicated', 'dropped', 'in-flight'].map((fate) =>
          drawn(page, `.message.${fate}`).evaluate((line) => getComputedStyle(line).strokeDasharray),
        ),
      );
      expect(new Set(dashes).size).toBe(4);
      expect(await drawn(page, '.partition').count()).toBe(1);
      expect(await drawn(page, '.caption.fault').allTextContents()).toContain('crash');
      expect(await page.locator('.legend').innerText()).toMatch(/in flight\s+duplicate\s+lost/);
    });

    it('plays, steps, scrubs and jumps by keyboard alone', async () => {
      const page = await stage().open(flagship);
      const after = async (key) => page.keyboard.press(key).then(() => stepOf(page));
      expect([await after('Home'), await after('ArrowRight'), await after('ArrowRight')]).toEqual([0, 1, 2]);
      expect([await after('ArrowLeft'), await after('v'), await after('Home')]).toEqual([1, 12, 0]);
      for (const key of '+++') await page.keyboard.press(key);
      expect(await page.getByLabel('Speed').inputValue()).toBe('16');
      await page.keyboard.press(' ');
      await untilStep(page, 12);
      await button(page, 'Play').waitFor();

      const reached = new Set();
      for (let presses = 0; presses < 24; presses++) {
        await page.keyboard.press('Tab');
        reached.add(
          await page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent.trim()),
        );
      }
      expect([...reached]).toEqual(
        expect.arrayContaining(['Explore from step 12', 'Shrink', 'Play', 'Step', 'Causes']),
      );
      await page.getByRole('tab', { selected: true }).press('ArrowLeft');
      expect([await page.getByRole('tab', { selected: true }).innerText(), await stepOf(page)]).toEqual([
        'Compare',
        12,
      ]);
    });

    it('pauses, and has a button for each key', async () => {
      const page = await stage().open(flagship, { step: 0 });
      await button(page, 'Play').click();
      await button(page, 'Pause').click();
      await button(page, 'Play').waitFor();
      const seen = [];
      for (const name of ['Last step', 'Previous step', 'First step', 'Next step', 'Violation']) {
        await page.locator('.player').getByRole('button', { name }).click();
        seen.push(await stepOf(page));
      }
      expect(seen).toEqual([12, 11, 0, 1, 12]);
    });

    it.each([
      ['no-preference', true],
      ['reduce', false],
    ])('moves a message between steps only if motion is wanted: %s', async (reducedMotion, moves) => {
      const page = await stage().open(flagship, { step: 5, reducedMotion });
      const [before, atOnce] = await page.evaluate(() => {
        const place = () => document.querySelector('.packet.highlight').getAttribute('cx');
        const start = place();
        dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowRight' }));
        return [start, place()];
      });
      expect(atOnce === before).toBe(moves);
      await expect
        .poll(async () => Number(await drawn(page, '.packet.highlight').getAttribute('cx')), { timeout: 60_000 })
        .toBeGreaterThan(Number(before));
    });

    it('dims all but the causal past of a selected step', async () => {
      const page = await stage().open(flagship);
      const bright = () => drawn(page, '.number:not(.dimmed, .future)').allTextContents();
      await drawn(page, '.node').nth(7).click();
      expect(await bright()).toEqual(['2', '3', '6', '8']);
      expect(await page.locator('.steps .cause .number').allInnerTexts()).toEqual(['2', '3', '6', '8']);
      await page.keyboard.press('Escape');
      expect(await bright()).toHaveLength(8);
      await page.locator('.steps li').nth(4).click();
      expect(await bright()).toEqual(['1', '2', '4']);
    });

    it('shows the loop of a lasso, and plays round it', async () => {
      const steps = [{ actor: 'sender', do: 'post' }, faults.steps[8], idle, idle];
      const page = await stage().open({ model: faults.model, steps, loop: 2, expect: { violates: 'saved' } });
      expect(await page.locator('.verdict').innerText()).toContain('saved is violated by this run');
      expect(await page.locator('.steps .looped .number').allInnerTexts()).toEqual(['3', '4']);
      expect(await page.locator('.loop-note').innerText()).toContain('Back to step 3');
      expect(await drawn(page, '.note.loop').textContent()).toContain('repeats for ever');
      await seek(page, 3);
      await page.keyboard.press('k');
      await untilStep(page, 4);
      await untilStep(page, 3);
    });

    it('draws no more of a 2,000-step trace than of a 200-step one', async () => {
      const elements = [];
      for (const posts of [100, 1000]) {
        const steps = Array.from({ length: posts }, () => [faults.steps[0], faults.steps[8]]).flat();
        const page = await stage().open({ model: faults.model, params: { posts }, steps });
        await seek(page, posts);
        expect(await page.locator('.steps [aria-current] .number').innerText()).toBe(String(posts));
        expect(await drawn(page, '.number').allTextContents()).toContain(String(posts));
        elements.push(await page.locator('.story *').count());
      }
      expect(elements[1]).toBeLessThan(elements[0] * 1.1);
    });

    it('branches from any step, and undoes it', async () => {
      const page = await stage().open(flagship, { step: 10 });
      const original = await sentences(page);
      await button(page, 'Explore from step 10').click();
      await page.locator('.explore[data-frame="10"]').waitFor();
      expect(await page.locator('.explore h3').allInnerTexts()).toEqual(['A', 'B']);
      await page.locator('.action', { hasText: /B receives A's insert/ }).click();
      await page.locator('.verdict.clean').waitFor();
      await page.locator('.explore[data-frame="11"] .action', { hasText: /^\s*B compacts/ }).click();
      await untilStep(page, 12);
      expect((await sentences(page)).slice(0, 11)).toEqual(original.slice(0, 11));
      await button(page, 'Undo').click();
      await untilStep(page, 11);
      await button(page, 'Undo').click();
      await untilStep(page, 10);
      expect(await sentences(page)).toEqual(original);
      expect(await button(page, 'Undo').isDisabled()).toBe(true);

      await seek(page, 0);
      await page.getByLabel('Filter actions').fill('B deletes');
      await expect.poll(() => page.locator('.action', { hasText: /insert|bold/ }).count(), { timeout: 60_000 }).toBe(0);
      expect(await page.locator('.action').allInnerTexts()).toEqual(
        expect.arrayContaining(['B deletes L', 'B deletes d']),
      );
    });

    it('sets the same schedule under another parameter beside the first', async () => {
      const page = await stage().open(flagship);
      await showTab(page, 'Compare');
      const outcome = (side) => page.locator(`.compare .outcome.${side}`);
      await outcome('second').getByText('No violation in 12 steps').waitFor();
      expect(await page.getByLabel('Other policy').inputValue()).toBe('retention-roots');
      expect(await outcome('first').innerText()).toContain('reads-identical is violated');
      await page.locator('.state.second .panels[data-frame="12"]').waitFor();

      await page.getByLabel('Parameter').selectOption('cuts');
      await page.getByLabel('Other cuts').fill('0');
      await page.keyboard.press('Enter');
      await outcome('second')
        .getByText(/Step 6.* is not enabled/)
        .waitFor();
      await page.getByLabel('Other cuts').fill('-1');
      await page.keyboard.press('Enter');
      await outcome('second')
        .getByText(/cuts: Too small/)
        .waitFor();

      await page.getByLabel('Parameter').selectOption('policy');
      await page.locator('.compare').getByRole('button', { name: 'Open' }).click();
      await page.locator('.account .verdict.clean').waitFor();
      await settled(page);
      expect(await page.locator('.account .trouble').count()).toBe(0);
    });

    it('shrinks a counterexample in place, and undoes that', async () => {
      const steps = [...faults.steps.slice(0, 10), idle, idle];
      const page = await stage().open({ model: faults.model, steps, expect: { violates: 'heard-once' } });
      await button(page, 'Shrink').click();
      await page.getByText('Shrunk from 12 to 3 steps.').waitFor();
      expect(await sentences(page)).toHaveLength(4);
      expect(await page.locator('.verdict').innerText()).toContain('heard-once is violated at step 3');
      await button(page, 'Undo').click();
      await untilStep(page, 9);
      expect(await sentences(page)).toHaveLength(13);
    });
  },
  [FAULTS],
);
