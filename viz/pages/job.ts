import { proxy } from 'comlink';
import type { Progress } from '../../sim/viewer.ts';
import { messageOf } from '../../sim/viewer.ts';
import { refuseMalformed } from '../field.ts';
import type { Inquiry } from '../inquiry.ts';
import type { InquiryResult } from '../worker/answer.ts';
import { Session } from '../worker/session.ts';

const PATIENCE_MILLISECONDS = 5000;

/** One inquiry, put to one version of a model in a worker of its own. */
export class Job {
  readonly inquiry: Inquiry;
  readonly session = new Session();
  progress: Progress | undefined;
  answer: InquiryResult | undefined;
  readonly #onChange: () => void;

  constructor(inquiry: Inquiry, onChange: () => void) {
    [this.inquiry, this.#onChange] = [inquiry, onChange];
    this.#run().then(
      (answer) => this.end(answer),
      (error) => this.end({ text: messageOf(error) }),
    );
  }

  cancel(): void {
    this.session.engine.cancel();
    // A job that has not begun, or a model stuck in a loop, never hears of it.
    const giveUp = (): void => this.end({ text: 'Cancelled before there was anything to report.' });
    setTimeout(giveUp, this.progress ? PATIENCE_MILLISECONDS : 0);
  }

  end(answer: InquiryResult): void {
    if (this.answer) return;
    this.answer = answer;
    this.session.end();
    this.#onChange();
  }

  async #run(): Promise<InquiryResult> {
    const { model, params, options } = this.inquiry;
    refuseMalformed(params);
    refuseMalformed(options);
    await this.session.load(model);
    const listener = proxy((progress: Progress) => {
      this.progress = progress;
      this.#onChange();
    });
    return this.session.engine.answer(this.inquiry, listener);
  }
}
