// Small generated programs whose processes meet on connections, channels, locks and a browser's stores.
import { SeededRandom } from '../../../sim/kernel/seeded-random.ts';
import { configure } from '../../../sim/model/configure.ts';
import { modelOf } from '../actors/process/harness.ts';

const PRELUDE = `
import http from 'node:http';
import Ws, { WebSocketServer } from 'ws';
const heard = [];
const hear = (what) => void heard.push(String(what));
const failure = (error) => error.cause?.code ?? error.code ?? error.name;
const settled = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});
async function open(name, version) {
  const request = indexedDB.open(name, version);
  request.onupgradeneeded = ({ oldVersion }) => oldVersion || request.result.createObjectStore('s');
  request.onblocked = () => hear('blocked');
  const db = await settled(request);
  db.onversionchange = () => db.close();
  return db;
}
const storeOf = async (name, mode) => (await open(name)).transaction('s', mode).objectStore('s');
const join = (name) => Object.assign(new BroadcastChannel(name), { onmessage: ({ data }) => hear(data) });
const dial = (port, onOpen) => new Promise((resolve) => {
  const socket = new Ws('ws://host:' + port);
  socket.on('open', () => resolve(onOpen(socket))).on('message', hear);
  socket.on('error', (error) => resolve(failure(error))).on('close', hear);
});
function listen(port, onMessage) {
  const server = http.createServer((request, response) => {
    hear(request.url);
    response.end(String(heard.length));
  });
  const all = new WebSocketServer({ server }).on('error', (error) => hear(error.code));
  all.on('connection', (socket) => {
    socket.on('close', hear).on('message', (data) => [hear(data), onMessage({ data: String(data), socket, all, server })]);
  });
  server.listen(port);
}
export async function seed() {
  localStorage.setItem('a', 'seed');
  (await open('a')).close();
}
export async function verify({ results, signal }) {
  const records = [];
  for (const { name, version } of await indexedDB.databases())
    records.push([name, version, await settled((await storeOf(name)).get('k'))]);
  signal('end', JSON.stringify([results, { ...localStorage }, records]));
}
`;

/** Each body is what one process evaluates. Its `heard` is returned too, at rest if the process `waits`. */
export async function configured(processes, params = {}) {
  const exports = processes.map(
    ({ body, waits }, at) =>
      `export async function p${at}({ idle }) { const value = [${body}]; ${waits ? 'await idle();' : ''} return [value, heard]; }`,
  );
  const source = exports.join('\n');
  const model = modelOf(PRELUDE + source, {
    setup: { run: 'seed', tab: true },
    verify: { run: 'verify', tab: true },
    processes: Object.fromEntries(
      processes.map(({ body, waits, ...place }, at) => [`p${at}`, { run: `p${at}`, tab: true, ...place }]),
    ),
  });
  await model.prepare?.();
  return { ...configure(model, { params }), judged: [] };
}

export function generated(seed) {
  const random = new SeededRandom(seed, 0);
  const pick = (items) => items[random.int(0, items.length - 1)];
  const name = () => pick(["'a'", "'a'", "'b'"]);
  const port = () => pick([81, 81, 81, 82]);
  let texts = 0;
  const text = () => `'t${++texts}'`;
  const kinds = {
    items: [
      () => `localStorage.getItem(${name()})`,
      () => `localStorage.setItem(${name()}, ${text()})`,
      () => `localStorage.setItem(${name()}, ${text()})`,
      () => `localStorage.removeItem(${name()})`,
      () => 'localStorage.clear()',
      () => 'localStorage.length',
      () => "addEventListener('storage', ({ key, newValue }) => hear([key, newValue]))",
    ],
    locks: [
      () => `navigator.locks.request(${name()}, () => localStorage.setItem('b', ${text()}))`,
      () => `void navigator.locks.request(${name()}, () => new Promise(() => hear('holds'))).catch(hear)`,
      () => `navigator.locks.request(${name()}, { mode: 'shared' }, () => hear('shares'))`,
      () => `navigator.locks.request(${name()}, { ifAvailable: true }, (lock) => lock !== null)`,
      () => `navigator.locks.request(${name()}, { steal: true }, () => 'steals')`,
      () => 'navigator.locks.query().then(({ held, pending }) => [held.length, pending.length])',
    ],
    channels: [
      () => `void join(${name()})`,
      () => `join(${name()}).postMessage(${text()})`,
      () => `((channel) => [channel.postMessage(${text()}), channel.close()])(join(${name()}))`,
      () => `new Promise((resolve) => { const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve([heard.length, port1.close()]); port2.postMessage(0); })`,
    ],
    databases: [
      () => `storeOf(${name()}).then((store) => settled(store.get('k')))`,
      () => `storeOf(${name()}, 'readwrite').then((store) => settled(store.put(${text()}, 'k')))`,
      () => `storeOf(${name()}, 'readwrite').then((store) => settled(store.add(${text()}, 'k')))`,
      () => `open(${name()}, 2).then((db) => db.close())`,
      () => `settled(indexedDB.deleteDatabase(${name()}))`,
      () => 'indexedDB.databases()',
    ],
    sockets: [
      () => `dial(${port()}, (socket) => socket.send(${text()}))`,
      () => `dial(${port()}, (socket) => [socket.send(${text()}), socket.send(${text()})])`,
      () => `dial(${port()}, (socket) => [socket.send(${text()}), socket.${pick(['close', 'terminate'])}()])`,
      () => `fetch('http://host:${port()}/' + ${text()}).then((response) => response.text())`,
      () => `fetch('http://host:${port()}/' + ${text()}).then(() => process.exit())`,
      () => 'listen(82, () => {})',
    ],
  };
  const names = Object.keys(kinds);
  // Most steps are of one kind, so that they often conflict.
  const kind = [...names, 'sockets'][seed % (names.length + 1)];
  const isLong = kind === 'sockets' || kind === 'databases';
  const call = () =>
    `(async () => ${pick(kinds[pick([kind, kind, kind, kind, 'items', 'channels'])])()})().catch(failure)`;
  const [one, two, pair] = [
    () => `await ${call()}`,
    () => `${one()}, ${one()}`,
    () => `await Promise.all([${call()}, ${call()}])`,
  ];
  const shape = pick(
    isLong
      ? [[one, one], [one, one], [two, one], [pair]]
      : [
          [two, two],
          [pair, one],
          [one, one, one],
          [two, one, one],
        ],
  );
  const processes = shape.map((body) => ({ body: body(), waits: pick([true, false]) }));
  const params = pick([{}, {}, { kills: 1 }, kind === 'sockets' ? { disconnects: 1 } : { powerLosses: 1 }]);
  if (kind !== 'sockets') return { processes, params };
  const answer = pick([
    '0',
    'socket.send(data)',
    'all.clients.forEach((client) => client.send(data))',
    'socket.close()',
    'server.close()',
    "localStorage.setItem('a', data)",
  ]);
  const server = { body: `listen(81, ({ data, socket, all, server }) => ${answer})`, waits: true };
  return { processes: [{ ...server, server: pick([true, true, false]) }, ...processes], params };
}
