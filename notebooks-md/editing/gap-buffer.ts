/** The ids of the live characters, by position. An edit costs as much as the cursor moved, as in an editor. */
export class GapBuffer {
  readonly #ids: Int32Array;
  #gapStart = 0;
  #gapEnd: number;

  constructor(capacity: number) {
    this.#ids = new Int32Array(capacity);
    this.#gapEnd = capacity;
  }

  get length(): number {
    return this.#ids.length - (this.#gapEnd - this.#gapStart);
  }

  at(position: number): number {
    return this.#ids[position < this.#gapStart ? position : position + this.#gapEnd - this.#gapStart];
  }

  insert(position: number, id: number): void {
    this.#moveGap(position);
    this.#ids[this.#gapStart++] = id;
  }

  /** Returns the id removed. */
  remove(position: number): number {
    this.#moveGap(position);
    return this.#ids[this.#gapEnd++];
  }

  #moveGap(position: number): void {
    const distance = position - this.#gapStart;
    if (distance < 0) this.#ids.copyWithin(this.#gapEnd + distance, position, this.#gapStart);
    else this.#ids.copyWithin(this.#gapStart, this.#gapEnd, this.#gapEnd + distance);
    this.#gapStart = position;
    this.#gapEnd += distance;
  }
}
