import { expect, test } from 'vitest';
import { expectAsNode } from '../differential.ts';
import { outcomes } from '../harness.ts';

const tab = (run, host?) => ({ run, tab: true, host });
const tabs = (a, b) => ({ processes: { a: tab(a), b: tab(b) }, verify: tab('verify') });
const RESULTS =
  'export const verify = ({ results }) => Object.values(results).map(({ status, value }) => value ?? status).join();';
const DATABASE = `const done = (request) => new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });
  const open = () => done(Object.assign(indexedDB.open('db'), { onupgradeneeded: ({ target }) => target.result.createObjectStore('s') }));
  const storeOf = (db, durability) => db.transaction('s', 'readwrite', { durability }).objectStore('s');
  export const seed = open;
  export const verify = async ({ results }) => [results.a.value ?? results.a.status, ...(await done(storeOf(await open()).getAll()))].join();`;
const alone = { setup: tab('seed'), processes: { a: tab('main') }, verify: tab('verify') };

test('a commit is atomic, and a kill aborts what has not come to it', async () => {
  const source = `${DATABASE} export async function main() {
    const store = storeOf(await open()); store.put('x', 1); store.put('y', 2); await done(store.transaction); }`;
  expect(await outcomes(source, alone, { kills: 1 })).toEqual(['killed', 'killed,x,y', 'returned,x,y']);
});

test.each([
  ['default', ['returned', 'returned,x']],
  ['strict', ['returned,x']],
])('a power loss after a commit of %s durability', async (durability, left) => {
  const source = `${DATABASE} export async function main() {
    const store = storeOf(await open(), '${durability}'); store.put('x', 1); await done(store.transaction); }`;
  const all = await outcomes(source, alone, { powerLosses: 1 });
  expect(all.filter((one) => one.startsWith('returned'))).toEqual(left);
});

test('a commit can fail, and a transaction is over once a timer has come between', async () => {
  const source = `${DATABASE} export async function main() {
    const store = storeOf(await open()); store.put('x', 1);
    const end = done(store.transaction).then(() => 'complete', ({ name }) => name);
    await new Promise((resolve) => setTimeout(resolve));
    try { store.put('y', 2); } catch ({ name }) { return name + ' ' + (await end); } }`;
  expect(await outcomes(source, alone, { ioErrors: 1 })).toEqual(
    ['QuotaExceededError', 'UnknownError', 'complete,x'].map((end) => `TransactionInactiveError ${end}`),
  );
});

test("another tab's transaction can come between two that are made in one turn", async () => {
  const source = `${DATABASE} export async function main() { const db = await open(); storeOf(db).put('a', 1); storeOf(db).put('a', 2); }
    export async function other() { const store = storeOf(await open()); store.put('b', 1); store.put('b', 2); }`;
  const all = await outcomes(source, { ...alone, processes: { a: tab('main'), b: tab('other') } });
  expect(all).toEqual(['returned,a,a', 'returned,b,a', 'returned,b,b']);
});

test('either tab can be first to a lock, and a kill frees it', async () => {
  const source = `${RESULTS} export const main = () => new Promise((resolve) =>
    navigator.locks.request('l', { ifAvailable: true }, (lock) => { resolve(lock !== null); return new Promise(() => {}); }));`;
  expect(await outcomes(source, tabs('main', 'main'))).toEqual(['false,true', 'true,false']);
  expect(await outcomes(source, tabs('main', 'main'), { kills: 1 })).toContain('true,true');
});

test('a broadcast reaches those of its host that have joined by then', async () => {
  const source = `${RESULTS} export const post = () => new BroadcastChannel('c').postMessage(Buffer.from('x'));
    export async function hear({ idle }) {
      let heard = 'nothing'; new BroadcastChannel('c').onmessage = ({ data }) => { heard = data.buffer.byteLength; };
      await idle(); return heard; }`;
  expect(await outcomes(source, tabs('post', 'hear'))).toEqual(['returned,1', 'returned,nothing']);
  const apart = { processes: { a: tab('post', 'phone'), b: tab('hear') }, verify: 'verify' };
  expect(await outcomes(source, apart)).toEqual(['returned,nothing']);
});

test('localStorage has items as properties, and tells the other tabs of a change', async () => {
  const source = `${RESULTS} export async function write({ idle }) {
      onstorage = () => { throw new Error('it hears of its own change'); };
      await idle(); localStorage.k = 1; localStorage.setItem('k', '1'); const all = JSON.stringify({ ...localStorage });
      delete localStorage.k; return all + localStorage.length; }
    export async function hear({ idle }) {
      const heard = []; window.addEventListener('storage', (event) => heard.push(event.oldValue + '>' + event.newValue, event.storageArea === localStorage));
      await idle(); await idle(); return heard.join(' '); }`;
  expect(await outcomes(source, tabs('write', 'hear'))).toEqual(['{"k":"1"}0,null>1 true 1>null true']);
});

test('channels do as in Node', async () => {
  await expectAsNode(`import { MessageChannel as Imported } from 'node:worker_threads';
    const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
    export async function main() {
      const seen = [Imported === MessageChannel];
      const { port1, port2 } = new MessageChannel();
      const message = { map: new Map([[1, 2]]) };
      port1.postMessage(message); message.map.clear(); port1.postMessage(undefined);
      seen.push(port2.hasRef());
      port2.on('message', (value) => seen.push(value ? [...value.map] : 'none'));
      seen.push(port2.hasRef());
      port1.close();
      await next(port2, 'close');
      const [first, second] = [new BroadcastChannel('c'), new BroadcastChannel('c')];
      first.onmessage = () => seen.push('its own');
      first.postMessage(new RangeError('far'));
      const { data } = await next(second, 'message');
      seen.push(data instanceof RangeError, data.message);
      for (const run of [() => first.postMessage(() => {}), () => first.close(), () => first.postMessage(1)])
        try { run(); } catch ({ name }) { seen.push(name); }
      second.unref();
      return seen;
    }`);
});

test.each([
  ['sessionStorage.getItem("k")', 'sessionStorage.getItem'],
  ['navigator.storage.persist()', 'navigator.storage'],
  ['new Worker("w.js")', 'Worker'],
  ['document.createElement("a")', 'document.createElement'],
  ['const { port1, port2 } = new MessageChannel(); port1.postMessage(0, [port2])', 'the transfer of'],
])('%s is refused by name', async (code, name) => {
  const source = `export function main() { try { ${code}; } catch {} }`;
  await expect(outcomes(source, { processes: { p: tab('main') } })).rejects.toThrow(name);
});

test('a digest that is awaited later may have ended by then', async () => {
  const source = `export async function main() {
    const digest = crypto.subtle.digest('SHA-1', new Uint8Array());
    await new Promise((resolve) => setTimeout(resolve, 5));
    return Promise.race([digest.then(() => 'ended'), Promise.resolve().then().then(() => 'under way')]); }`;
  expect(await outcomes(source)).toEqual(['ended', 'under way']);
});
