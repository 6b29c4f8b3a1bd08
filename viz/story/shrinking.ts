import { proxy } from 'comlink';
import { sameJson } from '../../sim/kernel/json.ts';
import type { Progress } from '../../sim/model/report.ts';
import type { Scenario } from '../../sim/model/scenario.ts';
import { latestOnly, Session } from '../worker/session.ts';

/** Long enough to see each shorter trace. */
const DWELL_MILLISECONDS = 150;

/** Shrinks in a worker of its own, and shows the best scenario so far as it goes. */
export class Shrinking {
  readonly #session = new Session();
  readonly #stopped = new AbortController();

  /** Settles once the shortest scenario found is shown, or once stopped. */
  async run(scenario: Scenario, show: (shorter: Scenario) => Promise<void>): Promise<void> {
    const { signal } = this.#stopped;
    let shown = scenario;
    const present = latestOnly(async (shorter: Scenario) => {
      // Progress comes even when nothing has been gained.
      if (signal.aborted || sameJson([shorter.steps, shorter.params], [shown.steps, shown.params])) return;
      shown = shorter;
      // The description tells of steps that may be gone.
      await show({ ...shorter, model: scenario.model, description: undefined });
      await new Promise((done) => setTimeout(done, DWELL_MILLISECONDS));
    });
    const listener = proxy((progress: Progress) => void (progress.phase === 'shrink' && present(progress.scenario)));
    const work = async (): Promise<void> => {
      await this.#session.load(scenario.model);
      const shortest = await this.#session.engine.shrink(scenario, listener);
      if (!sameJson(shortest.steps, scenario.steps)) await present(shortest);
    };
    try {
      await Promise.race([work(), new Promise((done) => signal.addEventListener('abort', done))]);
    } finally {
      this.stop();
    }
  }

  stop(): void {
    this.#stopped.abort();
    this.#session.end();
  }
}
