import { expect, it } from 'vitest';
import { button, focused, inSight, scenarioIn, stepOf, take, untilStep, verdict } from './actions.ts';
import { accessibilityFindings, seek, settled, showTab } from './harness.ts';
import { describeViewer } from './suite.ts';

const [SYNC, VAULT] = ['test/cases/users/sync-rejoin.json', 'test/viz/fixtures/vault.json'];
const [sync, vault] = [await scenarioIn(SYNC), await scenarioIn(VAULT)];
const [long, many] = await Promise.all(['long', 'many'].map((name) => scenarioIn(`test/viz/fixtures/${name}.json`)));
const PHONE = { width: 390, height: 844 };

const texts = (page, selector) => page.locator(selector).allInnerTexts();
const fields = (page, kind) =>
  page
    .locator(`[data-field].${kind}`)
    .evaluateAll((all) => all.map((it) => `${it.closest('tr').dataset.actor}.${it.dataset.field}`));

describeViewer(
  'reading a trace',
  (stage) => {
    it('opens a long one on the causes of its violation, with the differing replica in sight', async () => {
      const page = await stage().open(long);
      expect(await texts(page, '.text-card.text-differs:first-child .text-heading strong')).toEqual(['D']);
      expect(await page.locator('.canvas .folded').count()).toBeGreaterThan(0);
      expect(await page.locator('.story').innerText()).not.toMatch(/\p{Ideographic}/u);
      await page.locator('.verdict summary').first().click();
      expect(
        await page
          .locator('.verdict pre')
          .first()
          .evaluate((pre) => pre.scrollWidth - pre.clientWidth),
      ).toBe(0);
      expect(await accessibilityFindings(page)).toEqual([]);

      await button(page, 'Causes').click();
      await button(page, /earlier steps/).click();
      expect([await stepOf(page), await button(page, 'Causes').getAttribute('aria-pressed')]).toEqual([260, 'true']);
      await button(page, /^Fold \d+ unrelated/).click();
      expect(await page.locator('.steps .fold, .canvas .folded').count()).toBe(0);
    });

    it('searches the steps, and follows a message from its receipt to its sending and back', async () => {
      const page = await stage().open(long);
      await page.getByLabel('Search steps').fill('D COMPACTS');
      expect((await texts(page, '.steps .number')).at(-1)).toBe('260');
      expect((await texts(page, '.steps .sentence')).every((text) => text.includes('compacts'))).toBe(true);
      await page.keyboard.press('Enter');
      expect(await stepOf(page)).toBeLessThan(260);

      await seek(page, 255);
      const ends = page.locator('.messages li').first().getByRole('button');
      const sent = Number((await ends.first().innerText()).replace('step ', ''));
      await ends.first().click();
      await untilStep(page, sent);
      expect(await page.locator('.canvas .message.followed.delivered').count()).toBe(1);
      const [ring, window] = await Promise.all(
        ['.canvas .ring', '.canvas'].map((it) => page.locator(it).boundingBox()),
      );
      expect(ring.x - window.x, 'what led up to the step is in sight').toBeGreaterThan(window.width / 2);
      await ends.last().click();
      await untilStep(page, 255);
    });

    it('hides idle lanes of a wide one, and keeps the current lane in sight when all are shown', async () => {
      const page = await stage().open(many);
      expect(await page.locator('.names title').allTextContents()).toEqual(['C', 'M8', 'M9', '7 others']);
      await page.locator('.lanes summary').click();
      for (let manager = 1; manager <= 7; manager++) await page.getByLabel(`M${manager}`, { exact: true }).check();
      for (const step of [5, 2]) {
        await seek(page, step);
        expect(await inSight(page, '.canvas .ring', '.spacetime')).toBe(true);
      }
    });

    it("shows a user's model as a table, with what the step changed and what the property read", async () => {
      const page = await stage().open(sync);
      expect(await page.getByRole('tab', { selected: true }).innerText()).toBe('State');
      expect(await fields(page, 'read')).toEqual(['A.version', 'A.doc', 'B.version', 'B.doc']);
      expect(await fields(page, 'changed')).toEqual(['B.version', 'B.doc', 'B.pending']);
      expect(await page.locator('.canvas .caption').allTextContents()).toContain('hello');
      expect(await texts(page, '.steps .sentence')).toContain('server receives ack from A');
      expect(await accessibilityFindings(page)).toEqual([]);
    });

    it('shows starts, children, values that are not JSON, a constraint, and a picture from the model', async () => {
      const page = await stage().open(vault, { step: 5 });
      const picture = page.locator('img.picture');
      expect(decodeURIComponent(await picture.getAttribute('src'))).toContain('1 stored');
      expect(await picture.evaluate((image) => image.decode().then(() => image.naturalWidth))).toBe(240);
      await showTab(page, 'State');
      expect(await page.locator('[data-field=blobs]').innerText()).toContain('Map {"notes": <300 bytes');
      await seek(page, 0);
      expect(await page.locator('.panels').innerText()).toContain('several starts');

      await showTab(page, 'Machines');
      const told = [];
      for (const step of [2, 3, 4])
        told.push(await seek(page, step).then(() => texts(page, '.machines-where, .machines-kin')));
      expect(told).toEqual([
        ['client went from idle to saving', 'Its children: job (waiting).'],
        ['client/job went from waiting to sending', 'A child of client.'],
        ['client went from saving to idle', 'Its children: job (ended).'],
      ]);
      await seek(page, 6);
      expect(await texts(page, '.machines-context [data-change=changed]')).toEqual([
        expect.stringContaining('null → RangeError("gone")'),
      ]);

      await button(page, 'Explore from step 6').click();
      await take(page, 'radio sends');
      await page.getByText('At step 7 the run leaves the constraint offline').waitFor();
      await take(page, 'client does crash');
      await untilStep(page, 8);
      await verdict(page, 'vault signals lost("notes") in step 6');
    });

    it('is worked by keyboard: in the list, in a box that scrolls, and from a fold that is drawn anew', async () => {
      const page = await stage().open(await scenarioIn('scenarios/snapshots/deletes-a-fresh-snapshot.json'), {
        step: 3,
      });
      await page.locator('.steps [aria-current]').press('ArrowDown');
      expect(await stepOf(page)).toBe(4);
      await page.keyboard.press(' ');
      await button(page, 'Pause').click();

      await seek(page, 4);
      await showTab(page, 'Machines');
      await page.getByLabel('Whole chart').check();
      const chart = page.getByRole('group', { name: 'Statechart' });
      const left = await chart.evaluate((box) => box.scrollLeft);
      await chart.press(left > 0 ? 'ArrowLeft' : 'ArrowRight');
      await expect.poll(() => chart.evaluate((box) => box.scrollLeft), { timeout: 60_000 }).not.toBe(left);
      expect(await stepOf(page)).toBe(4);
      await page.locator('.machines-context summary').first().press('ArrowRight');
      await settled(page);
      expect([await stepOf(page), await focused(page)]).toEqual([5, 'tabpanel']);
    });

    it('cuts no line of an explanation off, and scrolls a tall one by keyboard', async () => {
      const lemma = await scenarioIn('scenarios/marks/compensation-lemma.json');
      const page = await stage().open(lemma, { viewport: { width: 1280, height: 560 } });
      const account = page.getByRole('region', { name: 'What happened' });
      const overflow = (box) => box.scrollWidth - box.clientWidth;
      expect([await account.evaluate(overflow), await account.locator('pre').first().evaluate(overflow)]).toEqual([
        0, 0,
      ]);
      await account.press('ArrowDown');
      await expect.poll(() => account.evaluate((box) => box.scrollTop), { timeout: 60_000 }).toBeGreaterThan(0);
      expect(await stepOf(page)).toBe(lemma.steps.length);
    });

    it('on a phone, stays where it is when the player takes the focus, and has a slider for a finger', async () => {
      const page = await stage().open(sync, { viewport: PHONE, colorScheme: 'dark' });
      await button(page, 'Previous step').evaluate((it) => it.focus({ preventScroll: true }));
      await page.keyboard.press('Tab');
      expect([await focused(page), await page.evaluate(() => scrollY)]).toEqual(['Play', 0]);
      expect((await page.getByRole('slider').boundingBox()).height).toBeGreaterThanOrEqual(24);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
      expect(await inSight(page, '.messages li', '.messages')).toBe(true);
      expect(await accessibilityFindings(page)).toEqual([]);
    });

    it('leads the gallery with stories by kind, marks liveness, folds the rest, and words a refusal', async () => {
      const page = await stage().visit();
      expect(await page.locator('.cards').last().locator('.chip').allInnerTexts()).toEqual(
        Array(3).fill(expect.stringContaining('liveness')),
      );
      expect(await page.locator('.shelf li:visible').count()).toBe(0);
      await page.getByRole('searchbox').fill('insert is delivered twice refused');
      await page.locator('.shelf .rows button').first().click();
      expect(await page.locator('.notice.problem p').innerText()).toMatch(/was already delivered\.?$/);
      await page.getByRole('searchbox').fill('');
      await button(page, /steno: a power loss/)
        .first()
        .click();
      await page.locator('.programs-line.thrown').waitFor();
    });
  },
  [SYNC, VAULT],
);
