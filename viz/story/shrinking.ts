import { proxy } from 'comlink';
import type { Progress, Scenario } from '../../sim/viewer.ts';
import { latestOnly, Session } from '../worker/session.ts';

/** Long enough to see each shorter trace. */
const DWELL_MILLISECONDS = 150;

const lengthOf = ({ steps = [] }: Scenario): number => steps.length;

/** Shrinks in a worker of its own, and shows the best scenario so far as it goes. */
export class Shrinking {
  readonly #session = new Session();
  readonly #stopped = new AbortController();

  /** Resolves, once nothing more will be shown, to whether it ran to its end. Only a run of fewer steps is shown. */
  async run(scenario: Scenario, show: (shorter: Scenario) => Promise<void>): Promise<boolean> {
    const { signal } = this.#stopped;
    let [shown, showing] = [scenario, Promise.resolve()];
    const present = latestOnly(async (shorter: Scenario) => {
      if (signal.aborted || shorter === shown || lengthOf(shorter) >= lengthOf(scenario)) return;
      shown = shorter;
      showing = show(shorter);
      await showing;
      await new Promise((done) => setTimeout(done, DWELL_MILLISECONDS));
    });
    const listener = proxy((progress: Progress) => {
      // Progress comes even when nothing has been gained.
      if (progress.phase === 'shrink' && lengthOf(progress.scenario) < lengthOf(shown)) present(progress.scenario);
    });
    const work = async (): Promise<boolean> => {
      await this.#session.load(scenario.model);
      await present(await this.#session.api.shrink(scenario, listener));
      return true;
    };
    const stopped = new Promise<boolean>((done) => signal.addEventListener('abort', () => done(false)));
    try {
      return await Promise.race([work(), stopped]);
    } finally {
      this.stop();
      await showing;
    }
  }

  stop(): void {
    this.#stopped.abort();
    this.#session.end();
  }
}
