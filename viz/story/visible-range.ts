import { causalPast, type Diagram, idleLanes, narrowed } from '../../sim/viewer.ts';
import type { Story } from '../worker/story.ts';

/** A run of more steps than this is more than anyone reads through. */
export const LONG_RUN = 20;

/** What the reader has chosen to see of one story: which steps are folded, which lanes hidden, which message followed. */
export class VisibleRange {
  /** How many steps had no part in the violation. */
  readonly unrelated: number;
  readonly hiddenLanes: Set<string>;
  /** The frames that are not folded, if any are. */
  kept: Set<number> | undefined;
  followed: number | undefined;
  readonly #whole: Diagram;
  readonly #causes: ReadonlySet<number> | undefined;

  /** `fold` is false for a run that the reader has made, all of whose steps they want to see. */
  constructor({ diagram, grounds }: Story, fold: boolean) {
    this.#whole = diagram;
    this.#causes = grounds && causalPast(diagram, ...grounds);
    this.unrelated = diagram.nodes.length - (this.#causes?.size ?? diagram.nodes.length);
    this.hiddenLanes = new Set(idleLanes(diagram));
    if (fold && this.unrelated > 0 && diagram.nodes.length - 1 > LONG_RUN) this.toggleFolding();
  }

  get diagram(): Diagram {
    return narrowed(this.#whole, this.hiddenLanes, this.kept);
  }

  toggleFolding(): void {
    this.kept = this.kept ? undefined : new Set(this.#causes);
  }

  toggleLane(name: string): void {
    if (!this.hiddenLanes.delete(name)) this.hiddenLanes.add(name);
  }
}
