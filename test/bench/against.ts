// This checkout's command against that of another, built one. Usage: against.ts OTHER [--rounds N] [ROW...] [--set K=V]
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { PACKAGE_ROOT } from '../../sim/node/package.ts';
import { compileSpin, hasSpin } from './search/spin.ts';

const SYNC = 'sync.model.ts';
const SYNC_SAFETY = ['convergence', 'reads-identical', 'applied-once', 'snapshot-sent', 'no-deadlock'];

const ROWS = {
  marks: { command: 'check marks', target: 2 },
  wide: { command: 'simulate marks --preset wide --workers 1 --runs 4000', target: 1.5 },
  'two-phase': { command: 'check two-phase --set managers=9 --reduction none --no-probe', target: 1, spin: true },
  // An ordinary model, without `byValue`. The properties are named, so that both builds judge the same ones.
  sync: { command: `check ${SYNC} ${SYNC_SAFETY.map((name) => `--only ${name}`).join(' ')}`, target: 0.8 },
  'sync-liveness': { command: `check ${SYNC} --only catches-up --only log-empties`, target: 0.8 },
  replicas: { command: 'check marks --set replicas=3', target: 3, onlyHere: ['--max-memory', '2048'] },
};

const { values, positionals } = parseArgs({
  options: { rounds: { type: 'string', default: '1' }, set: { type: 'string', multiple: true, default: [] } },
  allowPositionals: true,
});
const [other = '', ...names] = positionals;
const mainOf = (root) => resolve(root, 'dist/sim/cli/main.js');
if (other === '' || !existsSync(mainOf(other))) throw new Error('The first argument is the folder of a built Weft.');
for (const name of names) if (!ROWS[name]) throw new Error(`No row "${name}". Rows: ${Object.keys(ROWS).join(', ')}.`);

const folder = mkdtempSync(join(tmpdir(), 'weft-bench-'));
copyFileSync(join(PACKAGE_ROOT, 'test/cases/users', SYNC), join(folder, SYNC));
const usageFile = join(folder, 'usage');
// A command does its work in a child process, so each process tells of itself.
const TELL_USAGE = `
  import { appendFileSync } from 'node:fs';
  import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => appendFileSync(${JSON.stringify(usageFile)}, JSON.stringify(process.resourceUsage()) + '\\n'));`;

function weft(root, args) {
  writeFileSync(usageFile, '');
  const env = { ...process.env, NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(TELL_USAGE)}` };
  const startedAt = performance.now();
  const { stdout } = spawnSync(process.execPath, [mainOf(root), ...args, '--json'], {
    cwd: folder,
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const seconds = (performance.now() - startedAt) / 1000;
  const { verdict, states, steps, parts = 1, error, reason } = JSON.parse(`${stdout}`);
  if (verdict !== 'holds' && verdict !== 'not-found')
    throw new Error(`weft ${args.join(' ')}: ${error ?? reason ?? verdict}`);
  const usages = readFileSync(usageFile, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const sum = (amountOf) => usages.reduce((total, usage) => total + amountOf(usage), 0);
  const cpu = sum(({ userCPUTime, systemCPUTime }) => userCPUTime + systemCPUTime) / 1e6;
  return { seconds, cpu, bytes: sum(({ maxRSS }) => maxRSS) * 1024, states, steps, parts };
}

const whole = (number) => Math.round(number).toLocaleString('en');

function describe({ seconds, cpu, bytes, states, steps, parts = 1 }) {
  const size = states ? `${whole(states)} states${parts > 1 ? ` in ${parts} parts` : ''}` : `${whole(steps)} steps`;
  return `${seconds.toFixed(1)} s${cpu ? ` (CPU ${cpu.toFixed(1)} s)` : ''}, ${whole(bytes / 2 ** 20)} MB, ${size}`;
}

function measure(name) {
  const { command, target, spin, onlyHere = [] } = ROWS[name];
  const args = [...command.split(' '), ...values.set.flatMap((setting) => ['--set', setting])];
  console.log(`\n${name}: weft ${args.join(' ')}`);
  const tools = {
    here: () => weft(PACKAGE_ROOT, [...args, ...onlyHere]),
    other: () => weft(other, args),
    ...(spin && hasSpin() && { Spin: compileSpin(folder, 9, 24) }),
  };
  const times = Object.fromEntries(Object.keys(tools).map((tool) => [tool, []]));
  for (let round = 0; round < Number(values.rounds); round++) {
    for (const [tool, run] of Object.entries(tools)) {
      const measured = run();
      times[tool].push(measured.seconds);
      console.log(`  ${tool}: ${describe(measured)}`);
    }
  }
  const median = (tool) => times[tool].toSorted((a, b) => a - b)[times[tool].length >> 1];
  const ratio = (slow, fast) => (median(slow) / median(fast)).toFixed(2);
  console.log(`  ${ratio('other', 'here')} times as fast as the other (target: at least ${target})`);
  if (tools.Spin)
    console.log(`  Times Spin's speed: ${ratio('Spin', 'here')} here, ${ratio('Spin', 'other')} the other`);
  else if (spin) console.log('  Spin: skipped, as spin or gcc is not installed');
}

try {
  execFileSync(join(PACKAGE_ROOT, 'node_modules/.bin/tsc'), { cwd: PACKAGE_ROOT, stdio: 'inherit' });
  console.log(`${availableParallelism()} cores, Node ${process.version}. Memory is the sum of the processes' peaks.`);
  for (const name of names.length > 0 ? names : Object.keys(ROWS)) {
    try {
      measure(name);
    } catch (error) {
      console.log(`  Failed. ${error.message}`);
      process.exitCode = 1;
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}
