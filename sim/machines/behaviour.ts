import type { AnyEventObject, AnyMachineSnapshot } from 'xstate';
import type { Behaviour, Local, Reaction, Rule } from '../kernel/behaviour.ts';
import type { ActorSpec } from '../model/actor.ts';
import { send } from '../model/effects.ts';
import { outlineOf, runs } from './chart.ts';
import { type ChartControl, controlOf } from './control.ts';
import { NOTHING_PENDING, type Pending, pendingOf, performAll, withoutInvocation } from './pending.ts';
import { ActorRef, type Macrostep, PureMachine } from './xstate.ts';

/** An xstate machine as an actor of the kernel. */
export function machineBehaviour(
  id: string,
  spec: ActorSpec,
  rules: readonly Rule<ChartControl>[],
  peers: readonly string[],
): Behaviour<ChartControl> {
  const pure = new PureMachine(id, spec.machine, peers);

  function absorb(step: Macrostep, before: Pending, previous?: ChartControl): Reaction<ChartControl> {
    const effects: AnyEventObject[] = [];
    const pending = performAll(spec, step, before, effects);
    const hidden = pending.timers.length + pending.invocations.length > 0 ? pending : undefined;
    return { control: controlOf(step.snapshot, previous), context: step.snapshot.context, hidden, effects };
  }

  function react(local: Local<ChartControl>, event: AnyEventObject): Reaction<ChartControl> | undefined {
    const { control, context } = local;
    const pending = pendingOf(local);
    const invoked = pending.invocations.map((child) => [child.id, new ActorRef(child.id)]);
    const children = invoked.length > 0 ? { ...pure.peers, ...Object.fromEntries(invoked) } : pure.peers;
    const snapshot = { ...control.snapshot, context, children } as AnyMachineSnapshot;
    if (event.type === 'weft.timer') {
      const left = { ...pending, timers: pending.timers.toSpliced(pending.timers.indexOf(event.timer), 1) };
      if (event.timer.to === undefined) return absorb(pure.transition(snapshot, event.event), left);
      const actions = [{ type: 'xstate.emit', params: { event: send(event.timer.to, event.event) }, exec: undefined }];
      return absorb({ snapshot, actions, handled: true }, left);
    }
    if (event.type === 'weft.settle') {
      const step = pure.transition(snapshot, event.event);
      if (step.snapshot.status === 'error') throw new Error(`no onError handles the failure of "${event.id}".`);
      return absorb(step, withoutInvocation(pending, event.id));
    }
    const step = pure.transition(snapshot, event);
    return step.handled ? absorb(step, pending, control) : undefined;
  }

  return {
    code: spec.machine,
    outline: { ...outlineOf(spec.machine), handled: pure.handledEvents },
    rules,
    start: () => absorb(pure.start(spec.input), NOTHING_PENDING),
    react,
    accepts: spec.accepts,
    runs: (machine) => runs(spec.machine, machine as ActorSpec['machine']),
    canonical: spec.canonical,
  };
}
