import { distance } from 'fastest-levenshtein';
import type { Step } from './scenario.ts';

/** What kind of error it is. Code branches on this, and never on the message, which is for people. */
export type ErrorCode =
  /** A command, an option or a file is wrong. */
  | 'bad-input'
  /** A parameter, a value of one, or another key is not among those that its schema has. */
  | 'unknown-name'
  /** The model's code threw, or did something that Weft does not support. */
  | 'model-fault'
  /** The model's code depends on something outside its state, such as the clock or a variable. */
  | 'impure-model'
  /** The model has used a program's code before its `prepare` has loaded it. */
  | 'not-prepared'
  /** The reduction that was asked for cannot be shown to be sound for this model. */
  | 'unsound-reduction'
  /** A resume file or a worker rests on other code or data than this job does. */
  | 'other-inputs'
  /** A thread or a `weft worker` ended or threw, in place of giving an answer. */
  | 'worker-failed'
  /** No `weft worker` serves the model. */
  | 'no-worker'
  | 'redis-unreachable'
  /** Something else was thrown, which is a fault of Weft's. */
  | 'unexpected';

export interface WeftErrorOptions extends ErrorOptions {
  code?: ErrorCode;
}

/** Bad usage, input or model. The message is complete: it is shown without a stack trace. */
export class WeftError extends Error {
  override name = 'WeftError';
  readonly code: ErrorCode;

  constructor(message: string, options: WeftErrorOptions = {}) {
    super(message, options);
    this.code = options.code ?? 'bad-input';
  }
}

/** A model threw or did something unsupported. `steps` reach the place; the last one is the step that failed. */
export class ModelError extends WeftError {
  override name = 'ModelError';
  steps: readonly Step[] | undefined;

  constructor(message: string, options: WeftErrorOptions = {}) {
    super(message, { code: 'model-fault', ...options });
  }
}

// By name, because a user's model may import another copy of Weft than the one that runs it.
export function isWeftError(error: unknown): error is WeftError {
  return error instanceof Error && (error.name === 'WeftError' || error.name === 'ModelError');
}

/** A WeftError as plain data, for another thread or process. */
export type ErrorData = Pick<WeftError, 'name' | 'message' | 'code'> & Partial<Pick<ModelError, 'steps'>>;

export function errorData({ name, message, code, steps }: ErrorData): ErrorData {
  return { name, message, code, steps };
}

export function errorFrom(data: ErrorData): WeftError {
  return Object.assign(new (data.name === 'ModelError' ? ModelError : WeftError)(data.message), data);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Turns whatever a model's code threw into a ModelError that says where. */
export function blameModel(where: string, error: unknown): ModelError {
  return error instanceof ModelError ? error : new ModelError(`${where}: ${messageOf(error)}`, { cause: error });
}

/** Attaches the steps that reach a ModelError, and returns the error for rethrowing. */
export function reachedBy(error: unknown, steps: () => readonly Step[]): unknown {
  if (error instanceof ModelError) error.steps ??= steps();
  return error;
}

const COMPARED_LENGTH = 80;

export function unknownName(what: string, name: string, valid: readonly string[]): string {
  const typed = name.slice(0, COMPARED_LENGTH);
  if (valid.length === 0) return `Unknown ${what} "${typed}": there are none.`;
  const gap = (candidate: string): number => distance(typed.toLowerCase(), candidate.toLowerCase());
  const nearest = valid.reduce((best, candidate) => (gap(candidate) < gap(best) ? candidate : best));
  return `Unknown ${what} "${typed}". Did you mean "${nearest}"? Valid: ${valid.join(', ')}.`;
}

/** The valid name that `name` spells, in any letter case, if there is just one. */
export function matchName(name: string, valid: readonly string[]): string | undefined {
  if (valid.includes(name)) return name;
  const matches = valid.filter((candidate) => candidate.toLowerCase() === name.toLowerCase());
  return matches.length === 1 ? matches[0] : undefined;
}

export function resolveName(what: string, name: string, valid: readonly string[]): string {
  const match = matchName(name, valid);
  if (match === undefined) throw new WeftError(unknownName(what, name, valid));
  return match;
}

/** Models are loaded without a type check, and an argument that is dropped may be a condition that is never judged. */
export function refuseSurplus(name: string, surplus: readonly unknown[]): void {
  // `map` passes an index and the list.
  if (typeof surplus[0] === 'number' || surplus.every((argument) => argument === undefined)) return;
  throw new WeftError(`${name}() is given more arguments than it takes.`);
}
