import type { Role } from './actor.ts';
import type { Step } from './scenario.ts';
import type { SystemState } from './state.ts';

/** Which action a step takes, before its data is picked. */
export interface ActionName {
  readonly actor: string;
  readonly kind: string;
  readonly role: Role;
}

/** Seeded by the run: the only randomness that a workload may use. */
export interface Random {
  /** Both ends included. */
  int(min: number, max: number): number;
  chance(probability: number): boolean;
  pick<TItem>(items: readonly TItem[]): TItem;
}

/** The run that a script steers. Unless the run is to keep going, a violation ends the script by throwing. */
export interface ScriptedRun {
  readonly random: Random;
  readonly state: SystemState;
  /** Takes this very step. False if it is not enabled. */
  take(step: Step): boolean;
  /** Takes a random enabled step among those that pass both filters. False if there is none. */
  takeAny(kinds: (action: ActionName) => boolean, steps?: (step: Step, event: unknown) => boolean): boolean;
}

/** Shapes random runs. Exhaustive search ignores it. */
export interface Workload {
  /** Steps before the run is drained. */
  steps?: number;
  /** How likely a kind of action is, against the default of 1. */
  weight?(action: ActionName): number;
  /** Each fault is as likely to strike at one step of a run as at another, and does not compete with the other steps. */
  spreadFaults?: boolean;
  /** Drives the run in place of the strategy. The drain follows. */
  script?(run: ScriptedRun): void;
  /** Liveness properties that must be met once a run is drained, although they are opt-in. */
  demands?: readonly string[];
}
