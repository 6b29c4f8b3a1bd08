import { systemOf } from '../actors/xstate/assemble.ts';
import { Judge } from '../kernel/judge.ts';
import type { Configuration } from '../model/configure.ts';

const MAX_MEMO_SIZE = 50_000;

/** A system and its judge. Random runs meet new local states without end, so both are replaced once they are large. */
export class Engine {
  readonly configuration: Configuration;
  private current: Judge | undefined;

  constructor(configuration: Configuration) {
    this.configuration = configuration;
  }

  /** Whether the next run gets a new judge. */
  get isFull(): boolean {
    return !this.current || this.current.system.memoSize > MAX_MEMO_SIZE;
  }

  /** Call it between runs only: a state means nothing to another system. */
  forRun(): Judge {
    if (!this.current || this.isFull) {
      this.current = new Judge(systemOf(this.configuration), this.configuration.judged);
    }
    return this.current;
  }
}
