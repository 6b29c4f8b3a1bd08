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
import type { State } from './slots.ts';
import type { System } from './system.ts';

/** An `always` or a liveness property broken, or a `sometimes` witnessed. */
export interface Finding {
  readonly property: Property;
  readonly state: State;
  /** The signal that shows it, where the state does not. */
  readonly signal?: Signal;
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

/** Some states, judged together: one alone, or all that a reduction's stored state stands for. */
export interface Scene {
  /** A state in which the watch finds what it seeks. */
  seek(watch: StateWatch): State | undefined;
  /** A state in which an actor is waiting, and only a fault can change anything. */
  deadlock(): State | undefined;
}

/** The one place where properties are judged. It belongs to one System. */
export class Judge {
  readonly properties: readonly Property[];
  readonly onStates: StateWatch[] = [];
  readonly onSignals: Map<string, SafetyProperty[]> = new Map();
  readonly onDeadlock: SafetyProperty | undefined;
  readonly promised: readonly Promised[];
  readonly system: System;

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

  /** Reports what shows in the signals of a step that starts or ends in `state`. */
  inSignals(signals: readonly Signal[], state: () => State, found: (finding: Finding) => void): void {
    for (const signal of signals) {
      for (const property of this.onSignals.get(signal.name) ?? []) found({ property, state: state(), signal });
    }
  }

  inScene(scene: Scene, found: (finding: Finding) => void, watches: readonly StateWatch[] = this.onStates): void {
    for (let index = 0; index < watches.length; index++) {
      const state = scene.seek(watches[index]);
      if (state) found({ property: watches[index].property, state });
    }
    const state = this.onDeadlock && scene.deadlock();
    if (state) found({ property: this.onDeadlock as Property, state });
  }

  /** What shows in one state, and in the signals of the step that led to it. Seeking a deadlock tries steps out. */
  observe(state: State, signals: readonly Signal[], seeksDeadlock = true): Finding[] {
    const { system } = this;
    const findings: Finding[] = [];
    const found = (finding: Finding): number => findings.push(finding);
    const stuck = (): boolean =>
      system.waiting(state).length > 0 && !system.firstChange(state, ({ role }) => role !== 'fault');
    const seek = ({ predicate, sought }: StateWatch): State | undefined =>
      predicate.test(state) === sought ? state : undefined;
    this.inScene({ seek, deadlock: () => (seeksDeadlock && stuck() ? state : undefined) }, found);
    this.inSignals(signals, () => state, found);
    return findings.sort((a, b) => Number(a.property === this.onDeadlock) - Number(b.property === this.onDeadlock));
  }

  explain({ property, state, signal }: Finding): string | undefined {
    if (signal) return typeof signal.value === 'string' ? signal.value : undefined;
    if (property === this.onDeadlock) {
      const waiting = this.system.waiting(state);
      return `Nothing more can happen, but ${waiting.join(', ')} ${waiting.length > 1 ? 'are' : 'is'} still waiting.`;
    }
    const predicate =
      this.onStates.find((watch) => watch.property === property)?.predicate ??
      this.promised.find((promised) => promised.property === property)?.goal;
    return predicate?.explain(state);
  }

  /** The liveness properties broken by a run that repeats `states` from index `loop` for ever. */
  unmet(states: readonly State[], loop: number): Finding[] {
    if (this.system.isCut(states[states.length - 1])) return [];
    return this.promised.flatMap(({ property, trigger, goal }): Finding[] => {
      const lastMet = states.findLastIndex((state) => goal.test(state));
      const owed = trigger ? states.some((state, index) => index > lastMet && trigger.test(state)) : lastMet < 0;
      return owed && lastMet < loop ? [{ property, state: states[states.length - 1] }] : [];
    });
  }
}
