import { expect, test } from 'vitest';
import { expectAsNode } from '../../actors/process/differential.ts';
import { modelOf, outcomes, search, sentences } from '../../actors/process/harness.ts';

/** A `main` that gives the result of each piece of code, or the class of its error. */
const trying = (bodies) => `async () => {
  const results = [];
  for (const run of [${bodies.map((body) => `async function () { ${body} }`).join(',\n')}]) {
    results.push(await run().catch((error) => error.name));
  }
  return results;
}`;

test('async code keeps its this, arguments, super, names and identity', async () => {
  const bodies = [
    `class A { m(x) { return [this.v, x] } get g() { return this.v } set s(v) { this.v = v } }
     class B extends A { v = 1
       async m() { return (async () => { super.s = 2; return [super.m(arguments[0]), await (async () => super.g)()] })() } }
     return new B().m(3)`,
    `class A { constructor(run) { run() } } class B extends A { constructor(done) {
       super(async () => { await 0; done([this instanceof B, new.target.name]) }) } }
     return new Promise((done) => new B(done))`,
    `class A { static async #s() { return this.name } async *#g(a, b) { yield this.f } f = async () => this.k; k = 5
       async run() { return [await A.#s(), await (await this.#g().next()).value(), this.#g.name, this.#g.length, #g in this] } }
     return new A().run()`,
    `const k = 'key', s = Symbol('s'); let later; later ??= async () => {}
     const o = { async a() {}, b: async function () {}, [k]: async x => x, async *[s]() {}, 'c d': async (a, b = 1) => {}, later }
     return Reflect.ownKeys(o).map((key) => [o[key].name, o[key].length, o[key].constructor.name, 'prototype' in o[key]])`,
    'const early = f(); async function f() { return typeof f.prototype } return early',
    'switch (1) { case 0: async function f() { return 1 } case 1: return f() }',
    'return (async function f(n) { return n ? [await f(n - 1)] : f[Symbol.toStringTag] })(2)',
    'const f = async ({ a }) => a; return f().catch(() => "rejected")',
    'return new (async () => {})',
    `const a = 1
     await a
     Math.abs(a)
     return (async /* ( => */ x /* => */ => ({ x, Math }))(await
       2,).then(Object.keys)`,
    `const seen = []
     async function* g(id) { try { yield 1; yield 2 } finally { seen.push('closed' + id) } }
     outer: for await (const a of g('a')) inner: for await (let b of g('b')) { seen.push(() => b); if (a === 1) continue outer; if (b === 1) continue inner; break outer }
     let async; for await (async of [Promise.resolve(7)]) seen.push(async)
     return seen.map((one) => typeof one === 'function' ? one() : one)`,
    'for await (const x of [x]);',
    'function* g() { return yield* [1, 2] } return [...g()]',
    `const Async = (async () => {}).constructor, made = new Async('a', 'return [await a, globalThis.mark]'); globalThis.mark = 4
     return [await made(1), made instanceof Async, made instanceof Function, Function('return this')() === globalThis]`,
    'new Function("(")',
    'return [async function (a) {}, function () {}, { async m(a) {} }.m].map((one) => /^async.*\\(a\\)/.test(one))',
    'const c = 1; c = 2',
    'undeclared = 1',
    'return [typeof undeclared, typeof __dirname, typeof require, typeof window, globalThis.indexedDB]',
    'globalThis.n = 1; n++; ({ n = 5 } = { n: n + 1 }); [n] = [n * 2]; return { n }',
    'return Intl.DateTimeFormat("en").format() === new Date().toLocaleDateString("en")',
    'Date.now = () => 5; return [Date.now(), new Date(0).constructor === Date, String(Math)]',
  ];
  await expectAsNode(`export const main = ${trying(bodies)}`);
});

