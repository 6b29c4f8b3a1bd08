import type { AnyEventObject } from 'xstate';
import type { Behaviour, Local, Reaction, Reactions, Rule } from '../../kernel/behaviour.ts';
import { copyOf } from '../../kernel/codec.ts';
import { asModel } from '../../kernel/purity.ts';
import { loseInbox } from '../../model/effects.ts';
import { unknownName } from '../../model/errors.ts';
import type { ChildState } from '../../model/state.ts';
import type { ChartControl } from './control.ts';
import { everyDraw } from './draws.ts';
import { childFairness, type Family, familyIn, type MachineSpec, timerFairness } from './family.ts';
import { MachineOutline } from './outline.ts';
import { current, Ref } from './ref.ts';
import { settle } from './settle.ts';
import { FamilyStep, type Host, NeedsPeers } from './step.ts';
import { originalOf } from './xstate.ts';

type Place = Local<ChartControl>;
type Result = Reaction<ChartControl> | undefined;

/** Whether the event was taken. A timer and the end of an invoke always are. */
function handle(step: FamilyStep, event: AnyEventObject): boolean {
  if (event.type === 'weft.timer') {
    step.fire(event.index);
    return true;
  }
  if (event.type === 'weft.settle') {
    const child = step.memberOf(event.child);
    child?.update({ ...child.snapshot, ...event.change });
    return true;
  }
  let [target, message] = [step.root.self, event];
  if (event.$child instanceof Ref) ({ $child: target, ...message } = event);
  if (event.type === 'weft.child') [target, message] = [event.child, event.event];
  const member = step.memberOf(target);
  member?.receive(message);
  return (
    member !== undefined && (member.handled || member.birth.kind === 'reducer' || member.snapshot.status === 'error')
  );
}

function childrenOf(local: Place): ChildState[] {
  if (!local.hidden) return [];
  return familyIn(local).children.flatMap(({ ref, control, context }) => {
    if (!control) return [];
    const { value, status, matches, hasTag, snapshot } = control;
    const machine = originalOf(snapshot.machine);
    return { id: ref.sessionId, value, context: context as object, status, matches, hasTag, machine };
  });
}

/** A child moves, as an actor does, when it or one of its own children or timers changes. */
function waitingChildren(local: Place): Map<string, object> {
  const { children, timers } = familyIn(local);
  const partOf = (ref: Ref): object => [
    children.filter((child) => child.ref.isWithin(ref)),
    timers.filter(({ owner }) => owner.isWithin(ref)),
  ];
  return new Map(children.filter(({ control }) => control?.waiting).map(({ ref }) => [ref.sessionId, partOf(ref)]));
}

/** An xstate machine, with its children, as an actor of the kernel. */
export function machineBehaviour(
  id: string,
  spec: MachineSpec,
  rules: readonly Rule<ChartControl>[],
  ids: readonly string[],
): Behaviour<ChartControl> {
  const outline = new MachineOutline(spec.machine);
  const host: Host = { ref: Ref.of(id), spec, ids, outline };
  const own = <TValue>(value: TValue): TValue => (spec.mutates ? copyOf(value) : value);

  function stepping(input: unknown, run: (step: FamilyStep) => Result): Result {
    const step = new FamilyStep(host, input);
    const outer = current.directory;
    current.directory = step;
    try {
      const reaction = run(step);
      if (!reaction) return undefined;
      outline.note('rested', reaction.control.snapshot);
      for (const { control } of familyIn(reaction).children) if (control) outline.note('rested', control.snapshot);
      return reaction;
    } catch (error) {
      if (!(error instanceof NeedsPeers)) throw error;
      host.peers = Object.fromEntries(ids.map((peer) => [peer, Ref.of(peer)]));
      return undefined;
    } finally {
      current.directory = outer;
    }
  }

  function ways(run: () => Result, from?: Place): Reactions<ChartControl> | undefined {
    const { peers } = host;
    const reactions = spec.random ? everyDraw(spec.random, run, from) : run();
    return host.peers === peers ? reactions : ways(run, from);
  }

  function start(given: Family['given'], kept?: object): Result {
    return stepping(own(given ? given.input : spec.input), (step) => {
      step.start(kept, spec.mutates ? copyOf : undefined);
      return settle(step, undefined, spec.crash && given);
    });
  }

  function crash(local: Place, losesInbox: boolean): Result {
    const { timers, children, given, abroad } = familyIn(local);
    const context = local.context as Record<string, unknown>;
    const keeps = spec.crash?.keeps ?? [];
    const restarted = start(
      given,
      Object.fromEntries(keeps.filter((key) => key in context).map((key) => [key, context[key]])),
    );
    if (!restarted) return undefined;
    const lacking = keeps.find((key) => !(key in restarted.context) && !(key in context));
    if (lacking !== undefined && !outline.chart.signature.includes(lacking)) {
      throw new Error(unknownName('field to keep', lacking, Object.keys(context)));
    }
    if (abroad) throw new Error("it has sent a child's reference to another actor, and so cannot be crashed.");
    const constraints = [...timers.map(timerFairness), ...children.map(({ ref }) => childFairness(ref))];
    const effects = [...(losesInbox ? [loseInbox()] : []), ...restarted.effects, { type: 'weft.release', constraints }];
    return { ...restarted, effects };
  }

  function react(local: Place, given: AnyEventObject): Result {
    if (given.type === 'weft.crash') return crash(local, given.event.inbox === 'lost');
    const [context, hidden, event] = spec.mutates ? copyOf([local.context, local.hidden, given] as const) : [];
    const from = context ? { control: local.control, context, hidden } : local;
    return stepping(undefined, (step) => {
      step.resume(from);
      return handle(step, event ?? given) ? asModel(() => settle(step, from), false) : undefined;
    });
  }

  return {
    code: spec.machine,
    outline,
    byValue: spec.byValue,
    forks: spec.random !== undefined,
    rules,
    start: (given) => ways(() => start(given)) as Reactions<ChartControl>,
    react: (local, event) => ways(() => react(local, event), local),
    accepts: spec.accepts,
    childrenOf,
    waitingChildren,
    canonical: spec.canonical,
  };
}
