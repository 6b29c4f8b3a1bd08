const STEP_MILLISECONDS = 900;
const MOTION_SHARE = 0.6;
export const SPEEDS = [0.5, 1, 2, 4, 16];

const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

/** Which frame shows, and how the page got there. */
export class Player {
  frame = 0;
  last = 0;
  speed = 1;
  /** Whether all but the frame's causal past is dimmed. */
  selected = false;
  #loop: number | undefined;
  #timer: number | undefined;
  readonly #onChange: (duration: number) => void;

  constructor(onChange: (duration: number) => void) {
    this.#onChange = onChange;
  }

  get playing(): boolean {
    return this.#timer !== undefined;
  }

  load(last: number, loop: number | undefined, frame: number): void {
    [this.last, this.#loop] = [last, loop];
    this.seek(frame);
  }

  seek(frame: number, selected = false): void {
    this.stop();
    this.#move(frame, 0, selected);
  }

  step(by: 1 | -1): void {
    this.stop();
    this.#move(this.frame + by, Math.min(400, this.#motion));
  }

  toggle(): void {
    const restart = !this.playing && this.frame === this.last;
    if (this.playing) this.stop();
    else this.#schedule(restart ? STEP_MILLISECONDS / 2 : 0);
    this.#move(restart ? 0 : this.frame, 0);
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.#onChange(0);
  }

  changeSpeed(by: 1 | -1): void {
    this.setSpeed(SPEEDS[SPEEDS.indexOf(this.speed) + by] ?? this.speed);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  get #motion(): number {
    return reducedMotion.matches ? 0 : (STEP_MILLISECONDS * MOTION_SHARE) / this.speed;
  }

  #schedule(milliseconds: number): void {
    this.#timer = window.setTimeout(() => this.#advance(), milliseconds / this.speed);
  }

  #advance(): void {
    const loop = this.#loop ?? this.last;
    // In a lasso the last state is the loop's first, so the step after the last is the loop's first step.
    const next = this.frame < this.last ? this.frame + 1 : loop + 1;
    if (next < this.last || loop < this.last) this.#schedule(STEP_MILLISECONDS);
    else this.stop();
    this.#move(next, next > this.frame ? this.#motion : 0);
  }

  #move(frame: number, duration: number, selected = false): void {
    const from = this.frame;
    this.frame = Math.max(0, Math.min(this.last, frame));
    this.selected = selected;
    this.#onChange(this.frame === from ? 0 : duration);
  }
}
