// What an actor has started and the scheduler will carry on: the hidden part of a machine's local state.
import type { AnyActorLogic, AnyEventObject, AnyStateMachine } from 'xstate';
import type { Local } from '../../kernel/behaviour.ts';
import { Token } from '../../kernel/codec.ts';
import { canonicalJson } from '../../kernel/json.ts';
import type { ActorSpec, InvokeOutcomes } from '../../model/actor.ts';
import type { ChartControl } from './control.ts';
import type { Ref } from './ref.ts';
import type { LogicKind } from './xstate.ts';

export interface MachineSpec extends ActorSpec {
  readonly machine: AnyStateMachine;
}

export interface Timer {
  readonly owner: Ref;
  /** Absent for a delayed event that cannot be cancelled. */
  readonly id?: string;
  readonly event: AnyEventObject;
  readonly delay: number;
  /** Set for a delayed `sendTo`. */
  readonly to?: Ref;
}

/** A `fromTransition` actor's code, as a value. */
export class Reducer extends Token {
  private static readonly known = new WeakMap<AnyActorLogic, Reducer>();
  readonly logic: AnyActorLogic;

  private constructor(logic: AnyActorLogic) {
    super();
    this.logic = logic;
  }

  static of(logic: AnyActorLogic): Reducer {
    const reducer = Reducer.known.get(logic) ?? new Reducer(logic);
    Reducer.known.set(logic, reducer);
    return reducer;
  }

  toJSON(): string {
    return 'reducer';
  }
}

/** What a child is, from its birth on. */
export interface Birth {
  readonly kind: LogicKind;
  /** Its name in `setup({ actors })`, else its machine's id, else its own. */
  readonly src: string;
  /** Kept only where the model's outcomes are worked out from it. */
  readonly input?: unknown;
  readonly reducer?: Reducer;
  /** Its parent has an `onSnapshot` for it. */
  readonly watched?: boolean;
}

export interface Child extends Birth {
  readonly ref: Ref;
  readonly systemId?: string;
  /** Its key among its parent's `children`, which a later spawn can take from it. */
  readonly listedAs?: string;
  readonly control?: ChartControl;
  readonly context?: unknown;
  readonly output?: unknown;
}

export interface Family {
  /** In the order in which they were started. */
  readonly timers: readonly Timer[];
  /** At any depth, by address. */
  readonly children: readonly Child[];
  /** The children whose references have been sent to other actors, and so may never stand for a later child. */
  readonly abroad?: readonly Ref[];
  /** What it starts from again after a crash, if not from its usual input. */
  readonly given?: { readonly input: unknown };
}

const NOBODY: Family = { timers: [], children: [] };

export const familyIn = ({ hidden }: Local): Family => (hidden as Family | undefined) ?? NOBODY;

export const isRun = ({ kind }: Pick<Birth, 'kind'>): boolean => kind === 'machine' || kind === 'reducer';

/** The entry of `invokes` that is about this child. */
export function entryFor(spec: ActorSpec, { src, ref }: Pick<Child, 'src' | 'ref'>): InvokeOutcomes | undefined {
  const { invokes = {} } = spec;
  const name = [src, ref.id].find((key) => Object.hasOwn(invokes, key));
  return name === undefined ? undefined : invokes[name];
}

export const timerFairness = (timer: Timer): string => `after ${canonicalJson(timer)}`;
export const childFairness = (ref: Ref): string => `invoke ${ref.address}`;
