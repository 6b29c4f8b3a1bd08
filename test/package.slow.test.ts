import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createProgram } from '../sim/cli/program.ts';
import { PACKAGE_ROOT } from '../sim/node/package.ts';
import { codeBlocksOf, commandsIn, deadLinksOf, manualIn } from './docs/pages.ts';
import { folderWith, run, said, start } from './sim/cli/harness.ts';
import { closedPort } from './sim/explore/random/helpers.ts';

// Packing builds, so it happens in a copy: the checkout's own dist is never touched.
const copy = folderWith();
const { devDependencies, exports } = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8'));
// What npm tells the script that runs these tests would point a nested npm back at the checkout.
const outside = { npm_config_local_prefix: undefined, NODE_ENV: undefined, NO_COLOR: '1' };

async function succeed(folder: string, command: string, ...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await run(command, args, folder, outside);
  expect(status, `${command} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

beforeAll(async () => {
  const files = await succeed(PACKAGE_ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0')) {
    if (file && existsSync(join(PACKAGE_ROOT, file))) cpSync(join(PACKAGE_ROOT, file), join(copy, file));
  }
  await succeed(copy, 'git', 'init', '--quiet');
  await succeed(copy, 'git', 'add', '.');
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  await succeed(copy, 'git', ...identity, 'commit', '--quiet', '--no-verify', '--message', 'Copy');
});

async function packed(): Promise<string> {
  symlinkSync(join(PACKAGE_ROOT, 'node_modules'), join(copy, 'node_modules'));
  return join(copy, (await succeed(copy, 'npm', 'pack', '--silent')).trim().split('\n').at(-1));
}

const INFERENCE = `
import { actor, check, defineModel, each, always, z } from 'weft-testbed';
import { assertHolds } from 'weft-testbed/vitest';
import { setup } from 'xstate';
import race from './race.model.js';

const machine = setup({ types: { context: {} as { count: number }, events: {} as { type: 'add'; by: number } } })
  .createMachine({ context: { count: 0 } });
actor(machine, { choices: { add: { options: ({ context }) => [{ by: context.count }] } } });
// @ts-expect-error no such event
actor(machine, { choices: { subtract: {} } });
// @ts-expect-error the event's data is a number
actor(machine, { choices: { add: { options: () => [{ by: 'one' }] } } });
// @ts-expect-error no such field of the context
always('p', each(machine, ({ context }) => context.total > 0));
defineModel({
  name: 'typed',
  params: z.object({ size: z.int().default(1) }),
  // @ts-expect-error the parameter is a number
  system: ({ size }) => ({ actors: { [size.toUpperCase()]: machine } }),
  properties: [],
});
// @ts-expect-error the parameter is a boolean
check(race, { params: { gc: 1 } });
// @ts-expect-error no such parameter
assertHolds(race, { params: { sweeps: true } });
`;

const FAILING = `
import { test } from 'vitest';
import { assertHolds, testScenarios } from 'weft-testbed/vitest';
import race from './race.model.js';

test('no link dangles', () => assertHolds(race));
testScenarios('node_modules/weft-testbed/scenarios/two-phase');
`;

const EXPORTED = {
  html: /^<!doctype html>/i,
  svg: /^<svg[\s\S]*<\/svg>/,
  mermaid: /^sequenceDiagram\n/,
  itf: /"mbt::actionTaken"/,
  shiviz: /^\(\?<event>/,
};

const MARKS = 'node_modules/weft-testbed/scenarios/marks';
const hasRedis = !spawnSync('redis-server', ['--version']).error || process.env.CI === 'true';

/** An empty project, into which Weft is installed and which has had its first counterexample. */
function projectWith(source: () => Promise<string>) {
  const folder = folderWith({ 'package.json': { private: true, type: 'module' } });
  const bin = (name: string) => join(folder, 'node_modules/.bin', name);
  const used = new Set<string>();
  const attempt = (...args: string[]) => {
    used.add(args[0]);
    return run(bin('weft'), args, folder, outside);
  };
  const weft = async (...args: string[]) => {
    const { status, stdout, stderr } = await attempt(...args);
    expect(status, `weft ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  };
  const serve = (command: string, ...args: string[]) => {
    used.add(args[0]);
    const server = start(command, args, folder);
    onTestFinished(async () => void (server.kill() && (await once(server, 'exit'))));
    return server;
  };
  const install = (...specs: string[]) => succeed(folder, 'npm', 'install', '--prefer-offline', '--no-audit', ...specs);
  const add = (...names: string[]) => install(...names.map((name) => `${name}@${devDependencies[name]}`));

  beforeAll(async () => {
    await install(await source());
    await weft('init');
    expect((await attempt('check', 'race.model.ts', '--max-time', '200', '--out', 'race.json')).status).toBe(1);
  });
  return { folder, bin, used, attempt, weft, serve, add };
}

