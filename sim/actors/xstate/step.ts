import type { AnyEventObject, AnyStateMachine } from 'xstate';
import type { Local } from '../../kernel/behaviour.ts';
import { send } from '../../model/effects.ts';
import { ModelError, unknownName } from '../../model/errors.ts';
import type { ChartControl } from './control.ts';
import { type Birth, type Child, entryFor, familyIn, isRun, type MachineSpec, Reducer, type Timer } from './family.ts';
import { type Household, INERT, Member, type Snapshot } from './member.ts';
import type { MachineOutline } from './outline.ts';
import { current, NOT_STARTED, Ref } from './ref.ts';
import { adapt, type ExecutableAction, type Inspected, kindOf, type Newborn } from './xstate.ts';

/** An actor of the system, as all of its steps see it. */
export interface Host {
  readonly ref: Ref;
  readonly spec: MachineSpec;
  readonly ids: readonly string[];
  readonly outline: MachineOutline;
  /** The other actors as its `children`, by which `sendTo('id')` finds them. Few machines need this, and it is slow. */
  peers?: Readonly<Record<string, Ref>>;
}

/** Ends a step that has tried to address another actor by id, which is then made again with `peers`. */
export class NeedsPeers extends ModelError {}

const ROOT: Birth = { kind: 'machine', src: '' };

const underWay = (): FamilyStep => current.directory as FamilyStep;
const memberFor = (ref: Ref): Member => underWay().memberOf(ref) as Member;

/** What xstate expects of an actor system. */
const SYSTEM = {
  _bookId: (): string => underWay().freeId(),
  _sendInspectionEvent: (seen: Inspected): void => underWay().inspect(seen),
  _relay: (source: Ref, target: Ref, event: AnyEventObject): void => underWay().relay(memberFor(source), target, event),
  _set: (systemId: string, ref: Ref): void => underWay().register(systemId, memberFor(ref)),
  _unregister: (ref: Ref): void => {
    memberFor(ref).systemId = undefined;
  },
  get: (systemId: string): Ref | undefined => underWay().lookUp(systemId),
  scheduler: {
    schedule: (owner: Ref, to: Ref, event: AnyEventObject, delay: number, id?: string): void =>
      underWay().schedule({ owner, id, event, delay, to }),
    cancel: (owner: Ref, id: string): void => underWay().cancel((timer) => timer.owner === owner && timer.id === id),
  },
};

/** One step of one actor and all of its children. They talk to each other at once, as in xstate. */
export class FamilyStep implements Household {
  readonly system: unknown = SYSTEM;
  readonly root: Member;
  /** Parents before their children. One that is born in this step has a provisional reference. */
  readonly members: Map<Ref, Member> = new Map();
  readonly born: Set<Ref> = new Set();
  readonly effects: AnyEventObject[] = [];
  timers: readonly Timer[] = [];
  /** The child whose failure the actor has no `onError` for. */
  unanswered: string | undefined;
  private readonly host: Host;

  constructor(host: Host, input?: unknown) {
    this.host = host;
    this.root = new Member(this, host.ref, ROOT, adapt(host.spec.machine), input);
    this.members.set(host.ref, this.root);
  }

  /** `kept` are the fields of the context that have survived a crash. */
  start(kept?: object, copy = (context: object): object => context): void {
    this.root.amend = (snapshot) => ({
      ...snapshot,
      context: copy(kept ? { ...snapshot.context, ...kept } : snapshot.context),
      children: { ...this.host.peers, ...snapshot.children },
    });
    this.root.init();
    this.root.start();
  }

