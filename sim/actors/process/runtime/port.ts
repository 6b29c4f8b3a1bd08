import type { Answer } from '../../../devices/device.ts';
import type { Request } from '../../../devices/registry.ts';
import { chainOf, type Lineage } from './lineage.ts';
import type { Loop } from './loop.ts';
import { beginWatch, watch } from './quiet.ts';
import { type Ask, type Emitted, type Input, isWait, type Launch, type LoopPhase, type Turn } from './turn.ts';

/** Is shown each turn as it ends, and gives the next input, if there is one yet. */
export type Driver = (turn: Turn) => Input | undefined;

const MAX_WAITING = 5000;
const MAX_LOG_LINES = 50;
const MAX_LOG_LINE = 500;

/** A call, a handle or a timer, which the program waits for. */
export interface Waiting {
  readonly id: number;
  readonly kind: Ask['call'] | 'timer' | 'immediate';
  /** Whether it keeps the process alive. */
  referenced: boolean;
  /** Set it if all that its answer does is to settle a promise that nothing else can settle (quiet.ts). */
  isQuiet?: boolean;
}

interface Entry extends Waiting {
  resume(answer: Answer): void;
  readonly line: number;
  lineage: Lineage | undefined;
}

/** An instance's only way to the world: it collects what the program asks for, and hands it the answers. */
export class Port {
  turn: Turn;
  driver: Driver = () => undefined;
  /** What the driver threw during a blocking call, where the program could have caught it. */
  driverFailure: { readonly error: unknown } | undefined;
  /** Goes up wherever any time may pass: between two callbacks of the loop, and in a `Sync` call. */
  moment = 0;
  /** The id of the call or timer whose turn it is. */
  cause = 0;
  #now: number;
  #lastId = 0;
  /** The step that runs the code is this process's own, and it has made no `tellInOrder` in it. */
  #hasStepToSpare = false;
  #task: Turn['task'] = { phase: 'start', afterId: 0 };
  #lineage: Lineage | undefined;
  /** The moment of the last reading of the clock or of a file's times. */
  #readAt = -1;
  readonly #linesPausedAt: Set<number> = new Set();
  readonly #loop: Loop;
  readonly #launch: Launch;
  readonly #waiting: Map<number, Entry> = new Map();

  constructor(loop: Loop, launch: Launch) {
    this.#loop = loop;
    this.#launch = launch;
    this.#now = launch.now;
    beginWatch();
    this.turn = this.#newTurn();
  }

