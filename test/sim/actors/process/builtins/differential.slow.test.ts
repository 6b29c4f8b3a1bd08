import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { COUNT, expectAsNode, SEED } from '../differential.ts';

const read = (name) => readFileSync(new URL(`./differential/${name}.mjs`, import.meta.url), 'utf8');

test.each(['events', 'readline', 'stream', 'util', 'pure'])('generated uses of %s do as in Node', async (name) => {
  const logs = await expectAsNode({
    'app.mjs': `import { runCases } from './cases.mjs'; import { play } from './play.mjs';
      export const main = () => runCases(play, ${SEED}, ${COUNT});`,
    'cases.mjs': read('cases'),
    'play.mjs': read(name),
  });
  expect(new Set(logs.map(String)).size).toBeGreaterThan(COUNT / 2);
});
