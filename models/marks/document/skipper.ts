/** Walks over indices in one direction, passing those that were struck out in near-constant time. */
export class Skipper {
  private readonly jumps: (number | undefined)[];
  private readonly direction: 1 | -1;

  constructor(length: number, direction: 1 | -1) {
    this.jumps = new Array(length);
    this.direction = direction;
  }

  strike(index: number): void {
    this.jumps[index] = index + this.direction;
  }

  /** The first index from this one on that is not struck out. It may be -1, or the length. */
  from(index: number): number {
    const { jumps } = this;
    let found = index;
    while (found >= 0 && jumps[found] !== undefined) found = jumps[found] as number;
    for (let at = index; at !== found; ) {
      const next = jumps[at] as number;
      jumps[at] = found;
      at = next;
    }
    return found;
  }
}
