// A program's exports as functions that a model can call. A step cannot wait for a promise of Node's, but the sandbox has
// its own promises and timers, which it can run to their end at once.
import { START_TIME } from '../../devices/host/host.ts';
import { ModelError } from '../../model/errors.ts';
import { afterTurn, inPhases, NOTHING, nextAlone } from './pending.ts';
import { drive } from './runtime/async-function.ts';
import { awaiting, type Steps } from './runtime/async-iteration.ts';
import type { Code, Exports } from './runtime/bundle.ts';
import { caught } from './runtime/promise.ts';
import type { Callable } from './runtime/realm.ts';
import type { Input, Turn } from './runtime/turn.ts';
import { Instance } from './sandbox/instance.ts';
import { wordCrash } from './state.ts';

/** Each function returns what its promise would be fulfilled with. */
export type Functions<TExports> = {
  [TName in keyof TExports as TExports[TName] extends (...values: never[]) => unknown
    ? TName
    : never]: TExports[TName] extends (...values: infer TValues) => infer TResult
    ? (...values: TValues) => Awaited<TResult>
    : never;
};

const ID = 'The program';
const MAX_TURNS = 20_000;
const ADVICE = 'That needs a model of processes: defineProgramModel.';

class Callee {
  exports: Exports | undefined;
  readonly #instance: Instance;
  #listener = 0;
  #operations = NOTHING;
  #now = START_TIME;
  #broken: { error: unknown } | undefined;

  constructor(code: Code) {
    const launch = { id: ID, entry: '', params: {}, life: 0, pid: 100, now: this.#now, pauses: false, isServer: true };
    this.#instance = new Instance(code, launch, (exports, { port, Promise: Simulated }) => {
      // The exports of a CommonJS entry are its default export.
      this.exports = { ...(exports.default as object), ...exports };
      this.#listener = port.listen<() => void>('calls', (job) => job()).id;
      return new Simulated(() => {});
    });
    this.#runToRest('Loading the program');
    if (!this.exports) throw new ModelError('Loading the program never ends.');
  }

  call(name: string, run: Callable, values: unknown[]): unknown {
    let outcome: { value: unknown } | { error: unknown } | undefined;
    function* job(): Steps<void> {
      try {
        outcome = { value: yield awaiting(run(...values)) };
      } catch (error) {
        outcome = { error: caught(error) };
      }
    }
    // The clock moves on, so that a result that depends on it differs when the call is repeated.
    this.#now += 1000;
    this.#runToRest(name, { id: this.#listener, answer: { value: [() => drive(job())] }, now: this.#now });
    if (!outcome) throw new ModelError(`The promise of ${name} never settles.`);
    if ('error' in outcome) throw outcome.error;
    return outcome.value;
  }

  /** Work that a call leaves behind is done too, or it would run during some other call. */
  #runToRest(subject: string, input?: Input): void {
    if (this.#broken) throw this.#broken.error;
    let [last, turns] = [input, 0];
    const next = (turn: Turn): Input | undefined => {
      if (turn.crash) throw new ModelError(wordCrash(subject, turn.crash));
      if (turn.exited) throw new ModelError(`${subject} ends the process.`);
      if (++turns > MAX_TURNS) throw new ModelError(`${subject} sets timers without end. ${ADVICE}`);
      this.#operations = inPhases(afterTurn(this.#operations, turn, { now: this.#now, cause: last?.id }), turn.task);
      const { answered, ready, timer } = nextAlone({ ...this.#operations, now: this.#now }, () => true);
      if (ready || turn.emitted.length > 0) throw new ModelError(`${subject} uses files or a network. ${ADVICE}`);
      this.#now = Math.max(this.#now, timer?.due ?? 0);
      const id = answered?.id ?? timer?.id;
      last = id === undefined ? undefined : { id, answer: answered?.answer, now: this.#now };
      return last;
    };
    try {
      this.#instance.run(next, input);
    } catch (error) {
      this.#broken = { error };
      throw error;
    }
  }
}

export function functionsOf(code: Code): Record<string, Callable> {
  const callee = new Callee(code);
  return Object.fromEntries(
    Object.entries(callee.exports ?? {}).flatMap(([name, run]) =>
      typeof run === 'function' ? [[name, (...values: unknown[]) => callee.call(name, run as Callable, values)]] : [],
    ),
  );
}
