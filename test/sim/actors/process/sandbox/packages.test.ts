import { expect, test } from 'vitest';
import { simulate } from '../../../../../sim/api.ts';
import { modelOf, outcomes } from '../harness.ts';

const usingPackages = (copy) => `import graceful from 'graceful-fs';
  import extra from 'fs-extra';
  import { rimraf, rimrafSync } from 'rimraf';
  export async function main() {
    await extra.outputJson('/a/b/c.json', { n: 1 });
    await extra.copy(${copy});
    await extra.move('/copy/b/c.json', '/moved/c.json');
    extra.ensureFileSync('/x/y');
    await extra.emptyDir('/copy');
    await rimraf('/a');
    rimrafSync('/x');
    await extra.remove('/copy');
    return [await extra.readJson('/moved/c.json'), graceful.readdirSync('/'), await extra.pathExists('/a')];
  }`;
const LEFT = [{ n: 1 }, ['dev', 'moved', 'program', 'root', 'tmp'], false];

test('graceful-fs, fs-extra and rimraf load and run', async () => {
  expect(await outcomes(usingPackages("'/a/b/c.json', '/copy/b/c.json'"))).toEqual([LEFT]);
});

/** For code that makes its calls in far too many orders to try them all: what it returns in each of some random runs. */
async function expectInRuns(source, value) {
  const verify = 'export const verify = ({ results, signal }) => signal(JSON.stringify(results.p.value));';
  const { verdict, stats } = await simulate(modelOf(`${source}\n${verify}`, { verify: 'verify' }), { runs: 3 });
  expect([verdict, stats]).toEqual(['not-found', { [JSON.stringify(value)]: 3 }]);
}

test('fs-extra copies nested directories', () => expectInRuns(usingPackages("'/a', '/copy'"), LEFT));

test.each(['node:fs', 'graceful-fs'])('the streams of %s pipe, append and report errors', async (name) => {
  const source = `import fs from '${name}';
    import { once } from 'node:events';
    import { createInterface } from 'node:readline';
    import { Readable } from 'node:stream';
    import { pipeline } from 'node:stream/promises';
    export async function main() {
      await pipeline(Readable.from(['one\\n', 'two\\n']), fs.createWriteStream('/a'));
      const log = fs.createWriteStream('/a', { flags: 'a' });
      log.end('three');
      await once(log, 'close');
      await pipeline(fs.createReadStream('/a', { start: 4, end: 9 }), fs.createWriteStream('/b'));
      let text = '';
      for await (const chunk of fs.createReadStream('/b', 'utf8')) text += chunk;
      const lines = [];
      for await (const line of createInterface({ input: fs.createReadStream('/a') })) lines.push(line);
      const [{ code }] = await once(fs.createReadStream('/none'), 'error');
      return [text, lines, code];
    }`;
  expect(await outcomes(source)).toEqual([['two\nth', ['one', 'two', 'three'], 'ENOENT']]);
});

test('TypeScript, CommonJS, JSON, top-level await and createRequire work together', async () => {
  const files = {
    'app.ts': `\uFEFFimport { createRequire } from 'node:module';\r
      import legacy from './lib/legacy.cjs';\r
      const require = createRequire(import.meta.url);\r
      enum Mode { On = 2 }\r
      const late: number = await Promise.resolve(require('./lib/data.json').n);\r
      class Named { static self = Named; }\r
      export const main = async () => [Mode.On, late, await legacy(), Named.name, import.meta.url];`,
    'lib/legacy.cjs': "#!/usr/bin/env node\nmodule.exports = async () => require('path').relative('/', __dirname);",
    'lib/data.json': '{ "n": 3 }',
  };
  expect(await outcomes(files)).toEqual([[2, 3, 'program/lib', 'Named', 'file:///program/app.ts']]);
});

test('the exports of a CommonJS entry are processes', async () => {
  expect(await outcomes({ 'app.js': 'exports.main = ({ id }) => id;' })).toEqual(['p']);
});

test('hashing, compression and promisified functions run as they are', async () => {
  const source = `import assert from 'node:assert/strict';
    import { createHash } from 'node:crypto';
    import fs from 'node:fs';
    import { promisify } from 'node:util';
    import zlib from 'node:zlib';
    export async function main() {
      await assert.rejects(promisify(fs.stat)('/none'), { code: 'ENOENT', syscall: 'stat', path: '/none' });
      const digest = Buffer.from(await crypto.subtle.digest('SHA-256', Buffer.from('a'))).toString('hex');
      assert.equal(digest, createHash('sha256').update('a').digest('hex'));
      return [digest.slice(0, 8), String(zlib.gunzipSync(await promisify(zlib.gzip)('text')))];
    }`;
  expect(await outcomes(source)).toEqual([['ca978112', 'text']]);
});

test.each([
  [
    'yjs',
    "import * as Y from 'yjs'",
    "const d = new Y.Doc(); d.getText().insert(0, 'hi'); return d.getText().toString()",
  ],
  [
    'loro',
    "import { LoroDoc } from 'loro-crdt'",
    "const d = new LoroDoc(); d.getText('t').insert(0, 'hi'); return d.getText('t').toString()",
  ],
  [
    "automerge-repo's Repo",
    "import { Repo } from '@automerge/automerge-repo'; import { NodeFSStorageAdapter as Files } from '@automerge/automerge-repo-storage-nodefs'",
    `const repo = new Repo({ storage: new Files('/d') }); await repo.storageId();
     const handle = repo.create({ text: 'hi' }); await repo.flush();
     return (await new Repo({ storage: new Files('/d') }).find(handle.url)).doc().text`,
  ],
])('%s runs', (_, imports, body) => expectInRuns(`${imports}; export async function main() { ${body} }`, 'hi'));
