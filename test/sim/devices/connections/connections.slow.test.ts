import { expect, test } from 'vitest';
import { configure } from '../../../../sim/model/configure.ts';
import { diagramOf } from '../../../../sim/report/diagram/diagram.ts';
import { recordTrace } from '../../../../sim/trace/record.ts';
import { modelOf, outcomes, search } from '../../actors/process/harness.ts';

const WS = `import { once } from 'node:events'; import WebSocket, { WebSocketServer } from 'ws';
  const dial = () => new WebSocket('ws://anywhere.test:81').on('error', () => {});
  /** Gives all that it has heard by the time of rest. */
  export async function collect({ idle }) {
    let heard = '';
    new WebSocketServer({ port: 81 }).on('connection', (socket) => {
      socket.on('message', (data) => (heard += data)).on('close', (code) => (heard += code === 1006 ? '!' : '.'));
    });
    await idle();
    return heard;
  }`;
const PAIR = { processes: { server: { run: 'collect', server: true }, client: 'client' } };
const SENDS_TWO = `${WS} export function client() {
  const socket = dial().on('open', () => { socket.send('a'); socket.send('b'); socket.close(); });
}`;

test('a connection is ordered and reliable until it breaks, and then loses any tail', async () => {
  expect(await outcomes(SENDS_TWO, PAIR)).toEqual(['ab.']);
  expect(await outcomes(SENDS_TWO, PAIR, { disconnects: 1 })).toEqual(['!', '', 'a!', 'ab!', 'ab.']);
});

test('two connections of one client race, so an old one can deliver after its successor', async () => {
  const source = `${WS} export function client() {
    const first = dial().on('open', () => first.send('a'));
    first.on('close', () => { const second = dial().on('open', () => second.send('b')); });
  }`;
  expect(await outcomes(source, PAIR, { disconnects: 1 })).toEqual(expect.arrayContaining(['a!b', 'ba!', 'b!']));
});

test('what a process has sent arrives after its exit, and may be lost after a kill', async () => {
  const source = `${WS} export async function client() {
    const socket = dial();
    await new Promise((resolve) => socket.on('open', resolve).on('close', resolve));
    socket.send('a');
    await new Promise((resolve) => setTimeout(resolve, 1));
    process.exit();
  }`;
  expect(await outcomes(source, PAIR)).toEqual(['a!']);
  const { counterexample } = await search(
    modelOf(`${source} export const verify = ({ results }) => results.server.value !== '!';`, {
      ...PAIR,
      verify: 'verify',
    }),
    { kills: 1 },
  );
  expect(counterexample.steps).toContainEqual({ actor: 'client', do: 'kill' });
});

test('messages that come in one chunk are emitted with no microtask between them', async () => {
  const source = `${SENDS_TWO} export async function collectSlowly({ idle }) {
    let heard = '';
    new WebSocketServer({ port: 81 }).on('connection', async (socket) => { for (;;) heard += (await once(socket, 'message'))[0]; });
    await idle();
    return heard;
  }`;
  const processes = { server: { run: 'collectSlowly', server: true }, client: 'client' };
  expect(await outcomes(source, { processes })).toEqual(['a', 'ab']);
});

test("a tab's WebSocket runs microtasks between messages, and drops those that come after close()", async () => {
  const source = `import { WebSocketServer } from 'ws';
    export const serve = () => void new WebSocketServer({ port: 81 }).on('connection', (socket) => {
      for (const data of ['a', Buffer.of(1), 'c']) socket.send(data);
    });
    export async function tab() {
      const socket = Object.assign(new WebSocket('ws://a.test:81'), { binaryType: 'arraybuffer' });
      const next = (type) => new Promise((resolve) => socket.addEventListener(type, resolve, { once: true }));
      const heard = [(await next('message')).data, (await next('message')).data.byteLength];
      socket.onmessage = ({ data }) => heard.push(data);
      socket.close(4000, 'bye');
      const { code, reason, wasClean } = await next('close');
      return [...heard, code, reason, wasClean];
    }`;
  const processes = { a: { run: 'tab', tab: true }, server: { run: 'serve', server: true } };
  expect(await outcomes(source, { processes })).toEqual([['a', 1, 4000, 'bye', true]]);
});

