import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PACKAGE_ROOT } from '../../sim/node/package.ts';
import { folderWith, said, start } from '../sim/cli/harness.ts';

test('the demo shows its starting text, and serves a page that is titled with its question', async () => {
  const tsx = join(PACKAGE_ROOT, 'node_modules/.bin/tsx');
  const demo = start(tsx, [join(PACKAGE_ROOT, 'scripts/start.ts'), '--no-open'], folderWith());
  onTestFinished(async () => void (demo.kill() && (await once(demo, 'exit'))));
  const [[question], , , [url]] = await Promise.all(
    [/^Is it safe.*\?$/, /start from the text "ab"/, /^reads-identical is violated/, /http:\S+/].map((pattern) =>
      said(demo.stdout, pattern),
    ),
  );
  expect(await (await fetch(url)).text()).toContain(question);
});
