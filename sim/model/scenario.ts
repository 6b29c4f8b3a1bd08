/** The format that Weft writes. It reads older ones through `sim/trace/migrations`. */
export const SCENARIO_FORMAT = 2;

/**
 * A named action with its data. Beside a model's own choices:
 * `deliver`, `duplicate`, `drop` and `resend` with `{ from, message }`, where the actor is the destination;
 * `partition` and `heal` with `{ from }`; `after` with `{ timer }`;
 * `resolve` with `{ invoke, output }` and `reject` with `{ invoke, error }`.
 */
export interface Step {
  actor: string;
  do: string;
  with?: Readonly<Record<string, unknown>>;
}

/** What a log says has happened: a step, whole or in part; values that the model's view then has; or both. */
export interface LogEntry extends Partial<Step> {
  view?: unknown;
}

export interface Expectation {
  violates?: string | null;
  /** The steps once broke these properties. They are followed as far as the model allows, and must break none. */
  fixed?: readonly string[];
  /** With `fixed`: how many of the steps the model must still follow. Defaults to half. */
  follows?: number;
  /** Pins the model's view of the last state. An object pins only the fields that it has, and `{}` an empty one. */
  final?: unknown;
  /** The parameters must be refused, with a message that contains this text. */
  refused?: string;
}

export interface Scenario {
  /** Defaults to 1. */
  format?: number;
  model: string;
  title?: string;
  description?: string;
  params?: Record<string, unknown>;
  steps?: readonly Step[];
  /** The steps from this index on repeat for ever. At `steps.length`, the last state stays for ever. */
  loop?: number;
  /** Opt-in properties that replay judges beside the default ones. */
  judge?: readonly string[];
  expect?: Expectation;
}