  resume(local: Local<ChartControl>): void {
    const { timers, children } = familyIn(local);
    const snapshotOf = (ref: Ref, { control, context, output }: Partial<Child>, peers?: Host['peers']): Snapshot => {
      if (!control) return { status: 'active', context };
      if (children.length === 0 && control.invoked.length === 0) {
        return { ...control.snapshot, context, output, children: peers ?? {} };
      }
      // An invoke that has ended stays among the children, and is deaf.
      const ended = control.invoked.map((id) => [id, Ref.of(id, ref, -1)]);
      const own = children.flatMap((child) =>
        child.ref._parent === ref && child.listedAs ? [[child.listedAs, child.ref]] : [],
      );
      return {
        ...control.snapshot,
        context,
        output,
        children: { ...peers, ...Object.fromEntries([...ended, ...own]) },
      };
    };
    this.timers = timers;
    this.root.resume(snapshotOf(this.host.ref, local, this.host.peers));
    for (const child of children) {
      const { kind, src, input, reducer, watched } = child;
      const logic = child.control?.snapshot.machine ?? reducer?.logic ?? INERT;
      const member = new Member(this, child.ref, { kind, src, input, reducer, watched }, logic);
      member.systemId = child.systemId;
      member.resume(snapshotOf(child.ref, child));
      this.members.set(child.ref, member);
    }
  }

  fire(index: number): void {
    const { owner, to, event } = this.timers[index];
    this.timers = this.timers.toSpliced(index, 1);
    if (to) this.relay(this.memberOf(owner) as Member, to, event);
    else this.memberOf(owner)?.receive(event);
  }

  memberOf(ref: Ref): Member | undefined {
    return this.members.get(ref);
  }

  relay(source: Member, target: Ref, event: AnyEventObject): void {
    if (!(target instanceof Ref))
      throw new ModelError(`${this.host.ref.id} sends "${event.type}" to no actor of the system.`);
    const { root } = target;
    // A message from an actor of the system to itself goes through the network, like any other between them.
    if (root !== this.host.ref || (source === this.root && target === root)) {
      this.effects.push(send(root.id, target === root ? event : { ...event, $child: target }));
      return;
    }
    const member = this.memberOf(target);
    if (member === this.root && event.type.startsWith('xstate.error.actor.')) this.unanswered = event.actorId;
    member?.receive(event);
  }

  runAction(member: Member, { type, params, exec }: ExecutableAction): void {
    const refuse = (why: string): never => {
      throw new ModelError(`${member.self.sessionId}: ${why}`);
    };
    if (type === 'xstate.raise') {
      const { id, event, delay } = params as Timer;
      if (typeof delay === 'number') member.defer(() => this.schedule({ owner: member.self, id, event, delay }));
      else if (event.type.startsWith('xstate.after.')) refuse(`the delay of "${event.type}" has no implementation.`);
    } else if (type === 'xstate.stopChild') {
      if (this.memberOf(params as Ref) && params !== this.host.ref) this.stop(member, params as Ref);
    } else if (type === 'xstate.spawnChild') {
      const { src, actorRef } = params as { src: unknown; actorRef?: Ref };
      if (!actorRef) refuse(`it invokes "${src}", which has no implementation.`);
      exec?.();
    } else if (type === 'xstate.emit' || type === 'xstate.sendTo' || type === 'xstate.cancel') {
      exec?.();
    } else if (type.startsWith('weft.')) {
      refuse(`${type.slice(5)}() must be wrapped in xstate's emit().`);
    } else if (type !== 'xstate.log') {
      const refusal = this.host.outline.refusalOf(type, exec, this.host.spec.ignoreActions ?? []);
      if (refusal) refuse(refusal);
    }
  }

  emit(event: AnyEventObject): void {
    this.effects.push(event);
  }

  retire(member: Member): void {
    if (member === this.root && member.snapshot.status === 'error' && !this.host.peers)
      throw new NeedsPeers('The step needs its peers.');
    member.systemId = undefined;
    this.cancel(({ owner }) => owner === member.self);
  }

