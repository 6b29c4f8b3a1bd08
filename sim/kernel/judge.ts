import { ModelError } from '../model/errors.ts';
import type { Signal } from '../model/model.ts';
import {
  isLiveness,
  isSafety,
  type LivenessProperty,
  type Property,
  type SafetyProperty,
  type StateCondition,
} from '../model/properties.ts';
import { type Predicate, predicateOf } from './conditions.ts';
import { refuseMisaimed } from './coverage/conditions.ts';
import { isStuck, waitsForBudget } from './deadlock.ts';
import { Question } from './question.ts';
import type { State } from './slots.ts';
import type { System } from './system.ts';

/** An `always` or a liveness property broken, or a `sometimes` witnessed. */
export interface Finding {
  readonly property: Property;
  readonly state: State;
  /** The signal that shows it, where the state does not. */
  readonly signal?: Signal;
}

export interface Watch {
  readonly predicate: Predicate;
  /** The answer that is a finding: false for `always`, true for `sometimes`. */
  readonly sought: boolean;
}

export interface StateWatch extends Watch {
  readonly property: SafetyProperty;
}

export interface Promised {
  readonly property: LivenessProperty;
  readonly trigger: Predicate | undefined;
  readonly goal: Predicate;
}

/** Some states, judged together: one alone, or all that a reduction's stored state stands for. */
export interface Scene {
  /** A state in which the watch finds what it seeks. */
  seek(watch: Watch): State | undefined;
  /** The states in which an actor is waiting, and only a fault can change anything. */
  stuck(): Iterable<State> | undefined;
}

/** The one place where properties are judged. It belongs to one System. */
export class Judge {
  readonly system: System;
  readonly properties: readonly Property[];
  readonly onStates: StateWatch[] = [];
  readonly onSignals: Map<string, SafetyProperty[]> = new Map();
  readonly onDeadlock: SafetyProperty | undefined;
  readonly promised: readonly Promised[];
  /** Each finds the states that lie outside one of the system's constraints. */
  readonly constraints: readonly Watch[];
  readonly questions: Question[] = [];
  /** Whether a state has been spared the name of deadlock, as only a spent budget holds it up. */
  metSpentBudget = false;
  /** Whether it has been shown a state in which something has happened. */
  hasMoved = false;
  /** The properties whose trigger has been true in some state. */
  readonly triggered: Set<string> = new Set();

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
        this.onStates.push({ property, predicate: this.compile(name, condition), sought: kind === 'sometimes' });
      }
    }
    this.promised = properties.filter(isLiveness).map((property) => {
      const { name, trigger, goal } = property;
      return { property, trigger: trigger && this.compile(name, trigger, true), goal: this.compile(name, goal) };
    });
    this.constraints = Object.entries(system.spec.constraints ?? {}).map(([name, test]) => ({
      predicate: this.compile(name, typeof test === 'function' ? { scope: 'system', test } : test, true),
      sought: false,
    }));
  }

  /** Reports what shows in the signals of a step that starts or ends in `state`. */
  inSignals(signals: readonly Signal[], state: () => State, found: (finding: Finding) => void): void {
    for (const signal of signals) {
      for (const property of this.onSignals.get(signal.name) ?? []) found({ property, state: state(), signal });
    }
  }

  inStates(scene: Scene, found: (finding: Finding) => void, watches: readonly StateWatch[] = this.onStates): void {
    for (let index = 0; index < watches.length; index++) {
      const state = scene.seek(watches[index]);
      if (state) found({ property: watches[index].property, state });
    }
  }

  inDeadlocks(scene: Scene, found: (finding: Finding) => void): void {
    const stuck = this.onDeadlock && scene.stuck();
    if (!stuck) return;
    const { stepper } = this.system;
    const held = stepper.vector.slice();
    for (const state of stuck) {
      if (waitsForBudget(this.system, state)) this.metSpentBudget = true;
      else {
        found({ property: this.onDeadlock as Property, state });
        break;
      }
    }
    stepper.load(held);
  }

  /** The name of a constraint that a state of the scene fails. */
  boundaryOf(scene: Scene): string | undefined {
    return this.constraints.find((watch) => scene.seek(watch))?.predicate.question.name;
  }

  sceneOf(state: State): Scene {
    return {
      seek: ({ predicate, sought }) => (predicate.test(state) === sought ? state : undefined),
      stuck: () => (isStuck(this.system, state) ? [state] : undefined),
    };
  }

  /** What shows in one state, and in the signals of the step that led to it. Seeking a deadlock tries steps out. */
  observe(state: State, signals: readonly Signal[], seeksDeadlock = true): Finding[] {
    const findings: Finding[] = [];
    if (!this.system.hasStarted(state)) return findings;
    const found = (finding: Finding): number => findings.push(finding);
    this.hasMoved ||= this.system.hasMovedIn(state);
    for (const { property, trigger } of this.promised) {
      if (!this.triggered.has(property.name) && trigger?.test(state)) this.triggered.add(property.name);
    }
    const scene = this.sceneOf(state);
    this.inStates(scene, found);
    this.inSignals(signals, () => state, found);
    if (seeksDeadlock) this.inDeadlocks(scene, found);
    return findings;
  }

  /** The liveness properties broken by a run that repeats `states` from index `loop` for ever. */
  unmet(states: readonly State[], loop: number): Finding[] {
    if (this.system.isTruncated(states[states.length - 1])) return [];
    const passes = (predicate: Predicate, state: State): boolean =>
      this.system.hasStarted(state) && predicate.test(state);
    return this.promised.flatMap(({ property, trigger, goal }): Finding[] => {
      const lastMet = states.findLastIndex((state) => passes(goal, state));
      const owed = trigger ? states.some((state, index) => index > lastMet && passes(trigger, state)) : lastMet < 0;
      return owed && lastMet < loop ? [{ property, state: states[states.length - 1] }] : [];
    });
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

  private compile(name: string, condition: StateCondition, negated = false): Predicate {
    if ('signal' in condition)
      throw new ModelError(`The property "${name}" is about states, and cannot watch a signal.`);
    const question = new Question(this.system, name, condition, negated);
    refuseMisaimed(this.system, question);
    this.questions.push(question);
    return predicateOf(question);
  }
}
