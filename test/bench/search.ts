// Exhaustive search beside Spin, xstate/graph and the naive search. Usage: search.ts [--rounds N] [GROUP...]
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { buildSync } from 'esbuild';
import { compileSpin, hasSpin } from './search/spin.ts';

const { values, positionals } = parseArgs({
  options: { rounds: { type: 'string', default: '3' } },
  allowPositionals: true,
});
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

// Under node_modules, so that the bundle finds its packages. A bundle, because tsx slows closures down.
mkdirSync(here('../../node_modules/.cache'), { recursive: true });
const folder = mkdtempSync(here('../../node_modules/.cache/weft-bench-'));
const script = join(folder, 'measure.mjs');

function job(request) {
  return () => JSON.parse(execFileSync(process.execPath, [script, JSON.stringify(request)]));
}

const rate = ({ states, seconds }) => states / seconds;
const whole = (number) => Math.round(number).toLocaleString('en');

/** Runs the jobs in turn, round after round, and prints each one's median run. */
function interleave(title, jobs) {
  const rounds = Number(values.rounds);
  console.log(`\n${title}`);
  const runs = Array.from({ length: rounds }, () => Object.values(jobs).map((run) => run()));
  return Object.keys(jobs).map((name, at) => {
    const sorted = runs.map((round) => round[at]).sort((a, b) => rate(a) - rate(b));
    const run = sorted[rounds >> 1];
    const memory = `${whole(run.bytes / 2 ** 20)} MB, ${whole(run.bytes / run.states)} B/state`;
    const end = run.bound ? `stopped by ${run.bound} at depth ${run.depth}` : (run.verdict ?? '');
    console.log(
      `  ${name}: ${whole(run.states)} states, ${run.seconds.toFixed(2)} s, ${whole(rate(run))}/s, ${memory} ${end}`,
    );
    return run;
  });
}

function compare(weft, peer, name) {
  console.log(`  Weft runs at ${(rate(weft) / rate(peer)).toFixed(2)} times the rate of ${name}`);
}

const unreduced = (model, params) => job({ tool: 'weft', model, params, options: { reduction: 'none' } });

const groups = {
  spin() {
    const jobs = {
      Weft: unreduced('two-phase', { managers: 9 }),
      ...(hasSpin() && { Spin: compileSpin(folder, 9, 24) }),
    };
    const [weft, spin] = interleave('two-phase, 9 managers', jobs);
    if (!spin) return console.log('  Spin: skipped, as spin or gcc is not installed');
    if (spin.states !== weft.states) throw new Error('Spin searched another state space.');
    compare(weft, spin, 'Spin');
  },
  graph() {
    const params = { managers: 6 };
    const [weft, graph] = interleave('two-phase, 6 managers', {
      Weft: unreduced('two-phase', params),
      'xstate/graph': job({ tool: 'xstate/graph', model: 'two-phase', params }),
    });
    if (graph.states !== weft.states) throw new Error('xstate/graph searched another state space.');
    compare(weft, graph, 'xstate/graph');
  },
  marks() {
    const [weft, reduced, naive] = interleave('marks, default scope', {
      Weft: unreduced('marks', {}),
      'Weft, reduced': job({ tool: 'weft', model: 'marks' }),
      'naive, first states only': job({ tool: 'naive', model: 'marks', limit: 30_000 }),
    });
    compare(weft, naive, 'the naive search');
    console.log(`  Reduction leaves ${(weft.states / reduced.states).toFixed(2)} times fewer states`);
  },
};

try {
  const entryPoints = [here('search/measure.ts')];
  buildSync({ entryPoints, outfile: script, bundle: true, packages: 'external', format: 'esm', platform: 'node' });
  for (const name of positionals.length > 0 ? positionals : ['spin', 'graph', 'marks']) {
    if (!groups[name]) throw new Error(`No group "${name}". Groups: ${Object.keys(groups).join(', ')}.`);
    groups[name]();
  }
} finally {
  rmSync(folder, { recursive: true });
}
