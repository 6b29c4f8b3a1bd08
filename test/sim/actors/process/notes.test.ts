import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, it } from 'vitest';
import { defineProgramModel } from '../../../../sim/programs.ts';
import { printTrace } from '../../../../sim/report/print.ts';
import { replay } from '../../../../sim/trace/replay.ts';

const root = mkdtempSync(join(tmpdir(), 'weft-notes-'));
afterAll(() => rmSync(root, { recursive: true }));

/** What the terminal prints of the first run of `main`. */
async function told(files, scenario = {}, definition = {}) {
  const folder = mkdtempSync(join(root, 'case-'));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const code = pathToFileURL(join(folder, 'app.mjs'));
  const model = defineProgramModel({ name: 'told', code, processes: { a: 'main' }, ...definition });
  return printTrace((await replay(model, { format: 2, model: 'told', ...scenario })).trace);
}

it("names the line of the package that the user imports, and not its helper's or its dependency's", async () => {
  const text = await told({
    'app.mjs': `import lock from 'lock';\nexport const main = () => lock('/x');`,
    'node_modules/lock/index.js': `const fs = require('wrapper');
      const nameOf = (path) => { return path + '.lock'; };
      module.exports = async (path) => {
        await fs.mkdir(nameOf(path));
        return undefined.field;
      };`,
    'node_modules/wrapper/index.js': `exports.mkdir = (path) => require('node:fs').promises.mkdir(path);`,
  });
  expect(text).toContain('makes the directory /x.lock (app.mjs:2, in lock/index.js:4)');
  expect(text).toMatch(/a throws: .*\(app\.mjs:2, in lock\/index\.js:5\)/);
});

it('says which functions a callback runs, and at a deadlock, which awaits never end', async () => {
  const text = await told(
    {
      'app.mjs': `const tick = () => new Promise((done) => setImmediate(done));
      async function acquire() {
        await tick();
        const gate = new Promise(() => {});
        await tick();
        await gate;
      }
      export async function main() {
        await acquire();
      }`,
    },
    { judge: ['no-deadlock'] },
  );
  expect(text).toContain('that runs acquire (app.mjs:4), then tick (app.mjs:1)');
  expect(text).toContain('a still waits for the await in acquire (app.mjs:6); the await in main (app.mjs:9)');
});

it('shows a call that is still pending at the violation', async () => {
  const files = {
    'app.mjs': `import fs from 'node:fs/promises';
      export async function main() { await fs.mkdir('/slow'); }
      export async function other() { throw new Error('no'); }`,
  };
  const text = await told(files, { steps: [] }, { processes: { a: 'main', b: 'other' } });
  expect(text).toContain('a still waits for mkdir /slow (app.mjs:2)');
});

it("shows what changed in a long text, and folds a long run's steps of verify", async () => {
  const files = {
    'app.mjs': `import fs from 'node:fs/promises';
      const save = (count) => fs.writeFile('/db', JSON.stringify({ title: 'A title that is too long to be quoted whole', count }));
      export async function main() { await save(1); await save(2); }
      export async function verify() { for (let turn = 0; turn < 20; turn++) await fs.stat('/db'); return false; }`,
  };
  const text = await told(files, {}, { verify: 'verify' });
  expect(text).toContain('text: {"title":"A title that');
  expect(text).toMatch(/against step 2: ….*"count":\[-1-\]\{\+2\+\}\}/);
  expect(text).toMatch(/\(to \d+: \d+ verify steps\)\n.*verify stats \/db.*it returns false/);
});
