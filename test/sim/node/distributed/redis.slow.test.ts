import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { simulate, simulateOn } from '../../../../sim/check/simulate.ts';
import { checkModel } from '../../../../sim/cli/jobs/check.ts';
import { simulateModel } from '../../../../sim/cli/jobs/distribute.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { contentHash } from '../../../../sim/node/distributed/hash.ts';
import { overRedis } from '../../../../sim/node/distributed/redis/client.ts';
import { startWorker } from '../../../../sim/node/distributed/redis/worker.ts';
import { loadModel } from '../../../../sim/node/models.ts';
import picks from '../../check/parts/picks.model.ts';
import { AWKWARD, ended } from '../../cli/harness.ts';
import { closedPort, timeless, treePath, treeWith } from '../../explore/random/helpers.ts';

const cli = fileURLToPath(new URL('../../../../sim/cli/main.ts', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'weft-redis-'));
const started = [];

const hasRedis = !spawnSync('redis-server', ['--version']).error;
if (!hasRedis) {
  const message =
    'redis-server is missing, so the tests of many machines cannot run. Install it: apt install redis-server';
  if (process.env.CI === 'true') throw new Error(message);
  console.warn(message);
}

/** Starts a process in a group of its own, so that `kill` takes its sandboxes too, as the loss of a machine would. */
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

async function startRedis(...settings) {
  const port = await closedPort();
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
  return { server, url: `redis://127.0.0.1:${port}` };
}

const weftWorker = (url, model = treePath) =>
  start(process.execPath, ['--import', 'tsx', cli, 'worker', model, '--redis', url, '--workers', '1']);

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
    expect(() => overRedis(treePath, url)).toThrow('--redis takes a URL');
  }
});

test('the hash follows relative imports, and ignores places and line ends', () => {
  const hashOf = (name, rule, lineEnd = '\n') => {
    const copy = mkdtempSync(join(folder, name));
    writeFileSync(join(copy, 'model.ts'), `import { rule } from './rule';${lineEnd}`);
    writeFileSync(join(copy, 'rule.ts'), `export const rule = ${rule};${lineEnd}`);
    return contentHash(join(copy, 'model.ts'));
  };
  expect(hashOf('a', 1)).toBe(hashOf('b', 1, '\r\n'));
  expect(hashOf('a', 1)).not.toBe(hashOf('a', 2));
});

describe.skipIf(!hasRedis)('with a Redis server', () => {
  let url = '';
  let survivor = null;
  beforeAll(async () => {
    ({ url } = await startRedis());
  });

  test('no worker is a message, not a hang', async () => {
    await expect(simulateOn(overRedis(treePath, url, 200), treeWith(), {})).rejects.toThrow(
      /No worker .* weft worker /,
    );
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

  test('a differing copy of the model is refused', async () => {
    const edited = join(folder, 'tree.model.ts');
    writeFileSync(edited, `${readFileSync(treePath, 'utf8')}// edited`);
    await expect(simulateModel(edited, treeWith(), { runs: 1, redis: url })).rejects.toThrow(
      /copy of model tree.* differs/,
    );
  });

  test('a worker ends cleanly when asked to', async () => {
    expect(await survivor.stop()).toEqual([0, null]);
  });

  test("a killed worker's process for runs ends too, although its model is stuck in a loop", async () => {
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
    const { url: open } = await startRedis(...acl, '--user', 'default', 'off');
    const as = (password) => open.replace('//', `//weft:${password}@`);
    await expect(simulateOn(overRedis(treePath, as('50%off'), 200), treeWith(), {})).rejects.toThrow('No worker');
    await expect(simulateOn(overRedis(treePath, as('50%41')), treeWith(), {})).rejects.toThrow(/WRONGPASS.* as %25/);
    await weftWorker(as('50%off')).says('Serving');
    // So impatient that it asks for workers while the first job is still being started.
    const report = await simulateOn(overRedis(treePath, as('50%25off'), 50), treeWith(), { runs: 60 });
    expect(timeless(report)).toEqual(timeless(await simulate(treeWith(), { runs: 60 })));
  });

  test('losing Redis is a message', async () => {
    const { server, url: doomedUrl } = await startRedis();
    setTimeout(server.kill, 1000);
    await expect(simulateOn(overRedis(treePath, doomedUrl, 200_000), treeWith(), {})).rejects.toThrow(
      /Redis at redis:/,
    );
  });
});
