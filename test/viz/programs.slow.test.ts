import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, it } from 'vitest';
import { readScenario } from '../../sim/node/scenarios.ts';
import { toHtml } from '../../sim/node/viewer/html.ts';
import { button, outcome, served } from './actions.ts';
import { accessibilityFindings, opened, seek } from './harness.ts';
import { describeViewer } from './suite.ts';

const folder = mkdtempSync(join(tmpdir(), 'weft-viewer-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function exported(stage, name) {
  const { scenario, loaded } = await readScenario(`scenarios/programs/${name}`);
  const html = await toHtml(scenario, loaded);
  writeFileSync(join(folder, 'export.html'), html);
  const page = await stage.visit(pathToFileURL(join(folder, 'export.html')).href, { offline: true });
  await opened(page);
  return { html, page, scenario };
}

describeViewer('programs in the viewer', (stage) => {
  it.each(readdirSync('scenarios/programs').filter((name) => name.endsWith('.json')))(
    'plays %s offline, to its violation',
    async (name) => {
      const { html, page, scenario } = await exported(stage(), name);
      expect(await page.getByRole('slider').inputValue()).toBe(String(scenario.steps.length));
      expect(await page.locator('.programs-line.thrown').first().innerText()).toContain('assert');
      expect(html).not.toContain(process.cwd());
    },
  );

  it('searches within a bound on preemptions, and does not say that the program holds', async () => {
    await served(stage(), ['./test/cases/scale/engine.model.ts'], async (page) => {
      await page.getByLabel('procs').fill('2');
      await page.getByLabel('maxPreemptions').fill('0');
      await button(page, 'Check').click();
      await outcome(page, 'No violation found');
      expect(await page.locator('.report').innerText()).toContain('no run with up to 0 preemptions fails');
    });
  });

  it('marks the line of each step, and shows what is not synced and what a power loss took', async () => {
    const { page } = await exported(stage(), 'steno-empties-its-file.json');
    const rows = async () =>
      (await page.locator('.programs-row').allInnerTexts()).map((row) => row.replace(/\s+/g, ' '));
    await seek(page, 3);
    expect(await page.locator('.programs-line.marked').first().innerText()).toContain("new Writer('/db.json')");
    expect(await rows()).toEqual(['/.db.json.tmp "new" bytes and name not synced', '/db.json "old" synced']);
    await seek(page, 10);
    expect(await rows()).toEqual(['/db.json empty before the power loss: "new"']);
    expect(await accessibilityFindings(page)).toEqual([]);
  });
});
