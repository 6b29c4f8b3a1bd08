import type { Configuration } from '../model/configure.ts';
import type { SystemSpec } from '../model/model.ts';
import type { Scope } from '../model/report.ts';

const NETWORK_FAULTS = ['drop', 'duplicate', 'partition'] as const;

function figuresOf({ actors, budgets, network }: SystemSpec): [string, number | boolean][] {
  const own = Object.values(actors).flatMap((actor) => ('scope' in actor ? Object.entries(actor.scope ?? {}) : []));
  const faults = NETWORK_FAULTS.map((name): [string, number | boolean] => [`network.${name}`, network?.[name] ?? 0]);
  return [...Object.entries(budgets ?? {}), ...own, ...faults];
}

/** What a verdict on this configuration covers. The model's system has been built before, so it is well formed. */
export function scopeOf({ model, parsed }: Configuration): Scope {
  const figures = [...new Map(figuresOf(model.system(parsed)))];
  return {
    budgets: Object.fromEntries(
      figures.flatMap(([name, size]) => (size ? [[name, size === true ? 'any' : size]] : [])),
    ),
    untried: figures.flatMap(([name, size]) => (size ? [] : name)),
  };
}
