import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { runsOn } from '../../../../sim/check/runs.ts';
import { simulate, simulateOn } from '../../../../sim/check/simulate.ts';
import { checkModel, simulateModel } from '../../../../sim/cli/jobs/spread.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { executorOver } from '../../../../sim/node/executor/executor.ts';
import { overRedis } from '../../../../sim/node/executor/redis/client.ts';
import { startWorker } from '../../../../sim/node/executor/redis/worker.ts';
import { Fingerprint } from '../../../../sim/node/fingerprint/fingerprint.ts';
import { loadModel } from '../../../../sim/node/models.ts';
import picks from '../../check/parts/picks.model.ts';
import { AWKWARD, buildWeft, ended, folderWith, run } from '../../cli/harness.ts';
import { closedPort, timeless, treePath, treeWith } from '../../explore/random/helpers.ts';

const cli = buildWeft();
const folder = mkdtempSync(join(tmpdir(), 'weft-redis-'));
const started = [];

const hasRedis = !spawnSync('redis-server', ['--version']).error;
if (!hasRedis) {
  const message =
    'redis-server is missing, so the tests of many machines cannot run. Install it: apt install redis-server';
  if (process.env.CI === 'true') throw new Error(message);
  console.warn(message);
}

/** Starts a process in a group of its own, so that `kill` takes all of it, as the loss of a machine would. */
function start(command, args) {
  const child = spawn(command, args, { detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'exit');
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
  const running = () => child.exitCode === null && child.signalCode === null;
  const handle = {
    output: () => output,
    says: (pattern) => vi.waitFor(() => expect(output).toMatch(pattern), { timeout: 120_000, interval: 5 }),
    kill: () => (running() && process.kill(-child.pid, 'SIGKILL') ? exited : undefined),
    killAlone: () => child.kill('SIGKILL'),
    stop: () => child.kill('SIGTERM') && exited,
  };
  started.push(handle);
  return handle;
}

async function startRedis(settings = [], given?: number) {
  const port = given ?? (await closedPort());
  const server = start('redis-server', [
    '--bind',
    '127.0.0.1',
    '--port',
    `${port}`,
    '--save',
    '',
    '--dir',
    folder,
    ...settings,
  ]);
  await server.says('Ready to accept connections');
  return { server, port, url: `redis://127.0.0.1:${port}` };
}

const source = fileURLToPath(new URL('../../../../sim/cli/main.ts', import.meta.url));
/** A client in this process runs from source, and a worker must be of the same build. */
const weftWorker = (url, model = treePath, command = ['--import', 'tsx', source]) =>
  start(process.execPath, [...command, 'worker', model, '--redis', url, '--workers', '1']);

/** A simulation whose client is less patient than the command is. */
async function impatiently(url, patience, options = {}) {
  const fingerprint = new Fingerprint(treePath);
  const transport = await overRedis(url, treePath, treeWith(), fingerprint, { worker: 200, redis: 200, ...patience });
  const maker = runsOn(executorOver(transport, fingerprint, false), { ahead: 8, leastRuns: 50, headStartMs: 0 });
  return simulateOn(maker, treeWith(), options).finally(transport.close);
}

afterAll(async () => {
  await Promise.all(started.map(({ kill }) => kill()));
  rmSync(folder, { recursive: true });
});

test('no Redis is a message, without the password', async () => {
  const port = await closedPort();
  const redis = `redis://user:secret@127.0.0.1:${port}`;
  const message = `Cannot connect to Redis at redis://127.0.0.1:${port}: connect ECONNREFUSED`;
  await expect(simulateModel(treePath, treeWith(), { redis })).rejects.toThrow(message);
  await expect(startWorker(redis, { concurrency: 1, log() {} })).rejects.toThrow(message);
});

test('what is no Redis URL is refused', async () => {
  const address = `127.0.0.1:${await closedPort()}`;
  for (const url of [address, `http://${address}`, `redis://${address}/zero`, `redis://${address}#rest@${address}`]) {
    await expect(impatiently(url)).rejects.toThrow('--redis takes a URL');
  }
});

const counterUpTo = (use) => `
  import { readFileSync } from 'node:fs';
  import { actor, always, defineModel, each } from 'weft-testbed';
  import { assign, createMachine } from 'xstate';
  const limit = () => Number(readFileSync(new URL('limit.txt', import.meta.url), 'utf8'));
  ${use === 'LIMIT' ? 'const LIMIT = limit();' : ''}
  const add = { guard: ({ context }) => context.n < ${use}, actions: assign({ n: ({ context }) => context.n + 1 }) };
  const m = createMachine({ id: 'm', context: { n: 0 }, on: { add } });
  export default defineModel({
    name: 'm',
    system: () => ({ actors: { m: actor(m, { choices: { add: {} } }) } }),
    properties: [always('small', each(m, ({ context }) => context.n <= 3))],
  });`;

describe.skipIf(!hasRedis)('with a Redis server', () => {
  let url = '';
  let survivor = null;
  beforeAll(async () => {
    ({ url } = await startRedis());
  });

  test('no worker is a message, not a hang', async () => {
    await expect(impatiently(url)).rejects.toThrow(/No worker .* weft worker /);
  });

  test('two workers, one of them lost in the middle of a job, give the serial report', async () => {
    const doomed = weftWorker(url);
    survivor = weftWorker(url);
    await Promise.all([doomed.says('Serving'), survivor.says('Serving')]);
    const configuration = treeWith({ tooDeep: 5 });
    const options = { runs: 420, keepGoing: true };
    const shared = simulateModel(treePath, configuration, { ...options, redis: url });
    await doomed.says(/Started runs/);
    await doomed.kill();
    const report = await shared;
    expect(survivor.output()).toContain(doomed.output().match(/Started runs .*/)[0]);
    expect(timeless(report)).toEqual(timeless(await simulate(configuration, options)));
  });

  test('without keep-going, two clients at once both stop at the serial first failure', async () => {
    const configuration = treeWith({ tooDeep: 7 });
    const serial = timeless(await simulate(configuration));
    const reports = await Promise.all([1, 2].map(() => simulateModel(treePath, configuration, { redis: url })));
    expect(reports.map(timeless)).toEqual([serial, serial]);
  });

  test('a built-in model is served too', async () => {
    const { model, path } = await loadModel('two-phase');
    const report = await simulateModel(path, configure(model), { runs: 60, redis: url });
    expect(timeless(report)).toEqual(timeless(await simulate(configure(model), { runs: 60 })));
  });

  test('a worker ends cleanly when asked to', async () => {
    expect(await survivor.stop()).toEqual([0, null]);
  });

  test("a killed worker's threads end too, although its model is stuck in a loop", async () => {
    const worker = weftWorker(url, AWKWARD);
    await worker.says('Serving');
    const configuration = configure((await loadModel(AWKWARD)).model, { params: { announceAt: 1, hangAt: 1 } });
    const client = new AbortController();
    const report = simulateModel(AWKWARD, configuration, { redis: url, signal: client.signal });
    await worker.says(/under way in \d+\n/);
    worker.killAlone();
    await ended(Number(/under way in (\d+)/.exec(worker.output())[1]));
    client.abort();
    expect((await report).bound).toBe('interrupt');
  });

  test('a search in parts gives the report of one thread, although a worker is lost in the middle of a part', async () => {
    const { url: own } = await startRedis();
    const path = fileURLToPath(new URL('../../check/parts/picks.model.ts', import.meta.url));
    const configuration = configure(picks, { params: { picks: 3 } });
    const options = { probe: false, parts: 4 };
    const doomed = weftWorker(own, path);
    const heir = weftWorker(own, path);
    await Promise.all([doomed.says('Serving'), heir.says('Serving')]);
    const shared = checkModel(path, configuration, { ...options, redis: own });
    await doomed.says(/Started part/);
    await doomed.kill();
    const report = timeless(await shared);
    expect(heir.output()).toContain(doomed.output().match(/Started part .*/)[0]);
    expect(report).toMatchObject({ verdict: 'holds', parts: 4 });
    expect(report).toEqual(timeless(await checkModel(path, configuration, { ...options, workers: 1 })));

    // The worker gives an endless part up with its client, or it could not end.
    const endless = configure(picks, { params: { numbers: 1, steps: 1e9 } });
    const client = new AbortController();
    const onProgress = () => client.abort();
    const cut = await checkModel(path, endless, { probe: false, redis: own, signal: client.signal, onProgress });
    expect(cut).toMatchObject({ verdict: 'inconclusive', bound: 'interrupt' });
    expect(await heir.stop()).toEqual([0, null]);
  });

  test('a user without CLIENT and INFO is served, with a % in the password, escaped or not', async () => {
    const acl = ['--user', 'weft', 'on', '>50%off', '~bull:weft-*', '+@all', '-@dangerous', '-client'];
    const { url: open } = await startRedis([...acl, '--user', 'default', 'off']);
    const as = (password) => open.replace('//', `//weft:${password}@`);
    await expect(impatiently(as('50%off'))).rejects.toThrow('No worker');
    await expect(impatiently(as('50%41'))).rejects.toThrow(/WRONGPASS.* as %25/);
    await weftWorker(as('50%off')).says('Serving');
    // So impatient that it must see the worker's heartbeat while the first job is still being started.
    const report = await impatiently(as('50%25off'), { worker: 3000 }, { runs: 60 });
    expect(timeless(report)).toEqual(timeless(await simulate(treeWith(), { runs: 60 })));
  });

  test.each([
    ['with its data', ['--appendonly', 'yes']],
    ['empty', []],
  ])('a simulation and a search survive a restart of Redis, %s', async (_, settings) => {
    const { server, port, url: own } = await startRedis(settings);
    const path = fileURLToPath(new URL('../../check/parts/picks.model.ts', import.meta.url));
    const configuration = configure(picks, { params: { picks: 3 } });
    const worker = weftWorker(own, path);
    await worker.says('Serving');
    const jobs = (where) => [
      checkModel(path, configuration, { probe: false, parts: 4, ...where }),
      simulateModel(path, configuration, { runs: 300, ...where }),
    ];
    const shared = Promise.all(jobs({ redis: own }));
    await worker.says(/Started/);
    await server.stop();
    await startRedis(settings, port);
    expect((await shared).map(timeless)).toEqual((await Promise.all(jobs({ workers: 1 }))).map(timeless));
    await worker.kill();
  });

  test.each(['LIMIT', 'limit()'])(
    'no result of an outdated worker counts, if the model reads its data as %s',
    async (use) => {
      const { url: own } = await startRedis();
      const [fresh, old] = ['9', '3'].map((limit) => folderWith({ 'm.ts': counterUpTo(use), 'limit.txt': limit }));
      const weft = (...args) => run(process.execPath, [cli, ...args, '--redis', own], fresh);
      await weftWorker(own, join(old, 'm.ts'), [cli]).says('Serving');
      const refused = await weft('simulate', 'm.ts', '--runs', '50');
      expect(refused).toMatchObject({ status: 2, stderr: expect.stringMatching(/the file .*limit.txt differs/) });
      await weftWorker(own, join(folderWith({ 'm.ts': counterUpTo(use), 'limit.txt': '9' }), 'm.ts'), [cli]).says(
        'Serving',
      );
      expect((await weft('simulate', 'm.ts', '--runs', '500', '--keep-going')).status).toBe(1);
      expect((await weft('check', 'm.ts', '--no-probe')).status).toBe(1);
      // The first worker's files are right for this client, whatever it has answered to the others.
      writeFileSync(join(fresh, 'limit.txt'), '3');
      expect((await weft('simulate', 'm.ts', '--runs', '500')).status).toBe(0);
    },
  );

  test('losing Redis for good is a message', async () => {
    const { server, url: doomedUrl } = await startRedis();
    setTimeout(server.kill, 1000);
    await expect(impatiently(doomedUrl, { worker: 200_000 })).rejects.toThrow(/Redis at redis:/);
  });
});