test('CommonJS is sloppy unless it says otherwise', async () => {
  const bodies = [
    'leaked = 010; return [globalThis.leaked, delete leaked, typeof leaked]',
    'return [this === globalThis, await (async () => this === globalThis)(), (function () { "use strict"; return this })()]',
    'Object.freeze({ a: 1 }).a = 2; return (function (a) { a = 2; return arguments[0] })(1)',
    'if (true) { function hoisted() { return 1 } } return hoisted()',
    'const local = 1; with ({ a: 2, Date: 3 }) return [a, local, Date, Math.abs(-4), typeof nowhere]',
    'return require("./strict.cjs")()',
    'return [top === module.exports, module.loaded, require.main === module, Object.keys(require("./data.json"))]',
  ];
  await expectAsNode({
    'app.mjs': "export { main } from './sloppy.cjs'",
    'sloppy.cjs': `const top = this; exports.main = ${trying(bodies)}; return`,
    'strict.cjs': '"use strict"; module.exports = () => { other = 1 }',
    'data.json': '\uFEFF{ "__proto__": 1 }',
  });
});

test('ES modules are linked and evaluated as in Node', async () => {
  const bodies = [
    'return log',
    'const before = count; increment(); return [before, count, all.count, { count }]',
    'count = 1',
    'all.count = 1',
    'return [Object.keys(all), String(all[Symbol.toStringTag]), named.name, (await import("./b.mjs")).default.name]',
    'legacy.value = 2; return [value, legacy.value]',
    'return [await import("./broken.mjs").catch(String), await import("./broken.mjs").catch(String)]',
    'return import("./none.mjs").catch(({ code }) => code)',
  ];
  await expectAsNode({
    'app.mjs': `import { log } from './log.mjs'; import './slow.mjs'; import named, { count, increment } from './a.mjs'
      import * as all from './all.mjs'; import legacy, { value } from './legacy.cjs'
      log.push('app'); export const main = ${trying(bodies)}`,
    'log.mjs': 'export const log = []',
    'slow.mjs': "import { log } from './log.mjs'; log.push('slow'); await 0; log.push('slow again')",
    'a.mjs': `import { log } from './log.mjs'; import './b.mjs'; export let count = 0
      export function increment() { count++ } export default async function () { log.push('hoisted') } log.push('a')`,
    'b.mjs': `import { log } from './log.mjs'; import early, { count } from './a.mjs'
      try { count } catch (error) { log.push(error.name) } early(); export default class {}`,
    'all.mjs': "export * from './a.mjs'; export * as b from './b.mjs'; export const { x, y: [z] } = { x: 1, y: [2] }",
    'legacy.cjs': 'exports.value = 1',
    'broken.mjs': 'throw new Error(globalThis.times = (globalThis.times ?? 0) + 1)',
  });
});

test.each([
  ['Array.prototype.mark = 1', '[].mark'],
  ["Object.defineProperty(Object.prototype, 'mark', { get: () => 1 })", '({}).mark'],
  ['Object.assign(JSON, { mark: 1 })', 'JSON.mark'],
  ["const { set } = Reflect; set(Promise.prototype, 'mark', 1)", 'Promise.resolve().mark'],
  ['[Buffer.prototype.mark] = [1]', 'Buffer.alloc(0).mark'],
  ['delete String.prototype.at', "''.at ? undefined : 1"],
  ['Object.setPrototypeOf(Math, { mark: 1 })', 'Math.mark'],
  ['AbortSignal.mark = 1', 'AbortSignal.mark'],
  ['events.setMaxListeners(1)', 'new events().getMaxListeners() === 1 ? 1 : undefined'],
  ['util.inspect.defaultOptions.depth = 1', 'util.inspect.defaultOptions.depth === 1 ? 1 : undefined'],
])('%s stays in its process, across its steps', async (change, read) => {
  const source = `import events from 'node:events'; import fs from 'node:fs'; import util from 'node:util';
    export async function change() { ${change}; await fs.promises.stat('/'); fs.statSync('/'); return ${read}; }
    export async function look() { await fs.promises.stat('/'); return ${read}; }
    export const verify = ({ results }) => [results.p.value, results.q.value, ${read}];`;
  expect(await outcomes(source, { processes: { p: 'change', q: 'look' }, verify: 'verify' })).toEqual([
    [1, null, null],
  ]);
  expect([[].mark, {}.mark, JSON.mark, Buffer.alloc(0).mark, 'a'.at(0)]).toEqual([
    undefined,
    undefined,
    undefined,
    undefined,
    'a',
  ]);
});

