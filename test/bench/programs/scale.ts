// The cases of test/cases/scale, each with footprints and with --reduction none.
import { join } from 'node:path';
import { check } from '../../../sim/api.ts';
import { loadModel } from '../../../sim/node/models.ts';

/** Processor seconds after which a search without a reduction is stopped. */
const PATIENCE = 5;

/**
 * Each with the number of its runs that differ in the order of conflicting steps, where that is known. A `readFile` whole
 * and in parts is one run here.
 */
const CASES = [
  ['apart', { n: 16 }, undefined, 1],
  ['many', { n: 16 }, undefined, 1],
  ['mapped', { n: 8 }, undefined, 1],
  ['mapped', { n: 16 }, 2, 1],
  ['engine', { ops: 3, files: 20 }, undefined, 1],
  ['engine', { ops: 3, files: 2, powerLosses: 1 }],
  ['engine', { procs: 2, files: 1 }],
  ['engine', { procs: 3, files: 1 }, 2],
] as const;

export function secondsSince(start: NodeJS.CpuUsage): number {
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

async function measured(model, options): Promise<string> {
  const start = process.cpuUsage();
  const seconds = () => secondsSince(start);
  const stop = new AbortController();
  let rate = 0;
  const onProgress = ({ states }) => {
    if (options.reduction !== 'none' || seconds() < PATIENCE) return;
    rate ||= states / seconds();
    stop.abort();
  };
  const { verdict, states = 0 } = await check(model, { ...options, probe: false, signal: stop.signal, onProgress });
  const figures = [states, rate || states / seconds()].map((figure) => Math.round(figure).toLocaleString('en'));
  return `${verdict.padEnd(13)}${figures[0].padStart(9)} states${seconds().toFixed(1).padStart(6)} s${figures[1].padStart(8)}/s`;
}

export async function benchScale(): Promise<void> {
  for (const [name, params, maxPreemptions, distinct] of CASES) {
    const { model } = await loadModel(`./cases/scale/${name}.model.ts`, join(import.meta.dirname, '../..'));
    await model.prepare?.();
    const bound = maxPreemptions === undefined ? '' : `, at most ${maxPreemptions} preemptions`;
    console.log(`${name} ${JSON.stringify(params)}${bound}${distinct ? `; distinct runs: ${distinct}` : ''}`);
    for (const reduction of ['auto', 'none'])
      console.log(`  ${reduction.padEnd(6)}${await measured(model, { params, maxPreemptions, reduction })}`);
  }
}
