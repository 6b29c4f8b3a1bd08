import { Judge } from '../kernel/judge.ts';
import { System } from '../kernel/system.ts';
import type { Configuration } from '../model/configure.ts';
import { noDeadlock } from '../model/properties.ts';

const MAX_MEMO_SIZE = 50_000;

export interface Judged {
  readonly system: System;
  /** All properties but `no-deadlock`. */
  readonly judge: Judge;
  /** Apart, as it tries steps out, which is wasted on a state that the run is about to leave. */
  readonly deadlock: Judge;
}

/** A system and its judges. Random runs meet new local states without end, so they are replaced once they are large. */
export class Engine {
  readonly configuration: Configuration;
  private current: Judged | undefined;

  constructor(configuration: Configuration) {
    this.configuration = configuration;
  }

  /** Call it between runs only: a state means nothing to another system. */
  forRun(): Judged {
    if (!this.current || this.current.system.memoSize > MAX_MEMO_SIZE) {
      const system = new System(this.configuration);
      const judgeOf = (deadlock: boolean): Judge =>
        new Judge(
          system,
          this.configuration.judged.filter((property) => (property === noDeadlock) === deadlock),
        );
      this.current = { system, judge: judgeOf(false), deadlock: judgeOf(true) };
    }
    return this.current;
  }
}
