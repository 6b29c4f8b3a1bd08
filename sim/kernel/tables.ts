export const ABSENT = -1;

/** A map from two non-negative integers to two integers, with no allocation on a lookup. */
export class PairTable {
  /** Rows of first key + 1, second key, value, extra. */
  rows: Int32Array = new Int32Array(64);
  size = 0;

  /** The index in `rows` of the value, which the extra follows; or ABSENT. */
  find(first: number, second: number): number {
    const { rows } = this;
    const mask = rows.length - 1;
    for (let at = home(first, second) & mask; rows[at] !== 0; at = (at + 4) & mask) {
      if (rows[at] === first + 1 && rows[at + 1] === second) return at + 2;
    }
    return ABSENT;
  }

  get(first: number, second: number): number {
    const at = this.find(first, second);
    return at === ABSENT ? ABSENT : this.rows[at];
  }

  /** The key must be new. Returns what `find` now would. */
  add(first: number, second: number, value: number, extra = 0): number {
    if (++this.size * 6 > this.rows.length) this.grow();
    return this.place(first, second, value, extra);
  }

  *keys(): Generator<[number, number]> {
    const { rows } = this;
    for (let at = 0; at < rows.length; at += 4) if (rows[at] !== 0) yield [rows[at] - 1, rows[at + 1]];
  }

  clear(): void {
    this.rows.fill(0);
    this.size = 0;
  }

  private place(first: number, second: number, value: number, extra: number): number {
    const { rows } = this;
    const mask = rows.length - 1;
    let at = home(first, second) & mask;
    while (rows[at] !== 0) at = (at + 4) & mask;
    rows[at] = first + 1;
    rows[at + 1] = second;
    rows[at + 2] = value;
    rows[at + 3] = extra;
    return at + 2;
  }

  private grow(): void {
    const old = this.rows;
    this.rows = new Int32Array(old.length * 2);
    for (let at = 0; at < old.length; at += 4) {
      if (old[at] !== 0) this.place(old[at] - 1, old[at + 1], old[at + 2], old[at + 3]);
    }
  }
}

function home(first: number, second: number): number {
  const hash = Math.imul(Math.imul(first, 0x9e3779b1) ^ second, 0x85ebca6b);
  return (hash ^ (hash >>> 15)) << 2;
}

/** A growing array of integers, zero where unset. */
export class Ints {
  items: Int32Array = new Int32Array(16);
  length = 0;

  get(index: number): number {
    return index < this.length ? this.items[index] : 0;
  }

  set(index: number, value: number): void {
    if (index >= this.items.length) {
      const wider = new Int32Array(Math.max(index + 1, this.items.length * 2));
      wider.set(this.items);
      this.items = wider;
    }
    this.items[index] = value;
    if (index >= this.length) this.length = index + 1;
  }

  push(value: number): void {
    this.set(this.length, value);
  }
}