  get waiting(): Waiting[] {
    return [...this.#waiting.values()];
  }

  get phase(): LoopPhase {
    return this.#task.phase;
  }

  /** Between two readings in one moment the process pauses, so that time can pass. Once for each line is enough. */
  now(): number {
    const line = this.#loop.ownLine;
    this.#loop.spend('readings of the clock');
    if (this.#launch.pauses && this.#readAt === this.moment && !this.#linesPausedAt.has(line)) {
      this.#linesPausedAt.add(line);
      this.turn.readsClock = true;
      this.pause({ call: 'readClock' });
    }
    this.#readAt = this.moment;
    this.turn.readsClock = true;
    return this.#now;
  }

  /** The program has been handed a file's times, which it may compare with the clock. */
  noteFileTimes(): void {
    this.#readAt = this.moment;
  }

  /** The program reads one of a file's times. */
  readFileTime(): void {
    this.turn.readsFileTime = true;
  }

  /** All that the program asks for from now on has waited for these inputs. */
  noteGathered(causes: readonly number[]): void {
    const { turn } = this;
    if (turn.asked.length + turn.started.length === 0) turn.gathered = [...(turn.gathered ?? []), ...causes];
  }

  ask(ask: Ask, resume: (answer: Answer) => void): Waiting {
    const waiting = this.#await(ask.call, resume, this.#lineage);
    this.turn.asked.push({ id: waiting.id, ask, blocking: false, place: this.#loop.place });
    return waiting;
  }

  /** Hears what devices post on a channel, until it is cancelled. */
  listen<TValue>(channel: string, hear: (value: TValue) => void): Waiting {
    return this.ask({ call: 'events', channel }, ({ value }) => {
      for (const one of value as TValue[]) hear(one);
    });
  }

  /** Makes a call within this step. What comes on `replies` from then on counts as following from the code that runs. */
  tell(told: Request, replies?: Waiting): void {
    this.emit({ told });
    if (replies && this.#lineage) (replies as Entry).lineage = this.#lineage;
  }

  /**
   * As `tell`, for a call whose order among those of other processes can be seen. Such a call needs a step to itself, so
   * the process pauses for one if it has done something else in this step, or shares it with others, as at its launch.
   */
  tellInOrder(told: Request, replies?: Waiting): void {
    const mayTell = !this.#launch.pauses || (this.#hasStepToSpare && this.turn.emitted.length === 0);
    this.#hasStepToSpare = false;
    if (replies && this.#lineage) (replies as Entry).lineage = this.#lineage;
    if (mayTell) this.emit({ told });
    else this.pause(told);
  }

  askAndBlock(ask: Ask): Answer {
    const answer = this.pause(ask);
    this.#loop.refill();
    this.moment++;
    return answer;
  }

  /**
   * Blocks for something that takes no time to speak of. A stack cannot be put aside, so if the answer is not known
   * yet, the instance ends here and a later one goes on.
   */
  pause(ask: Ask): Answer {
    const loop = this.#loop;
    loop.alive();
    this.#hasStepToSpare = false;
    this.turn.asked.push({ id: ++this.#lastId, ask, blocking: true, place: loop.place });
    return this.#endTurnWithinCode()?.answer ?? loop.halt();
  }

  /** `callback` is the program's own function, by which a timer that is set again is recognised. */
  startTimer(delay: number, fire: () => void, callback: unknown, isInterval: boolean): Waiting {
    const { ownLine: line, place } = this.#loop;
    const setting = { callback, delay, line };
    const repeated = chainOf(setting, this.#lineage);
    const lineage = repeated ? this.#lineage : { ...setting, chain: this.#lastId + 1, earlier: this.#lineage };
    const waiting = this.#await('timer', fire, lineage);
    const chain = this.#launch.isFormat1 ? undefined : (repeated ?? (isInterval ? waiting.id : undefined));
    this.turn.started.push({ id: waiting.id, delay, setAt: this.moment, place, ...(chain && { chain }) });
    return waiting;
  }

  /** Asks for the loop's check phase, in which immediates run. */
  startImmediates(run: () => void): Waiting {
    const waiting = this.#await('immediate', run, this.#lineage);
    this.turn.started.push({ id: waiting.id, delay: 0, setAt: this.moment, place: this.#loop.place });
    return waiting;
  }

  /** Stops waiting for a timer or a handle. */
  cancel(waiting: Waiting | undefined): void {
    if (!waiting || !this.#waiting.delete(waiting.id)) return;
    const list: { id: number }[] = ['timer', 'immediate'].includes(waiting.kind) ? this.turn.started : this.turn.asked;
    const index = list.findIndex(({ id }) => id === waiting.id);
    if (index >= 0) list.splice(index, 1);
    else this.turn.cleared.push(waiting.id);
  }

  emit(emitted: Emitted): void {
    this.#loop.spend('messages and signals');
    this.turn.emitted.push(emitted);
  }

  /** Keeps what the program writes to its standard output or error, to show with the step. */
  log(text: string): void {
    const { logged } = this.turn;
    for (const line of text.replace(/\n$/, '').split('\n', MAX_LOG_LINES + 1)) {
      if (logged.length === MAX_LOG_LINES) logged.push('…');
      if (logged.length > MAX_LOG_LINES) return;
      logged.push(line.length > MAX_LOG_LINE ? `${line.slice(0, MAX_LOG_LINE)}…` : line);
    }
  }

  endTurn(): Input | undefined {
    const { turn } = this;
    turn.ran = this.#loop.takeRan();
    if (this.#isIdle()) turn.awaiting = this.#loop.awaiting;
    turn.isQuiet = !watch.acts;
    turn.joins = watch.joins;
    beginWatch();
    this.turn = this.#newTurn();
    const input = this.driver(turn);
    this.#now = input?.now ?? this.#now;
    return input;
  }

  endForGood(): never {
    this.#endTurnWithinCode();
    return this.#loop.halt();
  }

  enter(phase: LoopPhase): void {
    this.#task = { phase, afterId: this.#lastId };
    this.turn.task = this.#task;
  }

  deliver({ id, answer = {}, now }: Input): void {
    const entry = this.#waiting.get(id);
    if (!entry) return;
    if (entry.kind !== 'events') this.#waiting.delete(id);
    this.cause = id;
    this.#now = now;
    this.#lineage = entry.lineage;
    this.#hasStepToSpare = entry.kind !== 'idle';
    this.moment++;
    this.enter(entry.kind === 'timer' ? 'timers' : entry.kind === 'immediate' ? 'check' : 'poll');
    beginWatch(entry.isQuiet ? { ids: [id], lineage: entry.lineage } : undefined);
    this.#loop.turn(() => entry.resume(answer), entry.line);
  }

  /** Whether nothing is under way that would keep the process going. */
  #isIdle(): boolean {
    for (const { kind, referenced } of this.#waiting.values()) if (referenced && !isWait(kind)) return false;
    return true;
  }

  #endTurnWithinCode(): Input | undefined {
    try {
      return this.endTurn();
    } catch (error) {
      this.driverFailure = { error };
      return undefined;
    }
  }

  #newTurn(): Turn {
    return { task: this.#task, asked: [], started: [], cleared: [], emitted: [], logged: [], readsClock: false };
  }

  #await(kind: Waiting['kind'], resume: Entry['resume'], lineage: Lineage | undefined): Waiting {
    this.#loop.alive();
    if (this.#waiting.size >= MAX_WAITING)
      this.#loop.refuse(`has over ${MAX_WAITING} calls and timers pending at once`);
    const entry = { id: ++this.#lastId, kind, referenced: true, resume, line: this.#loop.line, lineage };
    this.#waiting.set(entry.id, entry);
    return entry;
  }
}
