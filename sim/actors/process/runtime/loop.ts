import { trusted } from '../../../kernel/purity.ts';
import type { Bundle, Place } from './bundle.ts';

const FUEL = 1000;
/** What a process may do between two steps. */
const MAX_ROUNDS = 50_000_000;
const MAX_JOBS = 1_000_000;
const MAX_SECONDS = 10;

/** The kernel refuses an actor that reads the clock, but this reading only ends an endless loop. */
const realNow = (): number => trusted(() => performance.now());
/** On a busy computer, little of the time that passes is this code's doing. A page can only tell the time that passes. */
const workedMs = (): number => trusted(() => (globalThis.process?.cpuUsage?.().user ?? realNow() * 1000) / 1000);
/** A turn is short as a rule, and only after this long is its work timed. */
const UNTIMED_MS = 100;

/** Unwinds the program's stack. Every `catch` in a bundle throws it on. */
const HALT = Symbol('halt');
const NO_ARGUMENTS: readonly never[] = [];

export const NOWHERE = -1;

const MAX_PLACES = 2 ** 24;
const LISTED_PLACES = 3;

const ownIn = (line: number): number => ((line + 1) % MAX_PLACES) - 1;
const packageIn = (line: number): number => Math.floor((line + 1) / MAX_PLACES) - 1;

type Job = readonly [run: () => void, line: number];

/** Who is told of errors that the program's code lets through. */
interface Listeners {
  uncaught(error: unknown): void;
  unhandled(reason: unknown, promise: object): void;
  /** A promise has got a handler after it was reported as unhandled. */
  handledLate(promise: object): void;
}

/** One instance's microtasks and ticks, the line that it is at, and the means to stop it. */
export class Loop {
  /** The last of the user's own lines that ran, or that queued the job that is running: an index into the places. */
  ownLine: number = NOWHERE;
  /** The last line of a package that has run since. */
  packageLine: number = NOWHERE;
  /** The async functions that are suspended, by their promises, each with its `await`. */
  readonly awaits: Map<unknown, { readonly line: number; readonly value: unknown }> = new Map();
  halted = false;
  /** Why the instance was stopped, if it is something that Weft cannot simulate. */
  refusal: string | undefined;
  /** Rejected promises that have no handler yet, with their reasons. */
  readonly unhandled: Map<object, unknown> = new Map();
  listeners: Listeners | undefined;
  readonly #reported: WeakSet<object> = new WeakSet();
  readonly #handledLate: object[] = [];
  readonly #bundle: Bundle;
  readonly #origins: WeakMap<object, number> = new WeakMap();
  readonly #ran: Set<number> = new Set();
  #microtasks: Job[] = [];
  #ticks: Job[] = [];
  #spent: { rounds: number; jobs: number; since: number; workedBefore?: number } = { rounds: 0, jobs: 0, since: 0 };
  readonly #cleanUps: (() => void)[] = [];

  constructor(bundle: Bundle) {
    this.#bundle = bundle;
  }

  /** Both lines as one number, for work that is to go on where it was asked for. */
  get line(): number {
    return this.ownLine + (this.packageLine + 1) * MAX_PLACES;
  }

  set line(line: number) {
    this.ownLine = ownIn(line);
    this.packageLine = packageIn(line);
  }

  get place(): Place | undefined {
    return this.#placeAt(this.line);
  }

  placeOf(error: unknown): Place | undefined {
    return this.#placeAt(this.#origins.get(Object(error)) ?? this.line);
  }

  /** Where the first few of the user's functions have run since the last call. */
  takeRan(): Place[] {
    const ran = this.#firstFew(this.#ran);
    this.#ran.clear();
    return ran;
  }

  get awaiting(): Place[] {
    // One that only waits for another of them is not where the trouble is.
    const isCaller = ({ value }: { value: unknown }): number => Number(this.awaits.has(value));
    const sorted = [...this.awaits.values()].sort((first, second) => isCaller(first) - isCaller(second));
    return this.#firstFew(sorted.map(({ line }) => line));
  }

  microtask(run: () => void, line: number = this.line): void {
    this.#microtasks.push([run, line]);
  }

  nextTick(run: () => void): void {
    this.#ticks.push([run, this.line]);
  }

  /** `cleanUp` runs once this callback's microtasks have. It may run none of the program's code. */
  afterMicrotasks(cleanUp: () => void): void {
    this.#cleanUps.push(cleanUp);
  }

