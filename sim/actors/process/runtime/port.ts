import type { Answer } from '../../../devices/device.ts';
import type { Place } from './bundle.ts';
import type { Loop } from './loop.ts';
import type { Ask, Emitted, Input, Turn } from './turn.ts';

/** Is shown each turn as it ends, and gives the next input, if there is one yet. */
export type Driver = (turn: Turn) => Input | undefined;

const MAX_WAITING = 5000;

const newTurn = (): Turn => ({ asked: [], started: [], cleared: [], emitted: [], readsClock: false });

/** An instance's only way to the world: it collects what the program asks for, and hands it the answers. */
export class Port {
  turn: Turn = newTurn();
  driver: Driver = () => undefined;
  /** What the driver threw during a blocking call, where the program could have caught it. */
  driverFailure: { readonly error: unknown } | undefined;
  /** `process.exitCode`, and where it was set. */
  exit: { readonly code?: unknown; readonly place?: Place } = {};
  #now: number;
  #lastId = 0;
  readonly #loop: Loop;
  readonly #waiting: Map<number, { resume(answer: Answer): void; line: number }> = new Map();

  constructor(loop: Loop, now: number) {
    this.#loop = loop;
    this.#now = now;
  }

  now(): number {
    this.#loop.spend('readings of the clock');
    this.turn.readsClock = true;
    return this.#now;
  }

  ask(ask: Ask, resume: (answer: Answer) => void): void {
    this.turn.asked.push({ id: this.#await(resume), ask, blocking: false, place: this.#loop.place });
  }

  /** A stack cannot be put aside, so if the answer is not known yet, the instance ends here and a later one goes on. */
  askAndBlock(ask: Ask): Answer {
    const loop = this.#loop;
    loop.alive();
    this.turn.asked.push({ id: ++this.#lastId, ask, blocking: true, place: loop.place });
    let input: Input | undefined;
    try {
      input = this.endTurn();
    } catch (error) {
      this.driverFailure = { error };
    }
    loop.refill();
    return input?.answer ?? loop.halt();
  }

  startTimer(delay: number, fire: () => void): number {
    const id = this.#await(fire);
    this.turn.started.push({ id, delay, place: this.#loop.place });
    return id;
  }

  clearTimer(id: number): void {
    if (!this.#waiting.delete(id)) return;
    const index = this.turn.started.findIndex((timer) => timer.id === id);
    if (index >= 0) this.turn.started.splice(index, 1);
    else this.turn.cleared.push(id);
  }

  emit(emitted: Emitted): void {
    this.#loop.spend('messages and signals');
    this.turn.emitted.push(emitted);
  }

  endTurn(): Input | undefined {
    const { turn } = this;
    this.turn = newTurn();
    const input = this.driver(turn);
    this.#now = input?.now ?? this.#now;
    return input;
  }

  deliver({ id, answer = {}, now }: Input): void {
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    this.#now = now;
    if (waiting) this.#loop.turn(() => waiting.resume(answer), waiting.line);
  }

  #await(resume: (answer: Answer) => void): number {
    this.#loop.alive();
    if (this.#waiting.size >= MAX_WAITING)
      this.#loop.refuse(`has over ${MAX_WAITING} calls and timers pending at once`);
    this.#waiting.set(++this.#lastId, { resume, line: this.#loop.line });
    return this.#lastId;
  }
}
