// The one file that leans on xstate's semi-internal API. The public `transition()` builds a hidden actor
// on each call, which costs five times the transition itself, and cannot address other actors.
import type { AnyActorLogic, AnyActorScope, AnyEventObject, AnyMachineSnapshot, AnyStateMachine } from 'xstate';
import { unknownName } from '../model/errors.ts';

const MAX_MICROSTEPS = 10_000;

export interface Action {
  readonly type: string;
  readonly params: unknown;
  readonly exec: unknown;
}

export interface Macrostep {
  readonly snapshot: AnyMachineSnapshot;
  readonly actions: readonly Action[];
  /** Whether any transition was taken. */
  readonly handled: boolean;
}

/** Stands for an actor wherever xstate wants a reference. */
export class ActorRef {
  readonly id: string;
  readonly system: unknown;

  constructor(id: string, system?: unknown) {
    this.id = id;
    this.system = system;
  }

  send(): never {
    throw new Error(`send() on the reference to "${this.id}" is not supported. Use the sendTo action.`);
  }

  getSnapshot(): never {
    throw new Error(`getSnapshot() on "${this.id}" is not supported: actors share no state.`);
  }
}

type Children = Readonly<Record<string, ActorRef>>;
type Scope = AnyActorScope & { peers: Children };

interface Internals {
  options: { maxIterations?: number } | undefined;
  _getPreInitialState(scope: Scope, ...rest: unknown[]): AnyMachineSnapshot;
}

const adapted = new WeakMap<AnyStateMachine, AnyStateMachine>();

/** A private copy whose eventless loops end, and whose first entry actions can already address other actors. */
function adapt(original: AnyStateMachine): AnyStateMachine {
  const known = adapted.get(original);
  if (known) return known;
  const machine = original.provide({});
  const internals = machine as unknown as Internals;
  internals.options = { maxIterations: Math.min(internals.options?.maxIterations ?? Infinity, MAX_MICROSTEPS) };
  const preInitial = internals._getPreInitialState.bind(machine);
  internals._getPreInitialState = (scope, ...rest) => {
    const snapshot = preInitial(scope, ...rest);
    return { ...snapshot, children: { ...snapshot.children, ...scope.peers } } as AnyMachineSnapshot;
  };
  adapted.set(original, machine);
  return machine;
}

export function isPromiseLogic(logic: AnyActorLogic): boolean {
  try {
    const resolution = { type: 'xstate.promise.resolve' };
    return logic.transition({ status: 'active' }, resolution, {} as AnyActorScope).status === 'done';
  } catch {
    return false;
  }
}

/** Runs one actor's machine as a pure function, and returns its actions as data. */
export class PureMachine {
  readonly machine: AnyStateMachine;
  readonly peers: Children;
  /** The types of the events for which a transition has been taken, raised ones included. */
  readonly handledEvents: Set<string> = new Set();
  private readonly scope: Scope;
  private actions: Action[] = [];
  private handled = false;

  constructor(id: string, machine: AnyStateMachine, peerIds: readonly string[]) {
    this.machine = adapt(machine);
    this.peers = Object.fromEntries(peerIds.map((peer) => [peer, new ActorRef(peer)]));
    const ignore = (): void => {};
    const system = {
      _bookId: (): string => id,
      _set: ignore,
      _logger: ignore,
      _sendInspectionEvent: (seen: { event: AnyEventObject; _transitions?: unknown[] }): void => {
        if (!seen._transitions?.length) return;
        this.handled = true;
        this.handledEvents.add(seen.event.type);
      },
      get: (peer: string): ActorRef => {
        // xstate would take undefined to mean the sender itself.
        if (!Object.hasOwn(this.peers, peer)) throw new Error(unknownName('actor', peer, peerIds));
        return this.peers[peer];
      },
    };
    const actionExecutor = (action: Action): number => this.actions.push(action);
    const self = new ActorRef(id, system);
    const scope = { id, sessionId: id, self, system, peers: this.peers, actionExecutor };
    this.scope = { ...scope, logger: ignore, defer: ignore, emit: ignore, stopChild: ignore } as unknown as Scope;
  }

  start(input: unknown): Macrostep {
    this.actions = [];
    return { snapshot: this.machine.getInitialSnapshot(this.scope, input), actions: this.actions, handled: true };
  }

  transition(snapshot: AnyMachineSnapshot, event: AnyEventObject): Macrostep {
    this.actions = [];
    this.handled = false;
    const next = this.machine.transition(snapshot, event, this.scope);
    return { snapshot: next, actions: this.actions, handled: this.handled };
  }
}