test.each([
  ['localStorage.getItem("a")', 'uses the global localStorage'],
  ['new FormData()', 'calls FormData'],
  ['new ReadableStream()', 'calls ReadableStream'],
  ['eval("1")', 'calls eval'],
  ['Object.freeze(Array.prototype)', 'calls freeze on a built-in object'],
  ['globalThis.Map = class {}', 'replaces the global Map'],
  ['(await import("node:stream")).Readable.toWeb()', 'calls stream.Readable.toWeb'],
  ['(await import("node:https")).globalAgent.maxSockets', 'uses https.globalAgent.maxSockets'],
  ['(await import("node:zlib")).gzipSync("", { info: true })', 'uses the option info of zlib.gzip'],
  ['(await import("node:readline")).createInterface({ input: {}, terminal: true })', 'uses readline on a terminal'],
])('%s is refused by name, although the code catches it', async (code, words) => {
  const source = `export async function main() {\n  try { ${code} } catch {}\n}`;
  await expect(search(modelOf(source))).rejects.toThrow(`p ${words}, which Weft does not simulate (app.mjs:2).`);
});

test('a module can be copied and probed without a refusal', async () => {
  const source = `import https from 'node:https'; import net from 'node:net'; import events from 'node:events';
    export function main() {
      const copies = [https, net, events, process, globalThis].map((module) => ({ ...module }));
      return [typeof copies[1].connect, typeof net.noSuchMember, typeof fetch];
    }`;
  expect(await outcomes(source)).toEqual([['function', 'undefined', 'function']]);
});

test('a package may try for a global as it loads, and what it is refused has the line of its import', async () => {
  const files = (code) => ({
    'app.mjs': "export const main = () => kind;\nimport kind from 'probing';",
    'node_modules/probing/index.js': `const __require = require; __require('net'); try { ${code} } catch ({ name }) { module.exports = name }`,
  });
  expect(await outcomes(files('window.name'))).toEqual(['ReferenceError']);
  await expect(outcomes(files('new Blob()'))).rejects.toThrow('calls Blob, which Weft does not simulate (app.mjs:2)');
});

test('an immediate may come before or after the import() of a new file, but not between two of them', async () => {
  const files = {
    'app.mjs': `export async function main() {
      const order = [];
      const load = (name) => import('./late.mjs').then(() => order.push(name));
      await Promise.all([new Promise((done) => setImmediate(() => done(order.push('immediate')))), load('a'), load('b')]);
      return order.join();
    }`,
    'late.mjs': '',
  };
  expect(await outcomes(files)).toEqual(['a,b,immediate', 'immediate,a,b']);
});

test("Weft's own waiting for an export does not go through a then that the program has replaced", async () => {
  await expectAsNode(`export function main() {
    const { then } = Promise.prototype, calls = [];
    Promise.prototype.then = function (...values) { calls.push(values.length); return then.apply(this, values); };
    return Promise.resolve().then().then(() => [calls.slice()]);
  }`);
});

test('the steps of a scenario of format 1 have none for an import() or for compiling WebAssembly', async () => {
  const model = modelOf({
    'app.mjs': `import { mkdir } from 'node:fs/promises';
      export async function main() {
        await import('./late.mjs');
        await WebAssembly.compile(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0));
        await mkdir('/made');
      }`,
    'late.mjs': '',
  });
  await model.prepare();
  const steps = [{ actor: 'p', do: 'mkdir', with: { path: '/made' } }];
  expect(sentences(model, { params: { 'weft.format': 1 }, steps })).toEqual([expect.stringContaining('/made')]);
});

test('async functions go on after the program has taken next from all generators', async () => {
  const source = `export async function main() {
    delete Object.getPrototypeOf(function* () {}).prototype.next;
    await null;
    return (await (async function* () { yield 1; })().next()).value;
  }`;
  expect(await outcomes(source)).toEqual([1]);
});
