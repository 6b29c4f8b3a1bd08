import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { accessibilityFindings, PHONE, seek, settled, showTab } from '../harness.ts';
import { describeViewer } from '../suite.ts';
import { shipped } from './traces.ts';

const PLAYER = 'test/viz/panels/fixtures/player.json';
const MARKUP = '<img src=x onerror=alert(1)>';

const texts = (page, selector) => page.locator(selector).allTextContents();
const attributes = (page, selector, name) =>
  page.locator(selector).evaluateAll((elements, key) => elements.map((element) => element.getAttribute(key)), name);
const lit = (page) => attributes(page, '[data-light=active]', 'data-name');
const records = (page) =>
  page
    .locator('.marks-record')
    .evaluateAll((all) => all.map((it) => `${it.children[2].textContent} ${it.dataset.status}`));

/** Steps forward, and counts the animations that this starts among `selector`. */
async function animationsOnStep(page, selector) {
  await page.evaluate(() => {
    // An earlier step's animation may still be running on the same element.
    for (const animation of document.getAnimations()) animation.cancel();
    window.animated = [];
    const note = () => window.animated.push(...document.getAnimations().map(({ effect }) => effect.target));
    new MutationObserver(note).observe(document.querySelector('.panels'), { attributeFilter: ['data-frame'] });
  });
  await page.getByRole('tabpanel').press('ArrowRight');
  await settled(page);
  return page.evaluate((wanted) => window.animated.filter((target) => target.matches(wanted)).length, selector);
}

describeViewer(
  'the panels',
  (stage) => {
    it('draw a user’s chart with its active states lit, and its context against the step before', async () => {
      const page = await stage().open(JSON.parse(readFileSync(PLAYER, 'utf8')), { step: 2 });
      await showTab(page, 'Machines');
      expect(await lit(page)).toEqual(['playing', 'list']);
      expect(await attributes(page, '.machines-state', 'data-type')).toEqual(
        expect.arrayContaining(['parallel', 'compound', 'deep-history', 'final', 'any']),
      );
      expect(await texts(page, '.machines-label text')).toEqual(
        expect.arrayContaining(['play [not isEmpty]', 'or isLoud]', '(to last)']),
      );
      expect(await texts(page, '[data-change=changed]')).toEqual(['~volume1 → 2']);
      expect(await texts(page, '[data-change=added]')).toEqual(['+1{title: "new", plays: 0}']);
      expect(await page.locator('.machines-context').innerText()).toContain(MARKUP);
      await page.locator('summary', { hasText: '5 unchanged items' }).press('Enter');
      expect(await page.locator('.machines-context').innerText()).toContain('title: "f"');
      expect(await accessibilityFindings(page)).toEqual([]);
      await seek(page, 5);
      expect(await lit(page)).toEqual(['gone']);
    });

    it('explain a wrong read by its anchors, and animate the cut that caused it', async () => {
      const page = await stage().open(shipped('marks/reanchor-straggler'), { reducedMotion: 'no-preference' });
      expect(await texts(page, '.text-difference')).toEqual(['“n” is plain here, but bold in the twin.']);
      expect(await texts(page, '[data-replica=B] .text-wrong')).toEqual(['nn']);
      expect(await records(page)).toEqual(['L live', 'n live', 'd dropped']);
      expect(await attributes(page, '.marks-rehoming', 'data-kind')).toEqual(['moved', 'slides']);
      expect(await texts(page, '.marks-notes p')).toEqual([
        'For bold here, a cut moved its end from “d” to “L”, for good.',
        'In the twin, “d” is deleted, so its end slides left to “n”.',
      ]);
      await seek(page, 10);
      expect(await records(page)).toEqual(['L live', 'd dead']);
      expect(await animationsOnStep(page, '.marks-record rect')).toBeGreaterThan(0);
      expect(await records(page)).toEqual(['L live', 'n awaited', 'd dropped']);
      await page.getByRole('button', { name: 'A', exact: true }).press('Enter');
      expect(await records(page)).toEqual(['L live', 'n live', 'd dead']);
    });

    it('show retained records and a frozen group, on a phone in the dark', async () => {
      const page = await stage().open(shipped('marks-history/d3-h-a'), {
        step: 9,
        viewport: PHONE,
        colorScheme: 'dark',
      });
      expect(await records(page)).toEqual(['A live', 'x retained', 'g awaited', 'y retained', 'B live']);
      expect(await texts(page, '.marks-delta.marks-frozen')).toEqual(['+3', '+1']);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(PHONE.width);
      expect(await accessibilityFindings(page)).toEqual([]);
    });

    it('show a verdict going stale, and close in on the active part of a large chart', async () => {
      const scenario = shipped('snapshots/deletes-a-fresh-snapshot');
      const page = await stage().open(scenario, { step: 10, reducedMotion: 'no-preference' });
      expect(await texts(page, '.directory .chip')).toEqual(['drop: superseded', 'keep: selected']);
      expect(await texts(page, '.directory-stale')).toEqual([]);
      expect(await animationsOnStep(page, 'tr[data-change=renamed]')).toBeGreaterThan(0);
      expect(await texts(page, '.directory-stale')).toEqual([
        'Stale: it read cutoff 1, since replaced',
        'Stale: would now be superseded',
      ]);
      expect(await texts(page, '.directory-where')).toEqual(['Pruning. Next: delete snap-a.bin.', 'Finished.']);
      await page.emulateMedia({ reducedMotion: 'reduce' });
      expect(await animationsOnStep(page, 'tr[data-change=removed]')).toBe(0);
      expect(await texts(page, '.directory del.directory-name')).toEqual(['snap-a.bin']);
      expect(await accessibilityFindings(page)).toEqual([]);

      await showTab(page, 'Machines');
      const near = await page.locator('.machines-state').count();
      await page.getByLabel('Whole chart').check();
      expect(await page.locator('.machines-state').count()).toBeGreaterThan(2 * near);
      expect(await lit(page)).toEqual(['listing']);
    });

    it('keep a file name as text, and a finished doctor’s verdict, on a phone', async () => {
      const name = `snap-${MARKUP}.bin`;
      const params = { files: [{ name, body: 'garbage' }], processes: [{ role: 'doctor' }] };
      const page = await stage().open({ model: 'snapshots', params }, { viewport: PHONE });
      expect(await texts(page, '.directory-name')).toEqual([name]);
      expect(await texts(page, '.directory .chip')).toEqual(['drop: unusable']);
      expect(await page.locator('.panels img').count()).toBe(0);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(PHONE.width);
    });

    it('show text and files together for a workspace', async () => {
      const page = await stage().open(shipped('workspace/flaw-truncate-log'));
      expect(await texts(page, '.text-difference')).toEqual(['“a” is not in the twin.']);
      expect(await texts(page, '.directory-summary')).toEqual(['A-disk holds 0 snapshots']);
    });

    it('show a library’s text over its twin’s, and what the library threw', async () => {
      const page = await stage().open(shipped('loro/shallow-snapshot-in-flight'));
      const [diverged, missing, thrown] = await texts(page, '[data-replica=A] .text-difference');
      expect(diverged).toBe('It has the same ops as B, and reads otherwise.');
      expect(missing).toMatch(/is missing here/);
      expect(thrown).toMatch(/^The library threw: .*shallow/);
      expect(await texts(page, '[data-replica=B] .text-difference')).toEqual([
        'It has the same ops as A, and reads otherwise.',
      ]);
    });
  },
  [PLAYER],
);
