// Runs one program under Weft and under the Node that runs the tests. Its `main` returns a list, of which each entry
// must be the same both ways. WEFT_SEED and WEFT_SYSTEMS set the seed and the number of generated cases.
import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import { outcomes, written } from './harness.ts';

export const SEED = Number(process.env.WEFT_SEED ?? 1);
export const COUNT = Number(process.env.WEFT_SYSTEMS ?? 150);

export function native(source) {
  const script = `process.stdout.write(JSON.stringify(await (await import(${JSON.stringify(written(source))})).main()))`;
  const flags = ['--no-warnings', '--input-type=module', '-e', script];
  return JSON.parse(execFileSync(process.execPath, flags, { encoding: 'utf8', cwd: '/', maxBuffer: 2 ** 26 }));
}

/** Gives the list. */
export async function expectAsNode(source, definition) {
  const real = native(source);
  const [simulated, ...others] = await outcomes(source, definition);
  const differing = real
    .map((entry, at) => [entry, simulated[at]].map((one) => JSON.stringify(one)))
    .filter(([node, weft]) => node !== weft)
    .sort(([a], [b]) => a.length - b.length)
    .map(([node, weft]) => `Node: ${node}\nWeft: ${weft}`.replaceAll(/['"]/g, ''));
  expect(differing.length, differing.slice(0, 6).join('\n\n')).toBe(0);
  expect([simulated.length, others]).toEqual([real.length, []]);
  return real;
}
