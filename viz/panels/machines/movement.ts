import { listed } from '../common/words.ts';
import { activePaths, innermost } from './chart.ts';
import type { MachineStep } from './machines.source.ts';

/** Where a step has taken a machine. States are named from where their paths part, as two may share a name. */
export function movement({ actor, before, after, life }: MachineStep): string {
  const here = listed(innermost(after.value)) || 'its only state';
  if (life) return life === 'started' ? `${actor} started in ${here}` : `${actor} has ended. It was in ${here}`;
  const [was, is] = [before, after].map(({ value }) => activePaths(value));
  const without = (own: string[][], other: string[][]): string[][] =>
    own.filter((path) => !other.some((it) => it.join() === path.join()));
  const [from, to] = [without(was, is), without(is, was)];
  if (from.length === 0 || to.length === 0) return `${actor} is in ${here}`;
  const parting = from[0].findIndex((name, depth) => [...from, ...to].some((path) => path[depth] !== name));
  const names = (paths: string[][]): string =>
    listed(paths.map((path) => path.slice(parting).join('.') || path.join('.')));
  return `${actor} went from ${names(from)} to ${names(to)}`;
}
