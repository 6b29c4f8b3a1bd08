import type { Trace, Violation } from '../sim/viewer.ts';

/**
 * The half of a panel that runs in the worker: the default export of `viz/panels/**\/NAME.source.ts`.
 * It may import models, but neither d3 nor a CRDT library.
 */
export interface PanelSource<TData = unknown> {
  /** Pairs it with its view. */
  readonly id: string;
  appliesTo(trace: Trace): boolean;
  /** Its tab's label. Panels that name the same tab are stacked in it. */
  tab(trace: Trace): string;
  /** Lowest first. The first tab opens by default. */
  readonly order: number;
  /**
   * Plain data for one frame, asked for only while the panel shows. Its cost must not grow with the trace.
   * `lead` is the violation that the run is about.
   */
  compute(trace: Trace, frame: number, lead?: Violation): TData;
}

export interface Drawing {
  readonly frame: number;
  /** Milliseconds for transitions. It is 0 on a jump, while scrubbing, and under reduced motion. */
  readonly duration: number;
  /** The panel's width in pixels: about 900 at 1280x720, where 340 of height are in sight, and 340 on a phone. */
  readonly width: number;
}

/** The half that runs in the page: the default export of `viz/panels/**\/NAME.view.ts`. It imports its own CSS. */
export interface PanelView<TData = unknown> {
  readonly id: string;
  /** Called once a trace, with an empty element. The function returned draws each frame, and again on a resize. */
  mount(root: HTMLElement): (data: TData, drawing: Drawing) => void;
}
