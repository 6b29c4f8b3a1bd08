import { once } from 'node:events';
import http from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { newLog } from './shown.mjs';

const LONG = 'é'.repeat(2000);
const BODIES = { text: 'é', bytes: new Uint8Array([0, 255]), long: LONG, form: new URLSearchParams({ a: 'b c' }) };

const CALLS = {
  status: (response) => (response.statusCode = 404),
  noContent: (response) => (response.statusCode = 204),
  header: (response) => response.setHeader('X-One', 1).getHeader('x-one'),
  cookies: (response) => response.appendHeader('Set-Cookie', ['a=1', 'b=2']).getHeaderNames(),
  remove: (response) => response.removeHeader('x-one'),
  writeHead: (response) => response.writeHead(201, 'Made', { 'X-Two': ['a', 'b'] }).hasHeader('x-two'),
  write: (response) => response.write('1'),
  writeLong: (response) => void response.write(LONG),
  flush: (response) => response.flushHeaders(),
  badHeader: (response) => void response.setHeader('not valid', 1),
};

const ENDINGS = {
  end: (response) => void response.end(),
  endWithJson: (response) => void response.end('23'),
  endTwice: (response) => void response.end('2').end(),
  piped: (response) => pipeline(Readable.from(['4', '5']), response),
  // What was written in this turn may or may not get out.
  destroy: (response) => void (response.headersSent ? response.end() : response.destroy()),
};

const sorted = (headers) =>
  headers.map(([name, value]) => [name, /^(date|host)$/.test(name) ? value.length > 0 : value]).sort();

async function byFetch({ method, body, sending, reading }, url, controller, note) {
  const response = await fetch(url, { method, body, headers: { 'X-Own': 'a' }, signal: controller.signal });
  const { status, statusText, ok, redirected, type, headers } = response;
  note(
    status,
    statusText,
    ok,
    redirected,
    type,
    response.url.split('/').at(-1),
    sorted([...headers]),
    response.body === null,
  );
  if (sending === 'abortsInBody') controller.abort();
  if (reading === 'chunks') {
    const chunks = [];
    for await (const chunk of response.body ?? []) chunks.push(chunk);
    return note(Buffer.concat(chunks), response.bodyUsed);
  }
  if (reading === 'twice' || reading === 'clone')
    note(await (reading === 'clone' ? response.clone() : response).text());
  note(await response[reading in response && reading !== 'clone' ? reading : 'text'](), response.bodyUsed);
}

function byHttp({ method, body, sending }, url, controller, note) {
  const request = http.request(url, { method, headers: { 'X-Own': 'a' }, signal: controller.signal });
  const data = body instanceof URLSearchParams ? String(body) : body;
  if (sending === 'inParts' && data) request.write(data);
  request.end(data).on('error', (error) => note('error', error));
  const closings = [new Promise((resolve) => request.on('close', resolve))];
  request.on('response', (response) => {
    const chunks = [];
    note(response.statusCode, response.statusMessage, sorted(Object.entries(response.headers)));
    response.on('data', (chunk) => chunks.push(chunk));
    response.on('end', () => note('end', Buffer.concat(chunks), response.complete));
    response.on('error', (error) => note('response error', error));
    closings.push(new Promise((resolve) => response.on('close', resolve)));
    if (sending === 'abortsInBody') controller.abort();
  });
  return closings[0].then(() => Promise.all(closings));
}

async function answer({ server: script, ending, sending }, request, response, controller) {
  const { log, note, attempt } = newLog();
  note(request.method, request.url, request.httpVersion, sorted(Object.entries(request.headers)));
  const chunks = [];
  for await (const chunk of request) chunks.push(chunk);
  note(Buffer.concat(chunks), request.complete);
  const closing = once(response, 'close');
  response.on('finish', () => note('finish'));
  if (sending === 'abortsWaiting') controller.abort();
  else if (sending === 'abortsInBody') response.write('1');
  else {
    for (const name of script) attempt(name, () => CALLS[name](response));
    await ENDINGS[ending](response);
  }
  await closing;
  note(response.headersSent, response.writableEnded);
  return log;
}

export async function run(cases) {
  let serve;
  const server = http.createServer((request, response) => {
    if (request.url === '/moved') response.writeHead(302, { location: '/path?a' }).end();
    else serve(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const closed = http.createServer();
  await once(closed.listen(0, '127.0.0.1'), 'listening');
  const unusedPort = closed.address().port;
  await once(closed.close(), 'close');

  const results = [];
  for (const given of cases) {
    const { client, sending } = given;
    const method = sending === 'abortsInBody' ? 'POST' : given.method;
    const one = { ...given, method, body: method.startsWith('P') ? BODIES[given.body] : undefined };
    const { log, note } = newLog();
    const controller = new AbortController();
    let served;
    serve = (request, response) => {
      served = answer(one, request, response, controller);
    };
    if (sending === 'abortsFirst') controller.abort();
    const url = `http://127.0.0.1:${sending === 'noPort' ? unusedPort : server.address().port}/${sending === 'redirected' ? 'moved' : 'path'}`;
    await (client === 'fetch' ? byFetch : byHttp)(one, url, controller, note).catch(note);
    results.push([client, sending, given.ending, log, (await served) ?? null]);
  }
  server.close().closeAllConnections();
  return results;
}