  /** A rejected promise has got a handler. */
  handled(promise: object): void {
    this.unhandled.delete(promise);
    if (this.#reported.delete(promise)) this.#handledLate.push(promise);
  }

  /** What the process does on an input. */
  turn(callback: () => void, line: number): void {
    this.refill();
    this.callback(callback, line);
  }

  /** Runs a callback and all that follows from it, in Node's order: ticks, microtasks, and then rejections. */
  callback(run: () => void, line: number = this.line): void {
    this.#run([run, line]);
    do {
      while (this.#ticks.length + this.#microtasks.length > 0) {
        while (this.#ticks.length > 0) for (const job of this.#ticks.splice(0)) this.#run(job);
        while (this.#microtasks.length > 0) for (const job of this.#microtasks.splice(0)) this.#run(job);
      }
    } while (this.#reportRejections());
    while (this.#cleanUps.length > 0) this.#cleanUps.pop()?.();
  }

  refill(): void {
    this.#spent = { rounds: 0, jobs: 0, since: realNow() };
  }

  /** Counts what costs more than a round of a loop. */
  spend(what: string): void {
    if (++this.#spent.jobs > MAX_JOBS) this.#endless(`${MAX_JOBS} ${what}`);
    if (this.#spent.jobs % FUEL === 0) this.refuel();
  }

  halt(): never {
    this.halted = true;
    throw HALT;
  }

  /** `what` is said of the process: "calls fetch". */
  refuse(what: string): never {
    const { place } = this;
    if (!this.halted) this.refusal = place ? `${what} (${place.file}:${place.line})` : what;
    return this.halt();
  }

  unsupported(name: string): never {
    return this.refuse(`calls ${name}, which Weft does not simulate`);
  }

  // The bundle calls the four below.

  at(line: number): readonly never[] {
    this.ownLine = line;
    this.packageLine = NOWHERE;
    this.#ran.add(line);
    return NO_ARGUMENTS;
  }

  thrown<TError>(error: TError): TError {
    if (Object(error) === error && !this.#origins.has(error as object)) this.#origins.set(error as object, this.line);
    return error;
  }

  alive(): void {
    if (this.halted) throw HALT;
  }

  refuel(): number {
    this.alive();
    this.#spent.rounds += FUEL;
    if (this.#spent.rounds > MAX_ROUNDS) this.#endless(`${MAX_ROUNDS} rounds`);
    if (realNow() - this.#spent.since < UNTIMED_MS) return FUEL;
    this.#spent.workedBefore ??= workedMs();
    // The work of other threads counts as this process's, so the time has to have passed too.
    const taken = Math.min(workedMs() - this.#spent.workedBefore, realNow() - this.#spent.since);
    if (taken > MAX_SECONDS * 1000) this.#endless(`${MAX_SECONDS} s`);
    return FUEL;
  }

  #placeAt(line: number): Place | undefined {
    const { places } = this.#bundle;
    const own = ownIn(line) === NOWHERE ? undefined : places[ownIn(line)];
    return packageIn(line) === NOWHERE ? own : own && { ...own, inside: places[packageIn(line)] };
  }

  /** One place for each function. */
  #firstFew(lines: Iterable<number>): Place[] {
    const found: Place[] = [];
    for (const line of lines) {
      const place = this.#placeAt(line);
      if (place && !found.some(({ file, within }) => file === place.file && within === place.within)) found.push(place);
      if (found.length === LISTED_PLACES) break;
    }
    return found;
  }

  #endless(limit: string): never {
    return this.refuse(`seems to be in an endless loop: it runs past the limit of ${limit} between two steps`);
  }

  /** False if there were none. */
  #reportRejections(): boolean {
    if (this.unhandled.size + this.#handledLate.length === 0) return false;
    const { listeners, line } = this;
    for (const promise of this.#handledLate.splice(0)) this.#run([() => listeners?.handledLate(promise), line]);
    const rejected = [...this.unhandled];
    this.unhandled.clear();
    for (const [promise, reason] of rejected) {
      this.#reported.add(promise);
      this.#run([() => listeners?.unhandled(reason, promise), line]);
    }
    return true;
  }

  #run([run, line]: Job): void {
    this.line = line;
    this.spend('microtasks');
    try {
      run();
    } catch (error) {
      this.alive();
      this.listeners?.uncaught(error);
    }
    this.alive();
  }
}
