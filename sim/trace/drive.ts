import { systemOf } from '../actors/xstate/assemble.ts';
import { Judge } from '../kernel/judge.ts';
import type { State } from '../kernel/slots.ts';
import type { Configuration } from '../model/configure.ts';
import { reachedBy, WeftError } from '../model/errors.ts';
import type { Message, Signal, StepRecord } from '../model/model.ts';
import type { Scenario, Step } from '../model/scenario.ts';
import type { SystemState } from '../model/state.ts';
import { inModelsCase, movesMeant } from './match.ts';
import { validateStep } from './parse.ts';
import { viewIn } from './record.ts';
import { refusalOf } from './refusal.ts';
import { invariantsOf, toScenario } from './replay.ts';

/** One run of a model, which goes on a step at a time, as its caller says. */
export interface DrivenRun {
  /** The steps that can be taken now. */
  enabled(): Step[];
  /** Takes a step, given whole or in part, and tells all that it did. Throws, and stays put, unless just one fits. */
  take(step: Step): StepRecord;
  readonly state: SystemState;
  /** The model's view of the state, as JSON data. */
  readonly view: unknown;
  /** What the last step sent. Before the first, what the actors sent on starting. */
  readonly sent: readonly Message[];
  /** The `always` properties that the run has violated so far, in order of appearance. */
  readonly violated: string[];
  /** The run so far, to replay, shrink or view. */
  scenario(): Scenario;
}

export function drive(configuration: Configuration, only: readonly string[] | undefined): DrivenRun {
  const system = systemOf(configuration);
  const judge = new Judge(system, invariantsOf(configuration, only));
  const steps: Step[] = [];
  const violated = new Set<string>();
  let state = system.initial;
  let sent: readonly Message[] = system
    .inspect(state)
    .inFlight()
    .map(({ from, to, message }) => ({ from, to, message }));
  const arrive = (next: State, signals: readonly Signal[]): void => {
    for (const { property } of judge.observe(next, signals)) violated.add(property.name);
    state = next;
  };
  arrive(state, system.initialSignals);
  return {
    // Copies, as a step shares its data with the model's options.
    enabled: () => structuredClone(system.enabled(state).map(({ step }) => step)),
    take(given) {
      const step = inModelsCase(system, validateStep(given));
      try {
        const meant = movesMeant(system, state, step);
        const taken = meant.length === 1 ? system.record(state, meant[0]) : undefined;
        if (!taken) throw new WeftError(refusalOf(system, state, step, steps.length + 1));
        arrive(taken.state, taken.signals);
        steps.push(taken.record.step);
        sent = taken.record.sent;
        return taken.record;
      } catch (error) {
        throw reachedBy(error, () => [...steps, step]);
      }
    },
    get state() {
      return system.inspect(state);
    },
    get view() {
      return viewIn(configuration, system.inspect(state));
    },
    get sent() {
      return sent;
    },
    get violated() {
      return [...violated];
    },
    scenario: () => toScenario(configuration, steps, [...violated][0] ?? null),
  };
}
