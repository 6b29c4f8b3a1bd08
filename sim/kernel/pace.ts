const TURN_MILLISECONDS = 100;

/** Lets a long loop share its thread with progress lines, Ctrl-C and a page's cancel button. */
export class Pace {
  private restedAt: number = performance.now();

  due(): boolean {
    return performance.now() - this.restedAt >= TURN_MILLISECONDS;
  }

  async rest(): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve));
    this.restedAt = performance.now();
  }
}
