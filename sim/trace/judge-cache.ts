import { systemOf } from '../actors/xstate/assemble.ts';
import { Judge } from '../kernel/judge.ts';
import type { Configuration } from '../model/configure.ts';

const MAX_MEMO_SIZE = 50_000;

/** A new system of the model, with a judge of these properties. */
export const judgeOf = (configuration: Configuration, properties = configuration.judged): Judge =>
  new Judge(systemOf(configuration), properties);

/** A system and its judge. Random runs meet new local states without end, so both are replaced once they are large. */
export class JudgeCache {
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
    if (!this.current || this.isFull) this.current = judgeOf(this.configuration);
    return this.current;
  }
}
