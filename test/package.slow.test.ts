import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../sim/node/package.ts';
import { folderWith, run, start } from './sim/cli/harness.ts';

// Packing builds, so it happens in a copy: the checkout's own dist is never touched.
const copy = folderWith();
const { devDependencies } = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8'));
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

describe.each([
  ['npm pack', packed, ['vitest', 'typescript', '@types/node']],
  ['a git URL', async () => `git+${pathToFileURL(copy)}`, []],
])('installed from %s in an empty project', (_, source, tools) => {
  const project = folderWith({ 'package.json': { private: true, type: 'module' } });
  const bin = (name: string) => join(project, 'node_modules/.bin', name);
  const weft = (...args: string[]) => succeed(project, bin('weft'), ...args);

  beforeAll(async () => {
    const versions = tools.map((name) => `${name}@${devDependencies[name]}`);
    await succeed(project, 'npm', 'install', '--prefer-offline', '--no-audit', await source(), ...versions);
    await weft('init');
    expect((await run(bin('weft'), ['check', 'race.model.ts', '--out', 'race.json'], project)).status).toBe(1);
  });

  test("checks, simulates, replays and exports built-in models and the user's", async () => {
    const builtIn = 'node_modules/weft-testbed/scenarios/marks';
    const report = await weft('check', 'two-phase', '--set', 'managers=3', '--reduction', 'none', '--json');
    expect(JSON.parse(report).states).toBe(288);
    expect(await weft('simulate', 'race.model.ts', '--set', 'gc=false', '--workers', '2')).toContain('not-found');
    expect(await weft('simulate', 'marks', '--runs', '5', '--workers', '1', '--only', 'convergence')).toContain(
      'not-found',
    );
    expect(await weft('replay', 'race.json', builtIn)).toMatch(/(\d+) scenarios: \1 as expected/);
    expect(await weft('export', 'race.json', '--format', 'html')).toContain('blob that was swept');
  });

  test('serves the viewer', async () => {
    const server = start(bin('weft'), ['view', 'race.json', '--no-open'], project);
    try {
      let url = '';
      for await (const line of createInterface(server.stdout)) {
        url = /http:\/\/127\.0\.0\.1:\d+\//.exec(line)?.[0] ?? '';
        if (url) break;
      }
      expect(await (await fetch(url)).text()).toContain('no-dangling-link');
    } finally {
      if (server.kill()) await once(server, 'exit');
    }
  });

  test('says how to install a library that a model needs', async () => {
    const { status, stderr } = await run(bin('weft'), ['check', 'yjs'], project);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/npm install.* yjs/)]);
  });

  if (tools.length === 0) return;

  test('runs the test that init wrote, and infers types', async () => {
    expect(await succeed(project, bin('vitest'), 'run', '--testTimeout=200000')).toContain('2 passed');
    writeFileSync(join(project, 'inference.ts'), INFERENCE);
    const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--target', 'es2023'];
    await succeed(project, bin('tsc'), ...flags, 'inference.ts', 'race.test.ts');
  });
});
