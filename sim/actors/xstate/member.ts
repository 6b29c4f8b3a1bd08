import type { AnyActorLogic, AnyActorScope, AnyEventObject, AnyMachineSnapshot } from 'xstate';
import { isMutation } from '../../kernel/purity.ts';
import { blameModel, isWeftError } from '../../model/errors.ts';
import type { Birth } from './family.ts';
import { NOT_STARTED, type Ref, RUNNING, STOPPED } from './ref.ts';
import { causeOf, type ExecutableAction } from './xstate.ts';

export interface Snapshot {
  readonly status: string;
  readonly context?: unknown;
  readonly output?: unknown;
  readonly error?: unknown;
  readonly children?: Readonly<Record<string, Ref | undefined>>;
}

/** What a member needs of the step in which it runs. */
export interface Household {
  readonly system: unknown;
  memberOf(ref: Ref): Member | undefined;
  relay(source: Member, target: Ref, event: AnyEventObject): void;
  runAction(member: Member, action: ExecutableAction): void;
  emit(event: AnyEventObject): void;
  /** The member has stopped, finished or failed. */
  retire(member: Member): void;
}

const STOP = { type: 'xstate.stop' };

/** Stands in for the logic that Weft does not run. */
export const INERT = {
  getInitialSnapshot: (_: unknown, input: unknown) => ({ status: 'active', input }),
  transition: (snapshot: Snapshot, { type }: AnyEventObject) =>
    type === STOP.type ? { ...snapshot, status: 'stopped' } : snapshot,
} as unknown as AnyActorLogic;

/**
 * One machine or other child, for the length of one step. It is its own actor scope, and handles its mail in the
 * order in which xstate's Actor does: at once if it is idle, and else after the event in hand.
 */
export class Member {
  readonly self: Ref;
  readonly birth: Birth;
  readonly system: unknown;
  snapshot: Snapshot = { status: 'active' };
  phase: number = NOT_STARTED;
  systemId: string | undefined;
  /** Whether it has taken a transition in this step. */
  handled = false;
  amend: ((snapshot: AnyMachineSnapshot) => AnyMachineSnapshot) | undefined;
  private readonly home: Household;
  private readonly logic: AnyActorLogic;
  private readonly input: unknown;
  private readonly deferred: (() => void)[] = [];
  private mail: AnyEventObject[] = [];
  private idle = false;

  constructor(home: Household, self: Ref, birth: Birth, logic: AnyActorLogic, input?: unknown) {
    this.home = home;
    this.self = self;
    this.birth = birth;
    this.logic = logic;
    this.input = input;
    this.system = home.system;
  }

  actionExecutor = (action: ExecutableAction): void => {
    if (this.phase === RUNNING) this.home.runAction(this, action);
    else this.defer(() => this.home.runAction(this, action));
  };

  defer(work: () => void): void {
    this.deferred.push(work);
  }

  emit(event: AnyEventObject): void {
    this.home.emit(event);
  }

  stopChild(ref: Ref): void {
    const child = this.home.memberOf(ref);
    if (child && ref._parent !== this.self)
      throw new Error(`Cannot stop ${ref.id}: it is no child of ${this.self.id}.`);
    child?.stop();
  }

  resume(snapshot: Snapshot): void {
    this.snapshot = snapshot;
    this.phase = snapshot.status === 'active' ? RUNNING : STOPPED;
    this.idle = true;
  }

  init(): void {
    this.snapshot = this.attempt(() => this.logic.getInitialSnapshot(this.scope, this.input));
  }

  start(): void {
    if (this.phase !== NOT_STARTED) return;
    this.phase = RUNNING;
    if (this.snapshot.status === 'error') this.deferred.length = 0;
    for (const ref of this.snapshot.status === 'active' ? Object.values(this.snapshot.children ?? {}) : []) {
      const child = ref && this.home.memberOf(ref);
      if (child?.snapshot.status === 'active') child.start();
    }
    this.update(this.snapshot);
    this.flush();
  }

  receive(event: AnyEventObject): void {
    if (this.phase === STOPPED) return;
    this.mail.push(event);
    if (this.idle) this.flush();
  }

  /** Takes a new snapshot, does what was put off until then, and tells the parent. */
  update(snapshot: Snapshot): void {
    this.snapshot = snapshot;
    for (let work = this.deferred.shift(); work; work = this.deferred.shift()) work();
    const { self, home } = this;
    const { id, _parent: parent } = self;
    const { status, output, error } = snapshot;
    if (status !== 'active') {
      this.phase = STOPPED;
      this.mail = [];
      home.retire(this);
    }
    if (!parent) return;
    if (status === 'active' && this.birth.watched)
      home.relay(this, parent, { type: `xstate.snapshot.${id}`, snapshot });
    if (status === 'done') home.relay(this, parent, { type: `xstate.done.actor.${id}`, output, actorId: id });
    if (status === 'error') home.relay(this, parent, { type: `xstate.error.actor.${id}`, error, actorId: id });
  }

  private get scope(): AnyActorScope {
    return this as unknown as AnyActorScope;
  }

  private stop(): void {
    if (this.phase === NOT_STARTED) this.phase = STOPPED;
    if (!this.idle) this.mail = [];
    this.receive(STOP);
  }

  private flush(): void {
    this.idle = false;
    for (let event = this.mail.shift(); event; event = this.mail.shift()) {
      const next = event;
      this.update(this.attempt(() => this.logic.transition(this.snapshot, next, this.scope), next));
    }
    this.idle = true;
  }

  /**
   * What the model throws fails this member, as in xstate. But an `onError` must not swallow what Weft refuses, nor a
   * slip in the code, such as a global that Node lacks: the path that the child really takes would go unsearched.
   */
  private attempt(run: () => Snapshot, event?: AnyEventObject): Snapshot {
    let snapshot: Snapshot;
    try {
      snapshot = run();
    } catch (error) {
      this.deferred.length = 0;
      snapshot = { ...this.snapshot, status: 'error', error };
    }
    // A failure that the event reports, such as a promise's listed error, was not thrown here.
    if (snapshot.status !== 'error' || snapshot.error === event?.error) return snapshot;
    const error = causeOf(snapshot.error);
    const endless = error instanceof Error && /^Infinite loop|^Maximum call stack/.test(error.message);
    if (isWeftError(error) || isMutation(error) || endless) throw error;
    const isSlip = error instanceof ReferenceError || error instanceof TypeError;
    if (isSlip && this.self._parent) throw blameModel(`The child ${this.self.sessionId}`, error);
    return snapshot;
  }
}
