// The manual's picture of vitest's UI: the failing test of docs/tutorials/keep.md, in a project made for it.
// It uses the built package, so run `npm run build` first.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { launch } from '../test/viz/harness.ts';

const PAGE = 'docs/tutorials/keep.md';
const OUTPUT = 'docs/pictures/vitest-ui.png';

const project = mkdtempSync(join(tmpdir(), 'weft-vitest-'));
// A copy, as a link would put the checkout's path into the stack trace, and so into the picture.
const installed = join(project, 'node_modules/weft-testbed');
for (const name of ['dist', 'package.json']) cpSync(name, join(installed, name), { recursive: true });
symlinkSync(resolve('node_modules'), join(installed, 'node_modules'));
for (const name of ['vitest', '@vitest', 'xstate']) {
  symlinkSync(resolve('node_modules', name), join(project, 'node_modules', name));
}
writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
cpSync('starter/race.model.ts', join(project, 'race.model.ts'));
const [, test] = /```ts file=race.test.ts\n(.*?)```/s.exec(readFileSync(PAGE, 'utf8')) ?? [];
writeFileSync(join(project, 'race.test.ts'), test);
const steps = [{ actor: 'writer', do: 'save' }];
mkdirSync(join(project, 'regressions'));
writeFileSync(join(project, 'regressions/early-sweep.json'), JSON.stringify({ model: '../race.model.ts', steps }));

const flags = ['--ui', '--watch', '--no-open', '--api.host=127.0.0.1', '--testTimeout=240000'];
const vitest = spawn(resolve('node_modules/.bin/vitest'), flags, {
  cwd: project,
  env: { ...process.env, NO_COLOR: '1' },
});
const browser = await launch();
try {
  let url = '';
  for await (const line of createInterface(vitest.stdout)) {
    url ||= /http:\S+/.exec(line)?.[0] ?? '';
    if (line.includes('Watching for file changes')) break;
  }
  const page = await browser.newPage({ viewport: { width: 1180, height: 900 }, colorScheme: 'light' });
  page.setDefaultTimeout(120_000);
  await page.goto(url);
  await page.getByText('safe with GC').first().click();
  await page.locator('img[src^="data:image/svg"]').first().scrollIntoViewIfNeeded();
  await page.screenshot({ path: OUTPUT });
  console.log(`Wrote ${OUTPUT}`);
} finally {
  await browser.close();
  if (vitest.kill()) await once(vitest, 'exit');
  rmSync(project, { recursive: true });
}
