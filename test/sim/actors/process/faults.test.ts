import { expect, test } from 'vitest';
import { modelOf, outcomes, search } from './harness.ts';

const saving = (body) => `import fs from 'node:fs';
  const sync = (path) => { const fd = fs.openSync(path, 'r'); fs.fsyncSync(fd); fs.closeSync(fd); };
  export const seed = () => fs.writeFileSync('/f', 'old!');
  export function main() { fs.writeFileSync('/t', 'new!'); ${body} }
  export const verify = ({ results }) => results.p.status + ' ' + fs.readFileSync('/f', 'utf8');`;
const whole = { setup: 'seed', verify: 'verify' };
const RENAME = "fs.renameSync('/t', '/f');";

test('a kill keeps what was written, and may fall between the last call and the return', async () => {
  expect(await outcomes(saving(RENAME), whole, { kills: 1 })).toEqual(['killed new!', 'killed old!', 'returned new!']);
});

test.each([
  ['no sync', RENAME, ['', '\0\0\0\0', 'ne', 'new!', 'old!']],
  ['a file sync', `sync('/t'); ${RENAME}`, ['new!', 'old!']],
  ['a directory sync alone', `${RENAME} sync('/');`, ['', '\0\0\0\0', 'ne', 'new!']],
  ['both', `sync('/t'); ${RENAME} sync('/');`, ['new!']],
])('write-then-rename with %s, and a power loss after it has returned', async (_, body, contents) => {
  const all = await outcomes(saving(body), whole, { powerLosses: 1 });
  expect(all.flatMap((one) => one.match(/^returned (.*)/)?.[1] ?? []).sort()).toEqual(contents);
});

test('a process that has returned stays returned, and a kill stops its calls in flight', async () => {
  const source = `import fs from 'node:fs';
    export function main() { fs.mkdir('/a', () => {}); return 7; }
    export const verify = ({ results }) => [results.p, fs.existsSync('/a')];`;
  const returned = { status: 'returned', value: 7 };
  expect(await outcomes(source, { verify: 'verify' }, { kills: 1 })).toEqual([
    [returned, false],
    [returned, true],
  ]);
});

test.each(['kills', 'powerLosses'])('a process restarts after each of its %s, with another pid', async (fault) => {
  const source = `export const main = ({ store }) => store.put(String(process.pid), '');
    export const verify = async ({ store, results }) => [results.p.status, (await store.range()).length];`;
  const definition = { processes: { p: { run: 'main', restart: true } }, verify: 'verify' };
  expect(await outcomes(source, definition, { kills: 0, [fault]: 2 })).toEqual(
    [1, 2, 3].map((runs) => ['returned', runs]),
  );
});

test('an I/O error strikes any call of a process, and none of setup or verify', async () => {
  const source = `import fsp from 'node:fs/promises';
    export const main = ({ store }) => fsp.writeFile('/f', 'x').then(() => store.get('k')).catch(({ syscall, code }) => syscall + ' ' + code);
    export const verify = async ({ results }) => (await fsp.readdir('/'), results.p.value);`;
  const failures = ['close', 'open', 'write'].flatMap((call) => [`${call} EIO`, `${call} ENOSPC`]);
  expect((await outcomes(source, { verify: 'verify' }, { ioErrors: 1 })).sort()).toEqual(
    [...failures, 'get EIO', null].sort(),
  );
});

const writing = (body) => `import fs from 'node:fs';
  import { pipeline } from 'node:stream/promises';
  export async function main() { try { ${body}; return 'saved'; } catch { return 'failed'; } }
  export const verify = ({ results }) => results.p.value + ' ' + (fs.existsSync('/f') ? fs.readFileSync('/f') : '');`;

test('a disk that fills up keeps the bytes that fit', async () => {
  const source = writing("fs.appendFileSync('/f', 'abcd')");
  expect(await outcomes(source, { verify: 'verify' }, { ioErrors: 1 })).toContain('failed ab');
});

