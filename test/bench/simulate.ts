// Simulation speed, scaling over threads, and memory over runs: npx tsx test/bench/simulate.ts [RUNS]
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { simulateModel } from '../../sim/cli/jobs/spread.ts';
import { configure } from '../../sim/model/configure.ts';
import { loadModel } from '../../sim/node/models.ts';

const [runs = 400, workers] = process.argv.slice(2).map(Number);

/** Each measurement has a process of its own, for its peak memory. */
function measure(count, threads) {
  const args = [...process.execArgv, fileURLToPath(import.meta.url), `${count}`, `${threads}`];
  const { steps, seconds, megabytes } = JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
  const rate = Math.round(steps / seconds);
  console.log(`${count} runs on ${threads} thread(s): ${rate} steps/s, ${seconds.toFixed(1)} s, peak ${megabytes} MB`);
  return { rate, megabytes };
}

if (workers) {
  const { model, path } = await loadModel('marks');
  const { steps, seconds } = await simulateModel(path, configure(model, { preset: 'wide' }), {
    runs,
    workers,
    keepGoing: true,
  });
  console.log(JSON.stringify({ steps, seconds, megabytes: Math.round(process.resourceUsage().maxRSS / 1024) }));
} else {
  console.log('weft simulate marks --preset wide');
  const [short, long, parallel] = [measure(runs, 1), measure(10 * runs, 1), measure(10 * runs, 2)];
  console.log(`Two workers against one: ${(parallel.rate / long.rate).toFixed(2)} times (target: at least 1.6)`);
  console.log(
    `Peak memory at 10 times the runs: ${(long.megabytes / short.megabytes).toFixed(2)} times (target: at most 1.5)`,
  );
}
