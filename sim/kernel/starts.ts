import { ModelError } from '../model/errors.ts';
import type { SystemSpec } from '../model/model.ts';
import type { Rule } from './behaviour.ts';
import type { Component } from './component.ts';
import type { Branch } from './outputs.ts';
import { isInbox } from './slots.ts';

const MAX_STARTS = 1_000_000;

/** One way in which a system can begin. */
export interface Start {
  /** What a scenario says of it. */
  readonly shown: { inputs?: unknown; draws?: unknown[] };
  /** By slot. */
  readonly branches: readonly Branch[];
}

/** One for each of the model's `starts`, and for each outcome of what its actors draw while they start. */
export function startsOf(components: readonly Component[], { starts }: SystemSpec): Start[] {
  const usual: (readonly Branch[])[] = [];
  return (starts ?? [undefined]).flatMap((inputs) => {
    let ways: Branch[][] = [[]];
    components.forEach((component, slot) => {
      const given = inputs && !isInbox(slot) && Object.hasOwn(inputs, component.id);
      if (!given) usual[slot] ??= component.start();
      const branches = given ? component.start(inputs) : usual[slot];
      if (ways.length * branches.length > MAX_STARTS)
        throw new ModelError(`There are over ${MAX_STARTS} initial states.`);
      if (branches.length === 1) for (const way of ways) way.push(branches[0]);
      else ways = ways.flatMap((way) => branches.map((branch) => [...way, branch]));
    });
    return ways.map((branches) => {
      const draws = branches.flatMap(({ label }) => label ?? []);
      return { shown: { ...(inputs && { inputs }), ...(draws.length > 0 && { draws }) }, branches };
    });
  });
}

/** With several initial states, a run's first step picks one. */
export function startRule(starts: readonly Start[]): Rule {
  return {
    name: 'start',
    role: 'progress',
    starts: true,
    possible: () => true,
    options: () => starts.map((_, index) => ({ index })),
    eventOf: ({ index }) => ({ type: 'weft.start', index, event: { type: 'start', ...starts[index as number].shown } }),
    shown: ({ index }) => starts[index as number].shown,
  };
}
