import { refuseSurplus, WeftError } from './errors.ts';
import type { Machine } from './machine.ts';
import type { ActorState, StateOf, SystemState } from './state.ts';

/** Only `true` passes. A string is a failure that explains itself; its first line is the summary. */
export type Answer = boolean | string;

/** The narrower the scope, the fewer times a test runs, and the more partial-order reduction can skip. */
export type StateCondition =
  | { scope: 'system'; test(state: SystemState): Answer }
  | { scope: 'each' | 'some'; machine: Machine; test(actor: ActorState): Answer }
  | { scope: 'pair'; machine: Machine; test(first: ActorState, second: ActorState): Answer };

export type Condition = StateCondition | { scope: 'never' | 'happens'; signal: string };

type Test = (state: SystemState) => Answer;

export interface PropertyOptions {
  description?: string;
  /** Judged only when `--only` or the preset names it. */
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

/** Whether a scenario is judged on it only by naming it. A run that breaks one promise may well break the others. */
export function needsNaming(property: Property): boolean {
  return property.optIn || isLiveness(property);
}

function scoped<TCondition extends Condition>(condition: TCondition | Test): TCondition | StateCondition {
  return typeof condition === 'function' ? { scope: 'system', test: condition } : condition;
}

/** A further condition would land in the options, and never be judged. */
function optionsOf<TOptions extends PropertyOptions>(
  name: string,
  options: TOptions,
  surplus: readonly unknown[],
): TOptions {
  const isOptions =
    typeof options === 'object' && !Array.isArray(options) && !('scope' in options || 'kind' in options);
  if (isOptions && surplus.length === 0) return options;
  throw new WeftError(
    `The property "${name}" has an argument too many. After its condition, it takes only options, such as { description }. ` +
      'Give each condition a property of its own.',
  );
}

/** An invariant: true in every reachable state. */
export function always(
  name: string,
  condition: Condition | Test,
  options: PropertyOptions = {},
  ...surplus: []
): Property {
  return { kind: 'always', name, optIn: false, ...optionsOf(name, options, surplus), condition: scoped(condition) };
}

/** A witness: true in some reachable state. Without one, the check is inconclusive. */
export function sometimes(
  name: string,
  condition: Condition | Test,
  options: PropertyOptions = {},
  ...surplus: []
): Property {
  return { kind: 'sometimes', name, optIn: false, ...optionsOf(name, options, surplus), condition: scoped(condition) };
}

/** Every fair run reaches `goal`. */
export function eventually(
  name: string,
  goal: StateCondition | Test,
  options: Omit<PropertyOptions, 'cause'> = {},
  ...surplus: []
): Property {
  return { kind: 'eventually', name, optIn: false, ...optionsOf(name, options, surplus), goal: scoped(goal) };
}

/** In every fair run, each state with `trigger` is, or is followed by, one with `goal`. */
export function leadsTo(
  name: string,
  trigger: StateCondition | Test,
  goal: StateCondition | Test,
  options: Omit<PropertyOptions, 'cause'> = {},
  ...surplus: []
): Property {
  return {
    kind: 'leads-to',
    name,
    optIn: false,
    ...optionsOf(name, options, surplus),
    trigger: scoped(trigger),
    goal: scoped(goal),
  };
}

/** Every actor that runs `machine` passes. */
export function each<TMachine extends Machine>(
  machine: TMachine,
  test: (actor: StateOf<TMachine>) => Answer,
  ...surplus: []
): StateCondition {
  refuseSurplus('each', surplus);
  return { scope: 'each', machine, test };
}

/** At least one actor that runs `machine` passes. */
export function some<TMachine extends Machine>(
  machine: TMachine,
  test: (actor: StateOf<TMachine>) => Answer,
  ...surplus: []
): StateCondition {
  refuseSurplus('some', surplus);
  return { scope: 'some', machine, test };
}

/** Every two different actors that run `machine` pass, in both orders. */
export function eachPair<TMachine extends Machine>(
  machine: TMachine,
  test: (first: StateOf<TMachine>, second: StateOf<TMachine>) => Answer,
  ...surplus: []
): StateCondition {
  refuseSurplus('eachPair', surplus);
  return { scope: 'pair', machine, test };
}

function oneSignal(what: string, signal: unknown): string {
  if (typeof signal === 'string') return signal;
  throw new WeftError(`${what}() takes the name of one signal as its argument.`);
}

/** For `always`: no step emits this signal. The signal's string is the explanation. */
export function never(signal: string, ...surplus: unknown[]): Condition {
  refuseSurplus('never', surplus);
  return { scope: 'never', signal: oneSignal('never', signal) };
}

/** For `sometimes`: some step emits this signal. */
export function happens(signal: string, ...surplus: unknown[]): Condition {
  refuseSurplus('happens', surplus);
  return { scope: 'happens', signal: oneSignal('happens', signal) };
}

export const noDeadlock: SafetyProperty = {
  kind: 'always',
  name: 'no-deadlock',
  description: 'No actor is left waiting when nothing but a fault can change the state.',
  optIn: false,
  condition: { scope: 'deadlock' },
};
