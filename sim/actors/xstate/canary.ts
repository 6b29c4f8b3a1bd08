import type { AnyStateMachine } from 'xstate';
import type { Behaviour, Reaction } from '../../kernel/behaviour.ts';
import { messageOf, WeftError } from '../../model/errors.ts';
import { machineBehaviour } from './behaviour.ts';
import { familyIn } from './family.ts';

type Maker = new (config: object, implementations?: object) => AnyStateMachine;

const trusted = new WeakSet<Maker>();

/** What a copy of xstate gets wrong on a chart whose every step is known, if anything. */
function fault(Machine: Maker): string | undefined {
  const child = new Machine({ initial: 'busy', states: { busy: { after: { 5: 'over' } }, over: { type: 'final' } } });
  const machine = new Machine({
    initial: 'on',
    states: {
      on: {
        initial: 'a',
        states: { a: { on: { next: 'b' } }, b: {}, past: { type: 'history' } },
        on: { pause: 'off' },
      },
      off: { invoke: { src: child, onDone: 'passing' }, on: { stay: {} } },
      passing: { always: 'on.past' },
    },
  });
  const behaviour: Behaviour = machineBehaviour('canary', { machine }, [], []);
  const react = (from: unknown, type: string): Reaction =>
    behaviour.react(from as Reaction, { type, index: 0 }) as Reaction;
  const start = behaviour.start();
  if (react(start, 'unknown')) return 'it takes an event that has no transition';
  const moved = react(start, 'next');
  if (!moved?.control.matches({ on: 'b' })) return 'a transition goes unnoticed';
  const paused = react(moved, 'pause');
  if (!react(paused, 'stay')) return 'a transition without a target goes unnoticed';
  if (familyIn(paused).timers.length !== 1) return "a child's timer is not started";
  return react(paused, 'weft.timer').control.matches({ on: 'b' }) ? undefined : 'onDone, always or history goes astray';
}

/** Weft leans on xstate's private fields. If a release changed one, every model might hold with a single state. */
export function checkXstate(machine: AnyStateMachine): void {
  const Machine = machine.constructor as Maker;
  if (trusted.has(Machine)) return;
  let problem: string | undefined;
  try {
    problem = fault(Machine);
  } catch (error) {
    problem = messageOf(error);
  }
  if (problem) {
    throw new WeftError(
      `Weft cannot drive this copy of xstate: ${problem}. Install xstate 5.33, or upgrade weft-testbed.`,
    );
  }
  trusted.add(Machine);
}
