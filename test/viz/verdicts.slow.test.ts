import { expect, it } from 'vitest';
import { check } from '../../sim/check/check.ts';
import { configure } from '../../sim/model/configure.ts';
import { loadModel } from '../../sim/node/models.ts';
import { printReport } from '../../sim/report/print-report.ts';
import { replay } from '../../sim/trace/replay.ts';
import { button, downloaded, focused, outcome, property, scenarioIn, take, untilStep, verdict } from './actions.ts';
import { opened, showTab } from './harness.ts';
import { describeViewer } from './suite.ts';

const DOUBTFUL = './test/viz/fixtures/doubtful.model.ts';
const race = await scenarioIn('scenarios/snapshots/deletes-a-fresh-snapshot.json');
const flagship = await scenarioIn('scenarios/marks/reanchor-straggler.json');
const livelock = await scenarioIn('scenarios/sweepers/both-yield.json');
const RACE = 'deletes-only-what-it-judged';

async function runPage(stage, request) {
  const page = await stage.visit(`#run=${encodeURIComponent(JSON.stringify(request))}`);
  await page.locator('.property').first().waitFor();
  return page;
}

async function adopt(page, name, value) {
  await page.getByLabel('Parameter').selectOption(name);
  await page.getByLabel(`Other ${name}`).selectOption(value);
  await page.locator('.compare').getByRole('button', { name: 'Open' }).click();
  await page.getByRole('heading', { name: `(with ${name} = ${value})` }).waitFor();
}

