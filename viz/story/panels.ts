import { messageOf } from '../../sim/viewer.ts';
import type { Drawing, PanelView } from '../panel.ts';
import type { StorySlot } from '../worker/api.ts';
import { latestOnly, type Session } from '../worker/session.ts';
import type { PanelData } from '../worker/story.ts';

const views = Object.values(import.meta.glob<PanelView>('../panels/**/*.view.ts', { eager: true, import: 'default' }));

/** What a tab holds. `draw` settles once the frame, or a later request, is on the page. */
export interface TabContent {
  readonly element: HTMLElement;
  draw(frame: number, duration: number): Promise<void>;
  dispose(): void;
}

function mount(parent: HTMLElement, id: string): (result: PanelData, drawing: Drawing) => void {
  const root = Object.assign(document.createElement('section'), { className: 'panel' });
  const problem = Object.assign(document.createElement('p'), { className: 'problem', hidden: true });
  root.dataset.panel = id;
  parent.append(problem, root);
  let draw: ReturnType<PanelView['mount']> | undefined;
  return (result, drawing) => {
    try {
      if ('problem' in result) throw new Error(result.problem);
      [problem.hidden, root.hidden] = [true, false];
      draw ??= views.find((view) => view.id === id)?.mount(root);
      draw?.(result.data, drawing);
    } catch (error) {
      [problem.hidden, root.hidden] = [false, true];
      problem.textContent = `This panel cannot show step ${drawing.frame}: ${messageOf(error)}`;
    }
  };
}

/** Panels one above another, fed by the worker a frame at a time. */
export class PanelStack implements TabContent {
  readonly element = Object.assign(document.createElement('div'), { className: 'panels' });
  readonly #request: (request: { frame: number; duration: number }) => Promise<void>;
  readonly #resizes: ResizeObserver;
  #frame: number | undefined;
  #disposed = false;

  constructor(session: Session, slot: StorySlot, ids: readonly string[]) {
    const draws = ids.map((id) => mount(this.element, id));
    let drawn: { frame?: number; width?: number } = {};
    this.#request = latestOnly(async ({ frame, duration }) => {
      const width = this.element.clientWidth;
      if (width === 0 || (frame === drawn.frame && width === drawn.width)) return;
      const results = await session.api.panels(slot, ids, frame);
      if (this.#disposed) return;
      const adjacent = Math.abs(frame - (drawn.frame ?? Number.NaN)) === 1;
      const hadFocus = this.element.contains(document.activeElement);
      for (const [index, draw] of draws.entries())
        draw(results[index], { frame, width, duration: adjacent ? duration : 0 });
      // What had the focus may have been drawn anew.
      if (hadFocus && !this.element.contains(document.activeElement))
        this.element.closest<HTMLElement>('[role=tabpanel]')?.focus({ preventScroll: true });
      drawn = { frame, width };
      this.element.dataset.frame = String(frame);
    });
    this.#resizes = new ResizeObserver(() => this.#frame !== undefined && this.draw(this.#frame, 0));
    this.#resizes.observe(this.element);
  }

  draw(frame: number, duration: number): Promise<void> {
    this.#frame = frame;
    return this.#request({ frame, duration });
  }

  dispose(): void {
    this.#disposed = true;
    this.#resizes.disconnect();
  }
}
