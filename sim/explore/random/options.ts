import { resolveName, WeftError } from '../../model/errors.ts';
import type { Control } from '../../model/report.ts';
import type { Range, Recipe } from './runner.ts';
import { STRATEGIES, type Strategy } from './strategies.ts';

export interface SimulateOptions extends Control {
  /** Defaults to 1000, over all shards. */
  runs?: number;
  /** Defaults to 1. */
  seed?: number;
  /** Defaults to `swarm`. */
  strategy?: Strategy;
  /** Counts every failing run, in place of stopping at the first. */
  keepGoing?: boolean;
  /** Defaults to true. */
  shrink?: boolean;
  /** Stops after this long. If runs are left then, the verdict is inconclusive. */
  maxSeconds?: number;
  /** Makes only this part of the runs. `index` counts from 1. */
  shard?: { index: number; count: number };
}

export const MAX_RUNS = 1_000_000_000;

export function wholeNumber(what: string, value: number, min: number, max: number): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw new WeftError(`${what} must be a whole number from ${min} to ${max}, and is ${value}.`);
}

export function recipeOf({ seed = 1, strategy = 'swarm', keepGoing = false }: SimulateOptions): Recipe {
  return {
    seed: wholeNumber('The seed', seed, 0, Number.MAX_SAFE_INTEGER),
    strategy: resolveName('strategy', strategy, STRATEGIES) as Strategy,
    keepGoing,
  };
}

export function rangeOf({ runs = 1000, shard = { index: 1, count: 1 } }: SimulateOptions): Range {
  wholeNumber('The number of runs', runs, 1, MAX_RUNS);
  const count = wholeNumber(`The number of shards for ${runs} runs`, shard.count, 1, runs);
  const index = wholeNumber('The shard', shard.index, 1, count);
  const runsIn = (shards: number): number => shards * Math.floor(runs / count) + Math.min(shards, runs % count);
  return { first: runsIn(index - 1) + 1, last: runsIn(index) };
}