describeViewer(
  'a verdict in the viewer',
  (stage) => {
    it('keeps an opt-in property through a variant, its file and its link, and back', async () => {
      const page = await stage().open(race);
      await showTab(page, 'Compare');
      await adopt(page, 'locking', 'directory');
      const saved = JSON.parse(await downloaded(page, 'Download scenario'));
      expect(saved).toMatchObject({ judge: [RACE], expect: { violates: null } });
      // The lock blocks a step, so only the steps before it are kept.
      expect(await replay((await loadModel('snapshots')).model, saved)).toMatchObject({ ok: true });

      const other = await stage().open({ ...saved, steps: race.steps, params: race.params });
      await verdict(other, `${RACE} is violated`);
      await adopt(page, 'locking', 'none');
      expect(await page.locator('h1').innerText()).toBe(`${race.title} (with locking = none)`);
      expect(JSON.parse(await downloaded(page, 'Download scenario')).judge).toEqual([RACE]);
    });

    it('keeps an opt-in property, and Undo, through a branch and a reload', async () => {
      const page = await stage().open(race, { step: 10 });
      await button(page, 'Explore from step 10').click();
      await take(page, 'clock');
      await verdict(page, 'No violation in 11 steps');
      await page.reload();
      await take(page, 'Q renames');
      await untilStep(page, 12);
      await take(page, 'P unlinks');
      await verdict(page, `${RACE} is violated at step 13`);
      expect(await page.locator('h1').innerText()).toBe(`A branch of “${race.title}”`);
      for (const step of [12, 11, 10])
        await button(page, 'Undo')
          .press('Enter')
          .then(() => untilStep(page, step));
      expect([await page.locator('h1').innerText(), await focused(page)]).toEqual([race.title, 'Undo']);
    });

    it('carries the judged properties from a story to Run, and keeps the report when its counterexample opens', async () => {
      const page = await stage().open(race);
      await page.locator('.setup button').click();
      expect(await property(page, RACE).isChecked()).toBe(true);
      await button(page, 'Check').click();
      await button(page, 'Open the counterexample').click();
      await verdict(page, `${RACE} is violated`);
      await page.goBack();
      await page.getByRole('heading', { name: '✕ Violated' }).waitFor();
      expect(await button(page, 'Cancel').count()).toBe(0);
    });

    it('is the report of the command line, and goes when any part of the request changes', async () => {
      const page = await runPage(stage(), { model: 'two-phase', params: { flaw: 'early-commit' } });
      const { model } = await loadModel('two-phase');
      const report = await check(configure(model, { params: { flaw: 'early-commit' } }));
      const text = printReport(report, model, (await replay(model, report.counterexample)).trace);
      const changes = [
        () =>
          page
            .getByLabel('maxStates')
            .fill('999999')
            .then(() => page.keyboard.press('Tab')),
        () => property(page, 'decided').check(),
        () => page.getByLabel('Make random runs').check(),
      ];
      for (const [index, change] of changes.entries()) {
        await page.getByLabel('maxStates').press('Enter');
        await outcome(page, 'Violated');
        if (index === 0)
          expect([await page.locator('.report').textContent(), await focused(page)]).toEqual([text, 'Check']);
        await change();
        expect(await page.locator('.outcome').innerText()).toBe('');
      }
      await page.reload();
      expect(await property(page, 'decided').isChecked()).toBe(true);
      expect(await page.getByLabel('flaw').inputValue()).toBe('early-commit');
      await button(page, 'Simulate').waitFor();
    });

    it('keeps ticks as properties come and go, and judges nothing if none is ticked', async () => {
      const page = await runPage(stage(), { model: 'marks', preset: 'smoke' });
      await property(page, 'garbage-eventually-collected').check();
      await page.getByLabel('policy').selectOption('reanchor');
      await property(page, 'dead-anchor-retained').waitFor({ state: 'detached' });
      expect(await page.locator('.outcome').innerText()).toBe('');
      expect(await property(page, 'garbage-eventually-collected').isChecked()).toBe(true);

      await page.getByLabel('Model', { exact: true }).selectOption('sweepers');
      for (const name of ['one-at-a-time', 'no-deadlock']) await property(page, name).uncheck();
      await button(page, 'Check').click();
      await outcome(page, 'No property is ticked');
      expect(await page.locator('.property :checked').count()).toBe(0);
    });

    it('is never green where a property checked nothing, or cannot be decided yet', async () => {
      const page = await runPage(stage(), { model: DOUBTFUL });
      await button(page, 'Check').click();
      await page.getByRole('heading', { name: '? Inconclusive' }).waitFor();
      expect(await page.locator('.outcome .good').count()).toBe(0);
      await button(page, 'Play by hand').click();
      await take(page, 'C0 does add');
      await verdict(page, /Inconclusive after 1 step[\s\S]*"close" checks nothing/);
      await showTab(page, 'Compare');
      await page.locator('.outcome.second .verdict.clean').waitFor();
      expect(await page.locator('.account .clean, .outcome.first .clean').count()).toBe(0);

      const other = await stage().open(livelock, { step: 1 });
      await button(other, 'Explore from step 1').click();
      await take(other, 'P does look');
      await verdict(other, 'swept is undecided');
      await take(other, 'P does finish');
      await untilStep(other, 3);
      expect(await other.locator('.clean').count()).toBe(0);
    });

    it('stops a search at its memory bound, with no verdict', async () => {
      const options = { maxMemoryMB: 8, maxStates: 200_000, probe: false };
      const page = await runPage(stage(), { model: 'marks', params: { inserts: 4 }, options });
      await button(page, 'Check').click();
      await outcome(page, 'Inconclusive');
      const report = await page.locator('.report').innerText();
      expect(report).toContain('The search reached its limit of 8 MB');
      // The table of states is then far below the bound: it is the actors' data that counts.
      expect(Number(/Searched ([\d,]+)/.exec(report)[1].replaceAll(',', ''))).toBeLessThan(50_000);
    });

    it('shows the steps that make a model throw, on Run and in Explore', async () => {
      const page = await runPage(stage(), { model: DOUBTFUL, params: { counters: 2, throwsAt: 2 } });
      await button(page, 'Check').click();
      await outcome(page, /It overflowed[\s\S]*These steps reach it/);
      await button(page, 'Open these steps').click();
      await verdict(page, /Step \d, C\d add, fails: .*It overflowed/);
      await button(page, /^Explore/).click();
      await page.locator('.action', { hasText: 'throws' }).first().waitFor();
    });

    it('opens any model at step 0, to be judged on the properties that are ticked', async () => {
      const page = await stage().visit();
      await button(page, 'Play by hand: two-phase').click();
      await opened(page);
      await page.locator('.judged summary').click();
      await property(page, 'decided').check();
      await verdict(page, 'decided is undecided');
      await take(page, 'M1 prepares');
      await untilStep(page, 1);
      expect(JSON.parse(await downloaded(page, 'Download scenario')).judge).toEqual(['decided']);
    });

    it('says what became of a scenario that is kept as fixed, and saves it whole', async () => {
      const fixed = {
        ...flagship,
        params: { ...flagship.params, policy: 'retention-roots' },
        expect: { fixed: ['reads-identical'] },
      };
      const page = await stage().open(fixed);
      expect(await page.locator('.account').innerText()).toContain(
        'Kept as fixed: the model follows 12 of its 12 steps',
      );
      expect(JSON.parse(await downloaded(page, 'Download scenario'))).toMatchObject(fixed);
    });

    it('leaves a run as it is if none is shorter, and says so if shrinking is stopped', async () => {
      const page = await stage().open(flagship);
      const before = await downloaded(page, 'Download scenario');
      await button(page, 'Shrink').click();
      await page.getByText('No shorter run was found.').waitFor();
      expect(await downloaded(page, 'Download scenario')).toBe(before);

      const long = await stage().open({
        ...(await scenarioIn('test/viz/fixtures/long.json')),
        title: 'Long',
        description: 'Told.',
      });
      await button(long, 'Look for a shorter run').click();
      await long.getByText(/^Shrinking: 260/).waitFor();
      await button(long, 'Stop shrinking').click();
      await long.getByText(/^Stopped shrinking, having got from 260/).waitFor();
      expect(JSON.parse(await downloaded(long, 'Download scenario'))).toMatchObject({
        title: 'Long',
        description: 'Told.',
      });
    });

    it('ends a shrinking for a step that is taken meanwhile, and keeps that step', async () => {
      const page = await stage().open(await scenarioIn('test/viz/fixtures/long.json'), { step: 0 });
      await button(page, 'Explore from step 0').click();
      await page.locator('.explore[data-frame="0"]').waitFor();
      // In one task, so that no shorter run can come between the two.
      await page.evaluate(() => {
        document.querySelector('.offer button').click();
        [...document.querySelectorAll('.action')].at(-1).click();
      });
      await page.getByText('Stopped shrinking, with the run as it was.').waitFor();
      await page.locator('.position', { hasText: /^1 \/ 1$/ }).waitFor();
      expect(JSON.parse(await downloaded(page, 'Download scenario')).steps).toHaveLength(1);
    });

    it('says that a run which keeps going was cut short', async () => {
      const options = { runs: 1e9, keepGoing: true, shrink: false };
      const request = { model: 'two-phase', params: { flaw: 'early-commit' }, method: 'simulate', options };
      const page = await runPage(stage(), request);
      await button(page, 'Simulate').click();
      await outcome(page, /failed\s*[1-9]/);
      await button(page, 'Cancel').click();
      await outcome(page, /Violated\s*Cancelled: /);
    });

    it('remembers what is compared, starts on another value, and takes no missing fault for a typo', async () => {
      const page = await stage().open(await scenarioIn('test/viz/fixtures/drop.json'));
      await showTab(page, 'Compare');
      await page
        .locator('.outcome.second', {
          hasText: /Step 2, “The network loses.*” is not enabled|is not enabled with faults = \[\]/,
        })
        .waitFor();
      expect(await page.locator('.outcome.second').textContent()).not.toContain('Did you mean');
      await page.getByLabel('Parameter').selectOption('markTypes');
      await page.getByText('Choose another value of markTypes.').waitFor();
      await showTab(page, 'State');
      await showTab(page, 'Compare');
      expect(await page.getByLabel('Parameter').inputValue()).toBe('markTypes');
    });
  },
  [DOUBTFUL],
);
