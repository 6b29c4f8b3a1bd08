import type { Component } from './component.ts';

/** The ids of those in a local state for which it would be a deadlock to stay there: the actor, and its children. */
export function waitingIn({ id, behaviour, locals, unstarted }: Component, local: number): string[] {
  const children = local === unstarted ? [] : (behaviour.waitingChildren?.(locals[local]).keys() ?? []);
  return [...(locals[local].control.waiting ? [id] : []), ...children];
}