test.each([
  ["fs.writeSync(fs.openSync('/f', 'w'), 'abcd')", ['saved a', 'saved ab', 'saved abc', 'saved abcd']],
  ["fs.writeFileSync('/f', 'abcd')", ['saved abcd']],
  ["await pipeline(['abcd'], fs.createWriteStream('/f'))", ['saved abcd']],
])('a short write in %s leaves %j', async (body, expected) => {
  expect(await outcomes(writing(body), { verify: 'verify' }, { shortWrites: 1 })).toEqual(expected);
});

test('a stall ages a file', async () => {
  const source = `import fs from 'node:fs';
    export function age() { fs.mkdirSync('/lock'); const { mtimeMs } = fs.statSync('/lock'); return Date.now() - mtimeMs; }`;
  const all = (p, stallMs) => outcomes(source, { processes: { p } }, { stallMs });
  expect([await all('age', 0), await all('age', 60)]).toEqual([
    [0, 1],
    [0, 1, 60, 61],
  ]);
});

test('process.exit may cut the calls in flight at any point', async () => {
  const source = `import fs from 'node:fs';
    export const seed = () => fs.writeFileSync('/f', 'old');
    export function main() { fs.writeFile('/f', 'new', () => fs.rmSync('/f')); process.exit(); }
    export const verify = () => fs.readFileSync('/f', 'utf8');`;
  expect(await outcomes(source, whole)).toEqual(['', 'new', 'old']);
});

test.each([
  ['a rejected export', 'await null;\n  null.x;', /^p throws: TypeError: .* \(app.mjs:3\)$/],
  [
    'a throw in a callback',
    "await new Promise(() => setTimeout(() => {\n  throw new Error('late'); }));",
    /^p throws: late \(app.mjs:3\)$/,
  ],
  ['an unhandled rejection', "\n  Promise.reject(new Error('lost'));", /^p throws: lost \(app.mjs:3\)$/],
  [
    'a rejection after the return',
    "\n  fsp.stat('/none');",
    /^p throws: ENOENT: no such file or directory, stat '\/none' \(app.mjs:3\)$/,
  ],
  [
    'a throw past a finally',
    "try {\n  assert.strictEqual(1, 2);\n} finally { await fsp.stat('/'); }",
    /strictly equal: 1 !== 2 \(app.mjs:3\)$/,
  ],
  ['an exit code that is set', '\n  process.exitCode = 1;', /^p throws: process.exitCode is 1 \(app.mjs:3\)$/],
  ...[
    ['an abort listener', 'const c = new AbortController(); c.signal.addEventListener("abort", fail); c.abort();'],
    ['onabort', 'const c = new AbortController(); AbortSignal.any([c.signal]).onabort = fail; c.abort();'],
    [
      'an async listener',
      'const t = new (class extends EventTarget {})(); t.addEventListener("a", async () => fail()); t.dispatchEvent(new Event("a"));',
    ],
    [
      'a listener on a hash',
      'await import("node:stream"); (await import("node:crypto")).createHash("sha1").on("finish", fail).end("x");',
    ],
  ].map(([where, code]) => [
    `a throw in ${where}`,
    `const fail = () => {\n  throw new Error('boom'); };\n${code}`,
    /^p throws: boom \(app.mjs:3\)$/,
  ]),
  ['an exit code', '\n  process.exit(3);', /^p throws: process.exit\(3\) \(app.mjs:3\)$/],
])('%s breaks no-uncaught-error, with its message and place', async (_, body, explanation) => {
  const source = `import assert from 'node:assert'; import fsp from 'node:fs/promises';\nexport async function main() { ${body}\n}`;
  const { counterexample, properties } = await search(modelOf(source));
  expect(counterexample.expect.violates).toBe('no-uncaught-error');
  expect(properties.find(({ verdict }) => verdict === 'violated').explanation).toMatch(explanation);
});

test.each(['new Promise(() => {})', 'receive()'])('waiting for %s is a deadlock', async (wait) => {
  const { counterexample } = await search(modelOf(`export const main = ({ receive }) => ${wait};`));
  expect(counterexample.expect.violates).toBe('no-deadlock');
});
