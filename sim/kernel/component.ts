import { ModelError } from '../model/errors.ts';
import type { ActorState, AnyEvent } from '../model/state.ts';
import type { Behaviour, Local, Reaction } from './behaviour.ts';
import { purely } from './purity.ts';
import { ABSENT, PairTable } from './tables.ts';
import type { Values } from './values.ts';

/** In place of a next local state: the actor has no transition for the event. */
export const UNHANDLED = -1;
/** In place of a next local state: `accepts` says not yet. */
export const DEFERRED = -2;

// A behaviour is run twice over on its first transitions, and now and then after, to catch hidden state.
const FIRST_RERUNS = 100;
const RERUN_EVERY = 64;

/** A reaction in numbers: the next local state, and a list of outputs, 0 for none. */
type Numbered = readonly [next: number, outputs: number];

/** One slot's behaviour, an actor's or an inbox's, as a memoised function over small integers. */
export class Component {
  readonly id: string;
  readonly behaviour: Behaviour;
  /** By number. */
  readonly locals: Local[] = [];
  /** (local state, event id * 2 + gated) -> (next local state, outputs) */
  readonly memo: PairTable = new PairTable();
  private readonly values: Values;
  private readonly route: (effects: readonly AnyEvent[]) => number;
  private readonly numbers: PairTable = new PairTable();
  private readonly contextName: string;
  private runs = 0;

  constructor(id: string, behaviour: Behaviour, values: Values, route: Component['route']) {
    this.id = id;
    this.behaviour = behaviour;
    this.values = values;
    this.route = route;
    this.contextName = `The context of ${id}`;
  }

  stateOf(local: number): ActorState {
    const { control, context } = this.locals[local];
    const { value, status, matches, hasTag } = control;
    return { id: this.id, value, context, status, matches, hasTag };
  }

  numberOf({ control, ...data }: Local): number {
    const { values } = this;
    const context = values.intern(data.context, this.contextName);
    const hidden = data.hidden && values.intern(data.hidden, 'A delayed event or the input of an invoke');
    const whole = values.idOf(hidden ? values.intern([context, hidden], this.contextName) : context);
    const where = control.id * 2 + (hidden ? 1 : 0);
    const known = this.numbers.get(whole, where);
    if (known !== ABSENT) return known;
    this.numbers.add(whole, where, this.locals.length);
    return this.locals.push({ control, context, hidden }) - 1;
  }

  start(): Numbered {
    return this.checked(
      () => `${this.id}, on starting`,
      () => this.numbered(this.behaviour.start()),
    );
  }

  /** The index in `memo.rows` of the reaction. `gated` is 1 for a message or a call, which `accepts` may defer. */
  react(local: number, eventId: number, gated: 0 | 1): number {
    const at = this.memo.find(local, eventId * 2 + gated);
    if (at !== ABSENT) return at;
    const event = this.values.at<AnyEvent>(eventId);
    const [next, outputs] = this.checked(
      () => `${this.id}, on "${(event.type.startsWith('weft.') && event.event?.type) || event.type}"`,
      () => this.run(local, event, gated),
    );
    return this.memo.add(local, eventId * 2 + gated, next, outputs);
  }

  private checked(where: () => string, run: () => Numbered): Numbered {
    const first = purely(where, run);
    if (++this.runs > FIRST_RERUNS && this.runs % RERUN_EVERY !== 0) return first;
    if (first.join() === purely(where, run).join()) return first;
    throw new ModelError(`${where()} is impure: the same state and event gave two different results.`);
  }

  private run(local: number, event: AnyEvent, gated: 0 | 1): Numbered {
    const { behaviour } = this;
    if (this.locals[local].control.status !== 'active') return [UNHANDLED, 0];
    if (gated && behaviour.accepts && !behaviour.accepts(this.stateOf(local), event)) return [DEFERRED, 0];
    const reaction = behaviour.react(this.locals[local], event);
    return reaction ? this.numbered(reaction) : [UNHANDLED, 0];
  }

  private numbered(reaction: Reaction): Numbered {
    return [this.numberOf(reaction), reaction.effects.length === 0 ? 0 : this.route(reaction.effects)];
  }
}
