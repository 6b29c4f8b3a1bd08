import { proxy } from 'comlink';
import type { Progress } from '../../sim/viewer.ts';
import { messageOf } from '../../sim/viewer.ts';
import { type CheckRequest, optionsOf } from '../check-request.ts';
import { refuseMalformed } from '../field.ts';
import type { CheckResponse } from '../worker/answer.ts';
import { Session } from '../worker/session.ts';

const PATIENCE_MILLISECONDS = 5000;

/** One request, put to one version of a model in a worker of its own. */
export class Job {
  readonly request: CheckRequest;
  readonly session = new Session();
  progress: Progress | undefined;
  answer: CheckResponse | undefined;
  readonly #onChange: () => void;

  constructor(request: CheckRequest, onChange: () => void) {
    [this.request, this.#onChange] = [request, onChange];
    this.#run().then(
      (answer) => this.end(answer),
      (error) => this.end({ text: messageOf(error) }),
    );
  }

  cancel(): void {
    this.session.api.cancel();
    // A job that has not begun, or a model stuck in a loop, never hears of it.
    const giveUp = (): void => this.end({ text: 'Cancelled before there was anything to report.' });
    setTimeout(giveUp, this.progress ? PATIENCE_MILLISECONDS : 0);
  }

  end(answer: CheckResponse): void {
    if (this.answer) return;
    this.answer = answer;
    this.session.end();
    this.#onChange();
  }

  async #run(): Promise<CheckResponse> {
    const { model, params } = this.request;
    refuseMalformed(params);
    refuseMalformed(optionsOf(this.request));
    await this.session.load(model);
    const listener = proxy((progress: Progress) => {
      this.progress = progress;
      this.#onChange();
    });
    return this.session.api.answer(this.request, listener);
  }
}
