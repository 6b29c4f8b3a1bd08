import type { Configuration } from '../model/configure.ts';
import { Judge } from '../system/judge.ts';
import { System } from '../system/system.ts';

const MAX_MEMO_SIZE = 20_000;

/** A system and its judge. Random runs meet new local states without end, so both are replaced once they are large. */
export class Engine {
  readonly configuration: Configuration;
  private current: { system: System; judge: Judge } | undefined;

  constructor(configuration: Configuration) {
    this.configuration = configuration;
  }

  /** Call it between runs only: a state means nothing to another system. */
  forRun(): { system: System; judge: Judge } {
    if (!this.current || this.current.system.memoSize > MAX_MEMO_SIZE) {
      const system = new System(this.configuration);
      this.current = { system, judge: new Judge(system, this.configuration.judged) };
    }
    return this.current;
  }
}
