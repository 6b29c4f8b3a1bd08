import { Pace } from '../../../kernel/pace.ts';
import type { Bound, Control } from '../../../model/report.ts';

const MEGABYTE = 2 ** 20;
const SHARE_OF_MACHINE = 0.75;
/** Past this share of its heap limit, V8 spends its time collecting, and then aborts. */
const SHARE_OF_HEAP = 0.8;

/** Once an actor has met a bound of its own, nothing can be proved. The search for a violation goes on for so long. */
const SECONDS_AFTER_TRUNCATION = 5;

export interface Bounds {
  maxStates?: number;
  maxDepth?: number;
  /** For a program: search only the runs that depart from the plain schedule at most so often. */
  maxPreemptions?: number;
  maxSeconds?: number;
  /** Defaults to three quarters of the machine's memory. */
  maxMemoryMB?: number;
}

interface Memory {
  used: number;
  available: number;
  heapFull: boolean;
}

let machineBytes: number | undefined;

/** In Node only. A container's limit counts, where there is one. Asking for it reads files, so it is done once. */
export function machineMB(): number {
  machineBytes ??= Math.min(process.getBuiltinModule('node:os').totalmem(), process.constrainedMemory() || Infinity);
  return Math.floor(machineBytes / MEGABYTE);
}

export const defaultMemoryMB = (): number => Math.floor(machineMB() * SHARE_OF_MACHINE);

function measureMemory(reckoned: () => number): Memory {
  if (typeof process === 'undefined' || !process.getBuiltinModule) {
    return { used: reckoned(), available: Number.POSITIVE_INFINITY, heapFull: false };
  }
  const heap = process.getBuiltinModule('node:v8').getHeapStatistics();
  return {
    used: process.memoryUsage.rss(),
    available: defaultMemoryMB() * MEGABYTE,
    heapFull: heap.used_heap_size > heap.heap_size_limit * SHARE_OF_HEAP,
  };
}

/** Whether the model itself has set the bound, so that more time or memory would not help. */
export const isOwnBound = (bound: Bound | undefined): boolean => bound === 'max-steps' || bound === 'constraint';

/** Thrown to end a search at a bound. */
export class Stopped extends Error {
  readonly bound: Bound;

  constructor(bound: Bound, message: string) {
    super(message);
    this.bound = bound;
  }
}

/** The bound that some work has met, if any. */
export function stopIn(work: () => void): Stopped | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    if (error instanceof Stopped) return error;
    throw error;
  }
}

/** Watches the clock, the memory and the interrupt signal for one check. */
export class Limits {
  readonly options: Bounds & Control;
  readonly pace: Pace = new Pace();
  memoryBytes = 0;
  /** Every run with up to so many preemptions has been searched. */
  preemptions: number | undefined;
  /** Why an actor was followed no further, if one was. */
  whyTruncated: () => string | undefined = () => undefined;
  /** Likewise, in the random probe. */
  truncatedInProbe: string | undefined;
  /** The bytes that the search holds, by its own count. A browser's worker has no way to measure them. */
  reckoned: () => number = () => 0;
  /** Checks what the search assumes, and throws if it has to start again. */
  review: ((isComplete: boolean) => void) | undefined;
  private truncatedAt: number | undefined;
  private ticks = 0;
  private enforcedAt = 0;
  private readonly startedAt: number;

  constructor(options: Bounds & Control, startedAt = performance.now()) {
    this.options = options;
    this.startedAt = startedAt;
  }

  /** The same limits, for work beside the search that is not to show as its progress. */
  quietly(): Limits {
    return new Limits({ ...this.options, onProgress: undefined }, this.startedAt);
  }

  get seconds(): number {
    return (performance.now() - this.startedAt) / 1000;
  }

  /** `comingBytes` are about to be allocated. */
  enforce(comingBytes = 0): void {
    const { signal, maxSeconds, maxMemoryMB } = this.options;
    this.enforcedAt = performance.now();
    if (signal?.aborted) throw new Stopped('interrupt', 'The search was interrupted.');
    if (maxSeconds !== undefined && this.seconds >= maxSeconds) {
      throw new Stopped('max-time', `The search reached its limit of ${maxSeconds} s (max-time).`);
    }
    if (this.truncatedInProbe ?? this.whyTruncated()) this.truncatedAt ??= this.seconds;
    if (this.truncatedAt !== undefined && this.seconds - this.truncatedAt > SECONDS_AFTER_TRUNCATION)
      this.refuseIfTruncated();
    const { used, available, heapFull } = measureMemory(this.reckoned);
    this.memoryBytes = used;
    const budget = maxMemoryMB === undefined ? available : maxMemoryMB * MEGABYTE;
    if (used + comingBytes > budget) {
      throw new Stopped(
        'max-memory',
        `The search reached its limit of ${Math.round(budget / MEGABYTE)} MB (max-memory).`,
      );
    }
    if (heapFull) {
      throw new Stopped('max-memory', "The search filled Node's heap (max-memory). --max-old-space-size raises it.");
    }
  }

  refuseIfTruncated(): void {
    const reason = this.truncatedInProbe ?? this.whyTruncated();
    if (reason) throw new Stopped('max-steps', reason);
  }

  /** For a loop that cannot rest. Its clock is read only now and then. */
  tick(): void {
    if (++this.ticks % 64 === 0 && performance.now() - this.enforcedAt > 50) this.checkIn();
  }

  async rest(comingBytes = 0): Promise<void> {
    await this.pace.rest();
    this.checkIn(comingBytes);
  }

  /** Only the search itself can start again. So `enforce`, which a timer also calls while it rests, makes no review. */
  private checkIn(comingBytes = 0): void {
    this.enforce(comingBytes);
    this.review?.(false);
  }
}
