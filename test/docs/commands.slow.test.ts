import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { applyDiff } from '../../notebooks-md/runner/session.ts';
import { createProgram } from '../../sim/cli/program.ts';
import { writeText } from '../../sim/node/files.ts';
import { PACKAGE_ROOT } from '../../sim/node/package.ts';
import { viewerPage } from '../../sim/node/viewer/page.ts';
import { buildWeft, folderWith, run } from '../sim/cli/harness.ts';
import { codeBlocksOf, commandsIn, manualIn } from './pages.ts';

// Each `weft` line of an `sh` block is run, in a folder for the page, and must exit with 0 or its `# exits N`.
// A block marked `sh manual` or `sh slow` is only checked for its flags. One marked `file=NAME` is written first,
// or applied if it is a diff. Each line of a `text output` block must be in what the commands before it printed.
const WEFT = /^(?:npx )?weft /;
const main = buildWeft();
const pages = manualIn('.');
const { commands } = createProgram();

describe.each(pages)('%s', (page) => {
  const blocks = codeBlocksOf(page);
  const shown = blocks.flatMap(commandsIn).filter((line) => WEFT.test(line));

  test.runIf(shown.length > 0)('shows commands that exist, and the quick ones work', async () => {
    for (const line of shown) {
      const [name, ...words] = line
        .replace(WEFT, '')
        .split(/ [#|>]/)[0]
        .split(/\s+/);
      const flags = commands.find((command) => command.name() === name)?.options.map(({ long }) => long);
      if (name.startsWith('--')) continue;
      expect(flags, line).toBeDefined();
      expect(flags, line).toEqual(expect.arrayContaining(words.filter((word) => /^--(?!help)/.test(word))));
    }

    let folder = folderWith();
    let printed = '';
    cpSync(join(PACKAGE_ROOT, 'scenarios'), join(folder, 'scenarios'), { recursive: true });
    cpSync(join(PACKAGE_ROOT, 'scenarios'), join(folder, 'node_modules/weft-testbed/scenarios'), { recursive: true });
    for (const block of blocks) {
      const file = /file=(\S+)/.exec(block.meta ?? '')?.[1];
      if (file) {
        const path = join(folder, file);
        writeText(
          path,
          block.lang === 'diff' ? applyDiff(readFileSync(path, 'utf8'), `${block.value}\n`) : block.value,
        );
      }
      if (block.meta === 'output') for (const line of block.value.split('\n')) expect(printed).toContain(line);
      if (block.lang === 'sh') printed = '';
      if (/\b(manual|slow)\b/.test(block.meta ?? '')) continue;
      for (const line of commandsIn(block)) {
        if (line.startsWith('cd ')) folder = join(folder, line.split(' ')[1]);
        if (!WEFT.test(line)) continue;
        expect(line, 'A server never exits: mark its block "sh manual".').not.toMatch(/weft (view|worker)/);
        if (line.includes('--format html')) writeText(join(main, '../../../viewer/index.html'), await viewerPage());
        const script = `weft() { "$NODE" "$MAIN" "$@"; }; ${line.replace(WEFT, 'weft ')}`;
        const { status, stdout, stderr } = await run('sh', ['-c', script], folder, {
          NODE: process.execPath,
          MAIN: main,
        });
        printed += stdout;
        expect(status, `${line}\n${stdout}${stderr}`).toBe(Number(/# exits (\d)/.exec(line)?.[1] ?? 0));
      }
    }
  });
});

test('the page on the command line has every command and flag', () => {
  const page = readFileSync(join(PACKAGE_ROOT, 'docs/command-line.md'), 'utf8');
  const names = commands.flatMap((command) => [`weft ${command.name()}`, ...command.options.map(({ long }) => long)]);
  expect(names.filter((name) => !page.includes(name))).toEqual([]);
});
