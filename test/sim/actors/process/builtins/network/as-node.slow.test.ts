// The stand-ins against ws, node:http and fetch on loopback. In each generated case, what one end does depends only on
// what it has heard, so each end's log is the same in every order, and one run of Weft's can be held against Node's.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { COUNT, expectAsNode, SEED } from '../../differential.ts';

const some = (arbitrary, maxLength) => fc.array(arbitrary, { maxLength });
const anyOf = (names) => fc.constantFrom(...names.split(/\s+/));

async function compare(name, arbitrary) {
  const cases = fc.sample(arbitrary, { seed: SEED, numRuns: Math.ceil(COUNT / 2) });
  const app = `import { run } from './${name}.mjs';
    export const main = () => run(${JSON.stringify(cases)});
    export const nothing = () => {};`;
  const files = [`${name}.mjs`, 'shown.mjs'].map((file) => [
    file,
    readFileSync(new URL(file, import.meta.url), 'utf8'),
  ]);
  // As `verify` it has one way to go.
  const definition = { processes: { p: 'nothing' }, verify: 'main' };
  return JSON.stringify(await expectAsNode({ 'app.mjs': app, ...Object.fromEntries(files) }, definition));
}

test('WebSockets do as those of ws', async () => {
  const call =
    anyOf(`text text bytes view long huge number empty asBinary ping pong longPing close closeWithCode badCode
    longReason arraybuffer fragments attribute listener`);
  const script = some(some(call, 3), 4);
  const seen = await compare(
    'web-sockets',
    fc.record({
      opening: anyOf(
        'plain plain plain framing framing protocol origin wrongPath denied noPort givenUp sendsEarly written',
      ),
      ending: anyOf('close terminate serverCloses serverTerminates'),
      client: script,
      server: script,
    }),
  );
  for (const part of ['1006', '4000', 'pong', 'ECONNREFUSED', 'response: 401', 'not open'])
    expect(seen).toContain(part);
});

test('node:http and fetch do as those of Node', async () => {
  const seen = await compare(
    'requests',
    fc.record({
      client: anyOf('fetch http'),
      method: anyOf('GET POST POST PUT HEAD DELETE'),
      body: anyOf('none text bytes long form'),
      sending: anyOf('plain plain plain plain inParts noPort abortsFirst abortsInBody abortsWaiting redirected'),
      reading: anyOf('text json arrayBuffer twice clone chunks'),
      server: some(anyOf('status noContent header cookies remove writeHead write writeLong flush badHeader'), 4),
      ending: anyOf('end end endWithJson endTwice piped destroy'),
    }),
  );
  for (const part of ['fetch failed', 'AbortError', 'ERR_HTTP_HEADERS_SENT', 'ECONNRESET'])
    expect(seen).toContain(part);
});

test('Headers, Request and Response do as those of Node', async () => {
  const name = fc.constantFrom('a', 'A', 'b', 'Set-Cookie', 'cookie', 'content-type', 'not valid');
  const value = fc.constantFrom('1', ' 2 ', '', 3, 'a\nb', '€');
  const seen = await compare(
    'messages',
    fc.record({
      headers: some(fc.tuple(anyOf('append append set delete get has'), name, value), 5),
      url: fc.constantFrom('http://a.test/b?c#d', 'http://a.test', 'http://u:p@a.test', '/relative'),
      method: anyOf('get POST post patch PUT TRACE'),
      status: fc.constantFrom(200, 201, 204, 404, 99),
      body: fc.constantFrom(null, '', 'é', '{"a":1}', [1, 2]),
      uses: some(anyOf('text json arrayBuffer clone'), 3),
    }),
  );
  expect(seen).toContain('TypeError');
});
