import type { System } from '../system/system.ts';

/**
 * The choices that no actor took, and the events in a machine's chart that it never handled.
 * Either is a part of the model that the verdict says nothing about.
 */
export function neverFired({ sources, components, actors }: System): string[] {
  const fired = new Set(sources.filter((source) => source.fired).map(({ kind }) => kind));
  const handled = new Set(actors.flatMap((_, actor) => [...components[actor * 2].pure.handledEvents]));
  const choices = actors.flatMap(({ choices = {} }) => Object.keys(choices).filter((name) => choices[name]));
  const faults = sources.filter(({ slot, role }) => slot % 2 === 1 && role === 'fault').map(({ kind }) => kind);
  const events = actors
    .flatMap(({ machine }): string[] => machine.events)
    .filter((type) => !handled.has(type) && !type.startsWith('xstate.') && !type.endsWith('*'));
  return [...new Set([...[...choices, ...faults].filter((kind) => !fired.has(kind)), ...events])];
}