test('a connection is refused until somebody listens, and a port has one listener', async () => {
  const source = `import http from 'node:http';
    export const ask = () => fetch('http://a.test').then((response) => response.text(), ({ cause }) => cause.code);
    export const serve = () => new Promise((resolve) => {
      http.createServer((_, response) => response.end('hello')).on('error', ({ code }) => resolve(code)).listen(80, resolve);
    });`;
  expect(await outcomes(source, { processes: { a: 'ask', b: 'serve' } })).toEqual(['ECONNREFUSED', 'hello']);
  expect(await outcomes(source, { processes: { a: 'serve', b: 'serve' } })).toEqual(['EADDRINUSE', null]);
  const apart = { processes: { a: 'serve', b: { run: 'serve', host: 'phone' } } };
  await expect(outcomes(source, apart)).rejects.toThrow('port 80 while another host does');
});

test('a break can fall between the head of a response and the rest of a long body', async () => {
  const source = `import http from 'node:http';
    export const serve = () => void http.createServer((_, response) => response.end('x'.repeat(2000))).listen(80);
    export const ask = () => fetch('http://a.test').then((r) => r.text()).then(({ length }) => length, ({ message }) => message);`;
  const processes = { a: 'ask', server: { run: 'serve', server: true } };
  expect(await outcomes(source, { processes }, { disconnects: 1 })).toEqual(['fetch failed', 'terminated', 2000]);
});

test('the diagram draws each message, and the break that loses one', async () => {
  const source = `${SENDS_TWO} export const verify = ({ results }) => results.server.value !== 'a!';`;
  const model = modelOf(source, { ...PAIR, verify: 'verify' });
  const { counterexample } = await search(model, { disconnects: 1 });
  const { lanes, legs, nodes } = diagramOf(recordTrace(configure(model, counterexample), counterexample.steps));
  expect(legs.map(({ from, label, fate }) => `${lanes[from]} ${label} ${fate}`)).toEqual([
    'client GET / delivered',
    'server 101 Switching Protocols delivered',
    'client message delivered',
    'client message dropped',
    'client close dropped',
  ]);
  const { sentence, called } = nodes.find(({ fault }) => fault);
  expect([sentence, called.map((lane) => lanes[lane])]).toEqual([
    'The connection from client to server breaks',
    ['client', 'server'],
  ]);
});

test.each([
  ['net.connect(81)', 'calls net.connect'],
  ["https.get('https://a.test')", 'calls https.get'],
  ["http.get('http://a.test', { socketPath: '/s' })", 'the option socketPath of http.request'],
  ["http.createServer().listen('/s')", 'listens on a Unix socket'],
  ["http.request('http://a.test', { method: 'PUT', headers: { 'content-length': 1 } }).end('é')", 'a body of 2 bytes'],
  ["http.get('http://a.test').socket.write('bytes')", 'writes bytes to a socket'],
  ['new WebSocketServer({ noServer: true, perMessageDeflate: true })', 'the option perMessageDeflate'],
  ["new WebSocket('ws://a.test', { followRedirects: true })", 'the option followRedirects'],
  ["new WebSocket('ws://a.test').pause()", 'ws.WebSocket.pause'],
  ['WebSocket.createWebSocketStream()', 'ws.createWebSocketStream'],
  ["await fetch('http://a.test', { dispatcher: {} })", 'the option dispatcher of fetch'],
  ["new Response('').body.pipeTo()", 'body.pipeTo'],
])('%s is refused by name', async (code, name) => {
  const imports = ['net', 'http', 'https'].map((one) => `import ${one} from 'node:${one}';`).join('');
  const model = modelOf(`${imports} ${WS} export async function main() { try { ${code}; } catch {} }`);
  await expect(search(model)).rejects.toThrow(name);
});