  schedule(timer: Timer): void {
    if (timer.id !== undefined && this.timers.some(({ owner, id }) => owner === timer.owner && id === timer.id)) {
      throw new ModelError(
        `${timer.owner.sessionId} starts the timer "${timer.id}" while one of that id is pending. Cancel that one first.`,
      );
    }
    this.timers = [...this.timers, timer];
  }

  cancel(doomed: (timer: Timer) => boolean): void {
    if (this.timers.some(doomed)) this.timers = this.timers.filter((timer) => !doomed(timer));
  }

  register(systemId: string, member: Member): void {
    const taken = [...this.members.values()].some((other) => other !== member && other.systemId === systemId);
    if (taken) throw new Error(`Two actors have the system id "${systemId}".`);
    member.systemId = systemId;
  }

  lookUp(systemId: string): Ref | undefined {
    const { ids, outline } = this.host;
    const member = [...this.members.values()].find((other) => other.systemId === systemId);
    if (member) return member.self;
    if (ids.includes(systemId)) return Ref.of(systemId);
    // xstate would take undefined to mean the sender itself, which hides a mistyped name.
    if (outline.namesSystemId(systemId)) return undefined;
    throw new ModelError(`${this.host.ref.id}: ${unknownName('actor', systemId, ids)}`);
  }

  /** xstate numbers nameless children for ever. The lowest free number keeps a search finite. */
  freeId(): string {
    const taken = new Set([...this.members.keys()].map(({ id }) => id));
    for (let number = 0; ; number++) if (!taken.has(`x:${number}`)) return `x:${number}`;
  }

  inspect({ type, actorRef, event, snapshot, _transitions: transitions }: Inspected): void {
    if (type === '@xstate.actor') this.adopt(actorRef as Newborn);
    if (!transitions?.length) return;
    const member = this.memberOf(actorRef as Ref) as Member;
    member.handled = true;
    if (member === this.root && event.type.startsWith('xstate.error.actor.')) this.unanswered = undefined;
    this.host.outline.noteMicrostep(event.type, snapshot, this.root.amend !== undefined);
  }

  /** As xstate stops a child: its system ids go at once, and it ends once the parent's transition has. */
  private stop(parent: Member, ref: Ref): void {
    for (const [other, member] of this.members) if (other.isWithin(ref)) member.systemId = undefined;
    if (this.born.has(ref) && this.memberOf(ref)?.phase === NOT_STARTED) parent.stopChild(ref);
    else parent.defer(() => parent.stopChild(ref));
  }

  /** xstate has just made an Actor. It is turned into a reference before it can run anything. */
  private adopt(newborn: Newborn): void {
    const { id, logic, src, _parent, options } = newborn;
    const { input, syncSnapshot: watched = false } = options;
    for (const key of Object.keys(newborn)) Reflect.deleteProperty(newborn, key);
    const ref: Ref = Object.assign(Object.setPrototypeOf(newborn, Ref.prototype), { id, _parent, generation: 0 });
    const kind = kindOf(logic);
    const chartId = kind === 'machine' ? (logic as AnyStateMachine).config.id : undefined;
    const name = typeof src === 'string' && !src.startsWith('xstate.') ? src : (chartId ?? id);
    const reducer = kind === 'reducer' ? Reducer.of(logic) : undefined;
    const birth = { kind, src: name, input: isRun({ kind }) ? undefined : input, reducer, watched };
    if (!isRun(birth) && !entryFor(this.host.spec, { src: name, ref })) {
      const lists = kind === 'promise' ? 'outputs: [...], errors: [...]' : 'sends: [...]';
      throw new ModelError(
        `${this.host.ref.id} invokes "${name}", which Weft does not run. ` +
          `List what may come of it: actor(machine, { invokes: { '${name}': { ${lists} } } }).`,
      );
    }
    const run =
      kind === 'machine' ? adapt(this.host.outline.noteChild(logic as AnyStateMachine)) : (reducer?.logic ?? INERT);
    this.members.set(ref, new Member(this, ref, birth, run, input));
    this.born.add(ref);
  }
}
