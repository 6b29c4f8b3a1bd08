import { ModelError } from '../model/errors.ts';
import type { Signal } from '../model/model.ts';
import {
  isLiveness,
  isSafety,
  type LivenessProperty,
  type Property,
  type SafetyProperty,
} from '../model/properties.ts';
import { type Predicate, predicateOf } from './conditions.ts';
import type { State, System } from './system.ts';

/** An `always` or a liveness property broken, or a `sometimes` witnessed. */
export interface Finding {
  readonly property: Property;
  readonly explanation?: string;
}

export interface StateWatch {
  readonly property: SafetyProperty;
  readonly predicate: Predicate;
  /** The answer that is a finding: false for `always`, true for `sometimes`. */
  readonly sought: boolean;
}

export interface Promised {
  readonly property: LivenessProperty;
  readonly trigger: Predicate | undefined;
  readonly goal: Predicate;
}

/** A set of properties, compiled for one System. */
export class Judge {
  readonly properties: readonly Property[];
  readonly onStates: StateWatch[] = [];
  readonly onSignals: Map<string, SafetyProperty[]> = new Map();
  readonly onDeadlock: SafetyProperty | undefined;
  readonly promised: readonly Promised[];
  private readonly system: System;

  constructor(system: System, properties: readonly Property[]) {
    this.system = system;
    this.properties = properties;
    for (const property of properties.filter(isSafety)) {
      const { name, kind, condition } = property;
      if (condition.scope === 'deadlock') {
        this.onDeadlock = property;
      } else if ('signal' in condition) {
        if ((condition.scope === 'never') !== (kind === 'always')) {
          throw new ModelError(`The property "${name}": never() goes with always, and happens() with sometimes.`);
        }
        this.onSignals.set(condition.signal, [...(this.onSignals.get(condition.signal) ?? []), property]);
      } else {
        this.onStates.push({ property, predicate: predicateOf(system, name, condition), sought: kind === 'sometimes' });
      }
    }
    this.promised = properties.filter(isLiveness).map((property) => {
      const { name, trigger, goal } = property;
      if ('signal' in goal || (trigger && 'signal' in trigger)) {
        throw new ModelError(`The property "${name}": liveness is about states, and cannot watch a signal.`);
      }
      return {
        property,
        trigger: trigger && predicateOf(system, name, trigger),
        goal: predicateOf(system, name, goal),
      };
    });
  }

  /** What shows in a state and in the signals of the step that led to it. */
  observe(state: State, signals: readonly Signal[]): Finding[] {
    const findings: Finding[] = [];
    for (const { property, predicate, sought } of this.onStates) {
      if (predicate.test(state) !== sought) continue;
      findings.push({
        property,
        // Worded on demand, as a run that keeps going meets the same violation at every step.
        get explanation(): string | undefined {
          return sought ? undefined : predicate.explain(state);
        },
      });
    }
    for (const { name, value } of signals) {
      const explanation = typeof value === 'string' ? value : undefined;
      for (const property of this.onSignals.get(name) ?? []) findings.push({ property, explanation });
    }
    const waiting = this.onDeadlock ? this.system.waiting(state) : [];
    if (this.onDeadlock && waiting.length > 0 && !this.system.firstChange(state, ({ role }) => role !== 'fault')) {
      const explanation = `Nothing more can happen, but ${waiting.join(', ')} ${waiting.length > 1 ? 'are' : 'is'} still waiting.`;
      findings.push({ property: this.onDeadlock, explanation });
    }
    return findings;
  }

  /** The liveness properties broken by a run that repeats `states` from index `loop` for ever. */
  unmet(states: readonly State[], loop: number): Finding[] {
    return this.promised.flatMap(({ property, trigger, goal }): Finding[] => {
      const lastMet = states.findLastIndex((state) => goal.test(state));
      const owed = trigger ? states.some((state, index) => index > lastMet && trigger.test(state)) : lastMet < 0;
      return owed && lastMet < loop ? [{ property, explanation: goal.explain(states[states.length - 1]) }] : [];
    });
  }
}
