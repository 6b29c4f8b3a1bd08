import type { AnyStateMachine } from 'xstate';
import type { ActorState, StateOf, SystemState } from './state.ts';

/** Only `true` passes. A string is a failure that explains itself; its first line is the summary. */
export type Answer = boolean | string;

/** The narrower the scope, the fewer times a test runs, and the more partial-order reduction can skip. */
export type StateCondition =
  | { scope: 'system'; test(state: SystemState): Answer }
  | { scope: 'each' | 'some'; machine: AnyStateMachine; test(actor: ActorState): Answer }
  | { scope: 'pair'; machine: AnyStateMachine; test(first: ActorState, second: ActorState): Answer };

export type Condition = StateCondition | { scope: 'never' | 'happens'; signal: string };

type Test = (state: SystemState) => Answer;

export interface PropertyOptions {
  description?: string;
  /** Judged only when `--only` or the preset names it. Liveness always is. */
  optIn?: boolean;
  /** Tells one kind of violation from another by its explanation. Shrinking keeps the kind. */
  cause?(explanation: string): string;
}

interface Named {
  readonly name: string;
  readonly description?: string;
  readonly optIn: boolean;
  cause?(explanation: string): string;
}

export interface SafetyProperty extends Named {
  readonly kind: 'always' | 'sometimes';
  readonly condition: Condition | { scope: 'deadlock' };
}

export interface LivenessProperty extends Named {
  readonly kind: 'eventually' | 'leads-to';
  /** Absent for `eventually`, which starts waiting in the initial state. */
  readonly trigger?: StateCondition;
  readonly goal: StateCondition;
}

export type Property = SafetyProperty | LivenessProperty;

export function isLiveness(property: Property): property is LivenessProperty {
  return property.kind === 'eventually' || property.kind === 'leads-to';
}

export function isSafety(property: Property): property is SafetyProperty {
  return !isLiveness(property);
}

function scoped<TCondition extends Condition>(condition: TCondition | Test): TCondition | StateCondition {
  return typeof condition === 'function' ? { scope: 'system', test: condition } : condition;
}

/** An invariant: true in every reachable state. */
export function always(name: string, condition: Condition | Test, options: PropertyOptions = {}): Property {
  return { kind: 'always', name, optIn: false, ...options, condition: scoped(condition) };
}

/** A witness: true in some reachable state. Without one, the check is inconclusive. */
export function sometimes(name: string, condition: Condition | Test, options: PropertyOptions = {}): Property {
  return { kind: 'sometimes', name, optIn: false, ...options, condition: scoped(condition) };
}

/** Every fair run reaches `goal`. */
export function eventually(
  name: string,
  goal: StateCondition | Test,
  options: Pick<PropertyOptions, 'description'> = {},
): Property {
  return { kind: 'eventually', name, ...options, optIn: true, goal: scoped(goal) };
}

/** In every fair run, each state with `trigger` is, or is followed by, one with `goal`. */
export function leadsTo(
  name: string,
  trigger: StateCondition | Test,
  goal: StateCondition | Test,
  options: Pick<PropertyOptions, 'description'> = {},
): Property {
  return { kind: 'leads-to', name, ...options, optIn: true, trigger: scoped(trigger), goal: scoped(goal) };
}

/** Every actor that runs `machine` passes. */
export function each<TMachine extends AnyStateMachine>(
  machine: TMachine,
  test: (actor: StateOf<TMachine>) => Answer,
): StateCondition {
  return { scope: 'each', machine, test };
}

/** At least one actor that runs `machine` passes. */
export function some<TMachine extends AnyStateMachine>(
  machine: TMachine,
  test: (actor: StateOf<TMachine>) => Answer,
): StateCondition {
  return { scope: 'some', machine, test };
}

/** Every two different actors that run `machine` pass, in both orders. */
export function eachPair<TMachine extends AnyStateMachine>(
  machine: TMachine,
  test: (first: StateOf<TMachine>, second: StateOf<TMachine>) => Answer,
): StateCondition {
  return { scope: 'pair', machine, test };
}

/** For `always`: no step emits this signal. The signal's string is the explanation. */
export function never(signal: string): Condition {
  return { scope: 'never', signal };
}

/** For `sometimes`: some step emits this signal. */
export function happens(signal: string): Condition {
  return { scope: 'happens', signal };
}

export const noDeadlock: SafetyProperty = {
  kind: 'always',
  name: 'no-deadlock',
  description: 'No actor is left waiting when nothing but a fault can change the state.',
  optIn: false,
  condition: { scope: 'deadlock' },
};
