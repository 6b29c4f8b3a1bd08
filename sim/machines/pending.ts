import type { AnyActorLogic, AnyEventObject } from 'xstate';
import type { Local } from '../kernel/behaviour.ts';
import type { ActorSpec, InvokeOutcomes } from '../model/actor.ts';
import { send } from '../model/effects.ts';
import { type Action, ActorRef, isPromiseLogic, type Macrostep } from './xstate.ts';

export interface Timer {
  /** Absent for a delayed event that cannot be cancelled. */
  readonly id?: string;
  readonly event: AnyEventObject;
  readonly delay: number;
  /** Set for a delayed `sendTo`. */
  readonly to?: string;
}

export interface Invocation {
  readonly id: string;
  readonly src: string;
  readonly input: unknown;
}

/** What an actor has started and the scheduler will finish. */
export interface Pending {
  /** In the order in which they were started. */
  readonly timers: readonly Timer[];
  readonly invocations: readonly Invocation[];
}

export const NOTHING_PENDING: Pending = { timers: [], invocations: [] };

export const pendingOf = ({ hidden }: Local): Pending => (hidden as Pending | undefined) ?? NOTHING_PENDING;

interface Delayed {
  event: AnyEventObject;
  id?: string;
  delay?: unknown;
}

interface Spawned {
  src: unknown;
  input: unknown;
  actorRef?: { id: string; logic: AnyActorLogic };
}

export function outcomesOf(spec: ActorSpec, { src, id }: Invocation): InvokeOutcomes | undefined {
  return spec.invokes?.[src] ?? spec.invokes?.[id];
}

function invocationOf(spec: ActorSpec, { src, input, actorRef }: Spawned): Invocation {
  const name = typeof src === 'string' ? src : (actorRef?.id ?? 'inline');
  if (!actorRef) throw new Error(`it invokes "${name}", which has no implementation.`);
  if (!isPromiseLogic(actorRef.logic)) {
    throw new Error(
      `it invokes or spawns "${name}", which is not a promise. ` +
        'Child machines, callbacks and observables are not supported: make it an actor of the system.',
    );
  }
  const invocation = { id: actorRef.id, src: name, input };
  if (!outcomesOf(spec, invocation)) {
    const key = name.startsWith('xstate.') ? actorRef.id : name;
    throw new Error(
      `it invokes "${key}", which Weft does not run. ` +
        `List how it may end: actor(machine, { invokes: { '${key}': { outputs: [...], errors: [...] } } }).`,
    );
  }
  return invocation;
}

function withTimer(pending: Pending, timer: Timer): Pending {
  if (timer.id !== undefined && pending.timers.some(({ id }) => id === timer.id)) {
    throw new Error(`it starts the timer "${timer.id}" while one of that id is pending. Cancel that one first.`);
  }
  return { ...pending, timers: [...pending.timers, timer] };
}

export function withoutInvocation(pending: Pending, id: string): Pending {
  return { ...pending, invocations: pending.invocations.filter((invocation) => invocation.id !== id) };
}

function perform(spec: ActorSpec, action: Action, pending: Pending, effects: AnyEventObject[]): Pending {
  switch (action.type) {
    case 'xstate.emit':
      effects.push((action.params as Delayed).event);
      return pending;
    case 'xstate.raise': {
      const { id, event, delay } = action.params as Delayed;
      if (typeof delay === 'number') return withTimer(pending, { id, event, delay });
      if (!event.type.startsWith('xstate.after.')) return pending;
      throw new Error(`the delay of "${event.type}" has no implementation.`);
    }
    case 'xstate.cancel': {
      const { sendId } = action.params as { sendId: string };
      return { ...pending, timers: pending.timers.filter(({ id }) => id !== sendId) };
    }
    case 'xstate.sendTo': {
      const { to, id, event, delay } = action.params as Delayed & { to: unknown };
      if (!(to instanceof ActorRef) || pending.invocations.some((child) => child.id === to.id)) {
        throw new Error(`it sends "${event.type}" to an invoked child. Only actors of the system can be sent to.`);
      }
      if (typeof delay === 'number') return withTimer(pending, { id, event, delay, to: to.id });
      effects.push(send(to.id, event));
      return pending;
    }
    case 'xstate.spawnChild': {
      const invocations = [...pending.invocations, invocationOf(spec, action.params as Spawned)];
      return { ...pending, invocations: invocations.sort((a, b) => (a.id < b.id ? -1 : 1)) };
    }
    case 'xstate.stopChild':
      return action.params ? withoutInvocation(pending, (action.params as ActorRef).id) : pending;
    case 'xstate.log':
      return pending;
    default:
      if (action.type.startsWith('weft.'))
        throw new Error(`${action.type.slice(5)}() must be wrapped in xstate's emit().`);
      if (spec.ignoreActions?.includes(action.type)) return pending;
      throw new Error(
        `the action "${action.type}" ${action.exec ? 'is a side effect, which Weft cannot see' : 'has no implementation'}. ` +
          'Use assign, raise, emit or sendTo, or list it in ignoreActions.',
      );
  }
}

/** Carries out a macrostep's actions on what is pending, and collects its effects. Refuses what is not supported. */
export function performAll(spec: ActorSpec, step: Macrostep, before: Pending, effects: AnyEventObject[]): Pending {
  const { snapshot, actions } = step;
  if (snapshot.status === 'error') throw snapshot.error;
  let pending = before;
  for (const action of actions) pending = perform(spec, action, pending, effects);
  if (snapshot.status !== 'active') return NOTHING_PENDING;
  for (const [id, child] of Object.entries(snapshot.children)) {
    if (child instanceof ActorRef || pending.invocations.some((invocation) => invocation.id === id)) continue;
    throw new Error('it calls spawn(), which is not supported: declare each actor in the system.');
  }
  const started = pending.timers.filter((timer) => !before.timers.includes(timer));
  if (started.length < 2) return pending;
  // Timers that start in one step start together, so the shortest counts as the earliest.
  const older = pending.timers.filter((timer) => before.timers.includes(timer));
  return { ...pending, timers: [...older, ...started.sort((a, b) => a.delay - b.delay)] };
}
