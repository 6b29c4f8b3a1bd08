import { once } from 'node:events';
import http from 'node:http';
import WebSocket, { WebSocketServer } from 'ws';
// Weft runs this file as it is, as it does the copies of ws that some packages carry.
import FramingServer from '../node_modules/ws/lib/websocket-server.js';
import { newLog } from './shown.mjs';

const CALLS = {
  text: (socket, done) => socket.send('é', done),
  bytes: (socket) => socket.send(Buffer.from([0, 255])),
  view: (socket) => socket.send(new Uint16Array([1, 2, 3]).subarray(1)),
  long: (socket) => socket.send('l'.repeat(200)),
  huge: (socket) => socket.send(Buffer.alloc(70_000)),
  number: (socket) => socket.send(7),
  empty: (socket) => socket.send(),
  asBinary: (socket) => socket.send('a', { binary: true }),
  ping: (socket) => socket.ping('p'),
  pong: (socket) => socket.pong(),
  longPing: (socket) => socket.ping('p'.repeat(126)),
  close: (socket) => socket.close(),
  closeWithCode: (socket) => socket.close(4000, 'bye'),
  badCode: (socket) => socket.close(1005),
  longReason: (socket) => socket.close(1000, 'r'.repeat(124)),
  arraybuffer: (socket) => (socket.binaryType = 'arraybuffer'),
  fragments: (socket) => (socket.binaryType = 'fragments'),
  attribute(socket, _, note) {
    socket.onmessage = ({ type, data, target }) => note('onmessage', type, data, target === socket);
  },
  listener(socket, _, note) {
    socket.addEventListener('close', ({ code, reason }) => note('listener', code, reason), { once: true });
  },
};

/** Makes the script's first calls once it is open, and the next for each message. Gives its logs when it has closed. */
function follow(socket, script, onWord) {
  const { log, note, attempt } = newLog();
  const callbacks = newLog();
  const turns = script.values();
  function act() {
    for (const name of turns.next().value ?? []) attempt(name, () => CALLS[name](socket, callbacks.note, note));
    note(socket.readyState, socket.protocol);
  }
  for (const name of ['ping', 'pong', 'error']) socket.on(name, (value) => note(name, value, socket.readyState));
  socket.on('message', (data, isBinary) => {
    if (!isBinary && /^\d+ more$/.test(data)) return onWord(Number.parseInt(data, 10));
    note('message', data, isBinary);
    act();
  });
  if (socket.readyState === WebSocket.OPEN) act();
  else socket.on('open', act);
  return new Promise((resolve) => {
    socket.on('close', (code, reason) => {
      note('close', code, reason, socket.readyState);
      attempt('late', () => [
        socket.send('late', (error) => resolve([log, callbacks.log, error.message])),
        socket.bufferedAmount,
      ]);
    });
  });
}

/** The ends pass a count to and fro until their scripts are over, so that nothing is in flight when one hangs up. */
const countingDown = (socket, last, end) => (left) => {
  if (left > last) socket.send(`${left - 1} more`);
  else end();
};

export async function run(cases) {
  let serve;
  const server = http.createServer().listen(0, '127.0.0.1');
  const verifyClient = ({ req }) => !req.url.includes('denied');
  const [standIn, framing] = [WebSocketServer, FramingServer].map(
    (Class) => new Class({ noServer: true, path: '/room', verifyClient }),
  );
  let sockets;
  server.on('upgrade', (request, socket, head) => {
    if (request.url.includes('written')) socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    else sockets.handleUpgrade(request, socket, head, serve);
  });
  await once(server, 'listening');
  const closed = new WebSocketServer({ port: 0, host: '127.0.0.1' });
  await once(closed, 'listening');
  const unusedPort = closed.address().port;
  await new Promise((resolve) => closed.close(resolve));

  const results = [];
  for (const { opening, ending, client, server: script } of cases) {
    sockets = opening === 'framing' ? framing : standIn;
    const byServer = ending.startsWith('server');
    const end = (socket) => () => (/terminate/i.test(ending) ? socket.terminate() : socket.close(1001));
    let served;
    serve = (socket, { url, headers: { host, 'sec-websocket-key': key, ...headers } }) => {
      const seen = [url, Object.entries(headers).sort(), key.length, sockets.clients.has(socket)];
      served = follow(socket, script, countingDown(socket, 0, end(socket))).then((logs) => [
        seen,
        logs,
        sockets.clients.size,
      ]);
    };
    const port = opening === 'noPort' ? unusedPort : server.address().port;
    const url = `ws://127.0.0.1:${port}/${opening === 'wrongPath' ? 'other' : 'room'}?${opening}`;
    const socket = new WebSocket(
      url,
      opening === 'protocol' ? ['a', 'b'] : [],
      opening === 'origin' ? { origin: 'o', headers: { a: 1 } } : {},
    );
    const early = newLog();
    const followed = follow(socket, client, countingDown(socket, 0, end(socket)));
    socket.on('open', () => socket.send(`${byServer ? 10 : 11} more`));
    if (opening === 'sendsEarly') early.attempt('send', () => socket.send('early'));
    if (opening === 'givenUp') early.attempt('close', () => [socket.close(), socket.readyState]);
    results.push([opening, ending, early.log, await followed, (await served) ?? null]);
  }
  server.close();
  return results;
}
