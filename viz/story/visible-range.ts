import { causalPast, type Diagram, idleLanes, LONG_RUN, narrowed } from '../../sim/viewer.ts';
import type { Story } from '../worker/story.ts';

/** What the reader has chosen to see of one story: which steps are folded, which lanes hidden, which message followed. */
export class VisibleRange {
  /** How many steps had no part in the violation. */
  readonly unrelated: number;
  /** Those, and the ones that the model calls routine. */
  readonly foldable: number;
  readonly hiddenLanes: Set<string>;
  /** The frames that are not folded, if any are. */
  kept: Set<number> | undefined;
  followed: number | undefined;
  readonly #whole: Diagram;
  readonly #telling: readonly number[];

  /** `fold` is false for a run that the reader has made, all of whose steps they want to see. */
  constructor({ diagram, grounds }: Story, fold: boolean) {
    this.#whole = diagram;
    const causes = [...(grounds ? causalPast(diagram, ...grounds) : diagram.nodes.keys())];
    this.#telling = causes.filter((at) => !diagram.nodes[at].routine);
    this.unrelated = diagram.nodes.length - causes.length;
    this.foldable = diagram.nodes.length - this.#telling.length;
    this.hiddenLanes = new Set(idleLanes(diagram));
    if (fold && this.foldable > 0 && diagram.nodes.length - 1 > LONG_RUN) this.toggleFolding();
  }

  get diagram(): Diagram {
    return narrowed(this.#whole, this.hiddenLanes, this.kept);
  }

  toggleFolding(): void {
    this.kept = this.kept ? undefined : new Set(this.#telling);
  }

  toggleLane(name: string): void {
    if (!this.hiddenLanes.delete(name)) this.hiddenLanes.add(name);
  }
}
