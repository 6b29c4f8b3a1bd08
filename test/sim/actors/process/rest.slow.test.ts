import { expect, test } from 'vitest';
import { fifo, simulate } from '../../../../sim/api.ts';
import { modelOf, outcomes, search } from './harness.ts';

const PRELUDE = "import fs from 'node:fs/promises'; const sleep = (ms) => new Promise((go) => setTimeout(go, ms));";
const served = { processes: { p: 'main', server: { run: 'serve', server: true } } };

test.each([
  ['an interval', 'const timer = setInterval(() => ticks++, 1000); const stop = () => clearInterval(timer);'],
  [
    'a timeout that sets itself again',
    'let timer; (function beat() { timer = setTimeout(() => { ticks++; beat(); }, 1000); })(); const stop = () => clearTimeout(timer);',
  ],
])('%s overtakes a call as often as repeats says', async (_, heartbeat) => {
  const source = `${PRELUDE} export async function main() { let ticks = 0; ${heartbeat} await fs.stat('/'); stop(); return ticks; }`;
  expect(await outcomes(source)).toEqual([0, 1, 2]);
  expect(await outcomes(source, {}, { repeats: 3 })).toEqual([0, 1, 2, 3]);
  expect(await outcomes(source, {}, { latencyMs: 1000 })).toEqual([0]);
});

test('a heartbeat that makes calls and never stops lets verify start, after a turn that sees the last change', async () => {
  const source = `${PRELUDE} export async function main({ store }) {
      let state = 'old';
      (async () => { for (;;) { await sleep(1000); await store.put('k', state); } })();
      await fs.stat('/');
      state = 'new';
    }
    export const verify = async ({ store }) => String(await store.get('k'));`;
  expect(await outcomes(source, { verify: 'verify' })).toEqual(['new']);
});

test('a loop of sleeps that ends can beat a timeout, beside a heartbeat', async () => {
  const source = `${PRELUDE} export async function main() {
    setInterval(() => {}, 30_000).unref();
    const work = async () => { for (let i = 0; i < 8; i++) await sleep(10); return 'done'; };
    return Promise.race([work(), sleep(60_000).then(() => 'late')]);
  }`;
  expect(await outcomes(source, {}, { repeats: 1 })).toEqual(['done', 'late']);
});

const ECHO = `export async function serve({ receive, send, store }) {
  await sleep(5);
  await store.put('ready', '');
  for (;;) send('p', await receive());
}`;

test('a server starts first, need not return, and is there for verify to see', async () => {
  const source = `${PRELUDE} ${ECHO} export const main = async ({ store }) => (await store.get('ready')) !== undefined;
    export const verify = ({ results }) => [results.p.value, results.server.status];`;
  expect(await outcomes(source, { ...served, verify: 'verify' })).toEqual([[true, 'running']]);
});

test('with latencyMs, a long timeout does not beat a healthy network', async () => {
  const source = `${PRELUDE} ${ECHO}
    export const main = ({ send, receive }) => (send('server', 'pong'), Promise.race([receive(), sleep(60_000).then(() => 'timeout')]));`;
  expect(await outcomes(source, served)).toEqual(['pong', 'timeout']);
  expect(await outcomes(source, served, { latencyMs: 100 })).toEqual(['pong']);
});

test('rest does not come before a retry has followed the last fault', async () => {
  const source = `${PRELUDE} ${ECHO} export async function main({ send, receive, idle }) {
    let isHeard = false;
    receive().then(() => { isHeard = true; });
    setInterval(() => isHeard || send('server', 1), 1000);
    await idle();
    return isHeard;
  }`;
  expect(await outcomes(source, { ...served, network: fifo({ drop: 3 }) }, { latencyMs: 100 })).toEqual([true]);
});

test('idle resolves for all together, when no call or message is under way', async () => {
  const source = `${PRELUDE} export async function main({ id, idle, send, receive }) {
      let heard = 0;
      (async () => { for (;;) heard += await receive(); })();
      const other = id === 'p' ? 'q' : 'p';
      fs.stat('/').then(() => send(other, 1));
      await idle();
      send(other, 10);
      return heard;
    }
    export const verify = ({ results: { p, q } }) => [p.value, q.value];`;
  expect(await outcomes(source, { processes: { p: 'main', q: 'main' }, verify: 'verify' })).toEqual([[1, 1]]);
});

test('setup and verify live as processes do, and a heartbeat holds up neither', async () => {
  const source = `${PRELUDE} export function seed() { setInterval(() => {}, 5); setTimeout(() => fs.mkdir('/late'), 50); }
    export function main() {}
    export function verify() { setInterval(() => {}, 5); return fs.stat('/late').then(() => true); }
    export const leftover = () => void setTimeout(() => { throw new Error('late'); }, 50);
    export const never = () => new Promise(() => {});`;
  expect(await outcomes(source, { setup: 'seed', verify: 'verify' })).toEqual([true]);
  for (const verify of ['leftover', 'never'])
    expect((await search(modelOf(source, { verify }), {}, { only: ['verified'] })).verdict).toBe('violated');
  await expect(search(modelOf(source, { setup: 'never' }))).rejects.toThrow(
    'setup exits with its export still pending',
  );
});

test('verified is inconclusive in a simulation in which verify never ran', async () => {
  const model = modelOf('export const main = ({ receive }) => receive(); export function verify() {}', {
    verify: 'verify',
  });
  const { verdict, reason } = await simulate(model, { runs: 3, only: ['verified'] });
  expect([verdict, reason]).toEqual(['inconclusive', expect.stringContaining('verify never ran')]);
});

test('the scope has the budgets and the faults that were not tried, and a process that restarts is killed by default', async () => {
  const model = modelOf('export function main() {}', { processes: () => ({ p: { run: 'main', restart: true } }) });
  const { budgets, untried } = (await search(model, { latencyMs: 50 })).scope;
  expect(budgets).toEqual({ kills: 1, repeats: 2, latencyMs: 50 });
  expect(untried).toEqual(expect.arrayContaining(['powerLosses', 'ioErrors', 'network.drop']));
  expect((await search(model, { kills: 0 })).scope.untried).toContain('kills');
});
