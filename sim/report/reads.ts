// What a broken property looked at. Its test is run again, on copies that note each field as it is read.
import type { Trace, Violation } from '../kernel/trace.ts';
import { isLiveness, type Property, type StateCondition } from '../model/properties.ts';
import type { ActorState, SystemState } from '../model/state.ts';

export interface Reads {
  /** By actor or child, the fields of its context. */
  readonly fields: Map<string, Set<string>>;
  /** Those whose active states it asked about. */
  readonly states: Set<string>;
  /** Whether it looked at messages, partitions or budgets, which any step may change. */
  shared: boolean;
}

export function propertyOf({ configuration }: Trace, name: string): Property | undefined {
  return configuration.properties.find((property) => property.name === name);
}

const noReads = (): Reads => ({ fields: new Map(), states: new Set(), shared: false });

function noting<TObject extends object>(object: TObject, note: (key: string) => void): TObject {
  return new Proxy(
    { ...object },
    {
      get(target, key) {
        if (typeof key === 'string' && Object.hasOwn(target, key)) note(key);
        return Reflect.get(target, key);
      },
    },
  );
}

function watched<TState extends Omit<ActorState, 'children'> & Partial<Pick<ActorState, 'children'>>>(
  actor: TState,
  reads: Reads,
): TState {
  const { id } = actor;
  const context = noting(actor.context, (key) => reads.fields.set(id, (reads.fields.get(id) ?? new Set()).add(key)));
  const children = actor.children?.map((child) => watched(child, reads));
  return noting({ ...actor, context, children }, (key) => {
    if (['value', 'status', 'matches', 'hasTag', 'children'].includes(key)) reads.states.add(id);
  });
}

function watchedSystem(state: SystemState, reads: Reads): SystemState {
  const shared = <TResult>(result: TResult): TResult => {
    reads.shared = true;
    return result;
  };
  return {
    ids: state.ids,
    actor: (id) => watched(state.actor(id), reads),
    all: (machine) => state.all(machine).map((actor) => watched(actor as ActorState, reads) as typeof actor),
    one: (machine) => watched(state.one(machine) as ActorState, reads) as never,
    inFlight: () => shared(state.inFlight()),
    partitions: () => shared(state.partitions()),
    budgetLeft: (name) => shared(state.budgetLeft(name)),
  };
}

/** Of a test on each actor or each pair, only the first to fail counts: the others are not to blame. */
function failingReads(condition: StateCondition, state: SystemState): Reads | undefined {
  const failing = (test: (reads: Reads) => unknown): Reads | undefined => {
    const reads = noReads();
    return test(reads) === true ? undefined : reads;
  };
  if (condition.scope === 'system') return failing((reads) => condition.test(watchedSystem(state, reads)));
  const actors = state.all(condition.machine) as ActorState[];
  if (condition.scope === 'some') {
    return failing((reads) => actors.some((actor) => condition.test(watched(actor, reads)) === true));
  }
  for (const one of actors) {
    for (const other of condition.scope === 'pair' ? actors.filter((actor) => actor !== one) : [one]) {
      const found = failing((reads) => condition.test(watched(one, reads), watched(other, reads)));
      if (found) return found;
    }
  }
  return undefined;
}

/** Undefined for a signal or a deadlock, and for a test that does not fail on copies as it did on the state. */
export function readsOf(trace: Trace, { property: name, at }: Violation): Reads | undefined {
  const property = propertyOf(trace, name);
  const condition = property && (isLiveness(property) ? property.goal : property.condition);
  if (!condition || !('test' in condition)) return undefined;
  try {
    return failingReads(condition, trace.frames[at].state);
  } catch {
    // A proxy cannot be cloned, for one.
    return undefined;
  }
}

/**
 * The frames that a violation rests on: its own, and the last of each actor that the property read.
 * Undefined if any step may have had a part in it.
 */
export function groundsOf(trace: Trace, violation: Violation): number[] | undefined {
  const { frames, system } = trace;
  const property = propertyOf(trace, violation.property);
  if (!property || isLiveness(property)) return undefined;
  const own = system.hasStarted(frames[0].vector) ? [violation.at] : [1, violation.at];
  if ('signal' in property.condition) return own;
  const reads = readsOf(trace, violation);
  if (!reads || reads.shared) return undefined;
  const lastOf = (member: string): number =>
    frames.findLastIndex(
      ({ actors }, at) => at <= violation.at && actors.some((id) => member === id || member.startsWith(`${id}/`)),
    );
  return [...own, ...[...reads.fields.keys(), ...reads.states].map(lastOf).filter((at) => at > 0)];
}