describe('installed from a git URL', () => {
  const { weft } = projectWith(async () => `git+${pathToFileURL(copy)}`);

  test('is built, with its viewer', async () => {
    expect(await weft('export', 'race.json', '--format', 'html')).toContain('blob that was swept');
  });
});

// In this order: whatever a test installs could hide a missing dependency from those before it.
describe('installed from npm pack', () => {
  const { folder, bin, used, attempt, weft, serve, add } = projectWith(packed);

  test("lists, checks, simulates, shrinks and replays built-in models and the user's", async () => {
    for (const { name } of JSON.parse(await weft('models', '--json'))) {
      expect(await weft('models', name)).toContain('Properties');
    }
    const report = await weft('check', 'two-phase', '--set', 'managers=3', '--reduction', 'none', '--json');
    expect(JSON.parse(report).states).toBe(288);
    const threaded = ['--set', 'gc=false', '--runs', '100000', '--workers', '2'];
    expect(await weft('simulate', 'race.model.ts', ...threaded)).toContain('not-found');
    expect(await weft('simulate', 'marks', '--runs', '5', '--only', 'convergence')).toContain('not-found');
    expect(await attempt('shrink', 'race.json')).toMatchObject({ status: 1, stdout: expect.stringContaining('Saved') });
    expect(await weft('replay', 'race.json', MARKS, '--junit', 'junit.xml')).toMatch(/(\d+) scenarios: \1 as expected/);
    expect(readFileSync(join(folder, 'junit.xml'), 'utf8')).toContain('failures="0"');
  });

  test('keeps a counterexample as fixed, and follows its steps as a log', async () => {
    await weft('keep', 'race.json', '--set', 'gc=false', '--out', 'kept.json');
    expect(await weft('replay', 'kept.json')).toContain('fixed');
    const { steps } = JSON.parse(readFileSync(join(folder, 'race.json'), 'utf8'));
    writeFileSync(join(folder, 'race.jsonl'), steps.map((step) => `${JSON.stringify(step)}\n`).join(''));
    const broken = { status: 1, stdout: expect.stringContaining('no-dangling-link') };
    expect(await attempt('conform', 'race.model.ts', 'race.jsonl')).toMatchObject(broken);
  });

  test("exports a built-in scenario and the user's, in every format", async () => {
    const formats = /--format <format> +(.*)/.exec(await weft('export', '--help'))[1].split(', ');
    for (const format of formats) {
      for (const file of ['race.json', `${MARKS}/reanchor-straggler.json`]) {
        expect(await weft('export', file, '--format', format)).toMatch(EXPORTED[format] ?? 'a pattern for it');
      }
    }
  });

  test('has every page that its manual links to, and every file of its own that a command names', () => {
    const pages = manualIn(join(folder, 'node_modules/weft-testbed'));
    expect(pages.length).toBe(manualIn(PACKAGE_ROOT).length);
    expect(pages.flatMap(deadLinksOf)).toEqual([]);
    const words = pages.flatMap(codeBlocksOf).flatMap(commandsIn).join(' ').split(' ');
    const paths = words.filter((word) => word.startsWith('node_modules/'));
    expect(paths).not.toEqual([]);
    expect(paths.filter((path) => !existsSync(join(folder, path)))).toEqual([]);
  });

  test('serves the viewer', async () => {
    const [url] = await said(serve(bin('weft'), 'view', 'race.json', '--no-open').stdout, /http:\S+/);
    expect(await (await fetch(url)).text()).toContain('no-dangling-link');
    expect(await (await fetch(`${url}model?key=./race.model.ts`)).text()).toContain('blob that was swept');
  });

  test('says how to install what is optional', async () => {
    const refusal = (names: string) => ({ status: 2, stderr: expect.stringMatching(`npm install.* ${names}`) });
    expect(await attempt('check', 'yjs')).toMatchObject(refusal('yjs'));
    const redis = `redis://127.0.0.1:${await closedPort()}`;
    expect(await attempt('worker', '--redis', redis)).toMatchObject(refusal('bullmq ioredis'));
  });

  const entries = Object.keys(exports)
    .filter((entry) => entry !== './package.json')
    .map((entry) => entry.replace('.', 'weft-testbed'));

  test.each(entries.filter((entry) => !entry.endsWith('/vitest')))('loads %s in plain Node', async (entry) => {
    const script = `console.log(Object.keys(await import('${entry}')).length)`;
    expect(Number(await succeed(folder, process.execPath, '--input-type=module', '-e', script))).toBeGreaterThan(0);
  });

  test('runs the test that init wrote, and shows the counterexample of one that fails', async () => {
    await add('vitest');
    const vitest = (file: string) => run(bin('vitest'), ['run', '--testTimeout=200000', file], folder, outside);
    expect(await vitest('race.test.ts')).toMatchObject({ status: 0, stdout: expect.stringContaining('2 passed') });
    writeFileSync(join(folder, 'failing.test.ts'), FAILING);
    const { stdout, stderr } = await vitest('failing.test.ts');
    expect(stdout).toMatch(/1 failed \| \d+ passed/);
    expect(stderr).toMatch(/Expected race to hold[\s\S]*blob that was swept[\s\S]*Saved as weft-failures/);
    expect(stderr).not.toContain('could not be drawn');
  });

  test('checks, exports and tests the program that init wrote', async () => {
    await weft('init', '--program');
    expect((await attempt('check', 'save.model.ts', '--out', 'save.json')).stdout).toContain('the notes are damaged');
    expect(await weft('export', 'save.json', '--format', 'html')).toContain('The planted bug');
    expect(await succeed(folder, bin('vitest'), 'run', '--testTimeout=200000', 'save.test.ts')).toContain('2 passed');
  });

  test('finds the bug in the client and server that init wrote', async () => {
    await weft('init', '--sync');
    expect((await attempt('check', 'outbox.model.ts')).stdout).toContain('the server has ["milk","milk"]');
    expect(await succeed(folder, bin('vitest'), 'run', '--testTimeout=200000', 'outbox.test.ts')).toContain('2 passed');
  });

  test('has types for every entry, and infers them', async () => {
    await add('typescript', '@types/node');
    const imports = entries.map((entry, at) => `export * as entry${at} from '${entry}';`);
    writeFileSync(join(folder, 'inference.ts'), [INFERENCE, ...imports].join('\n'));
    const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--target', 'es2023'];
    await succeed(folder, bin('tsc'), ...flags, '--types', 'node', 'inference.ts', 'race.test.ts', 'save.test.ts');
  });

  test('runs a library once that is installed', async () => {
    await add('yjs');
    expect(await weft('replay', 'node_modules/weft-testbed/scenarios/yjs')).toMatch(/(\d+) scenarios: \1 as expected/);
  });

  test.runIf(hasRedis)('hands runs to a worker', async () => {
    await add('bullmq', 'ioredis');
    const port = `${await closedPort()}`;
    await said(serve('redis-server', '--bind', '127.0.0.1', '--port', port, '--save', '').stdout, /Ready to accept/);
    const redis = ['--redis', `redis://127.0.0.1:${port}`];
    await said(serve(bin('weft'), 'worker', 'race.model.ts', '--workers', '1', ...redis).stderr, /Serving/);
    expect(await weft('simulate', 'race.model.ts', '--set', 'gc=false', ...redis)).toContain('not-found');
  });

  test('has used every command', () => {
    expect([...used]).toEqual(expect.arrayContaining(createProgram().commands.map((command) => command.name())));
  });
});
