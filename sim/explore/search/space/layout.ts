const WORD_BITS = 32;
const MAX_FIELD_BITS = 31;
/** A field that has grown large is expected to grow by a larger factor than one that has stayed small. */
const GROWTH = 1.25;

const bitsFor = (value: number): number => WORD_BITS - Math.clz32(value);

interface Bin {
  readonly slots: number[];
  free: number;
}

/** Widest field first, each into the emptiest word, so that every word keeps a share of the spare bits. */
function binsFor(bits: readonly number[], count: number): Bin[] {
  const bins = Array.from({ length: count }, (): Bin => ({ slots: [], free: WORD_BITS }));
  for (const slot of [...bits.keys()].sort((a, b) => bits[b] - bits[a])) {
    const bin = bins.reduce((emptiest, other) => (other.free > emptiest.free ? other : emptiest));
    if (bin.free < bits[slot]) return binsFor(bits, count + 1);
    bin.slots.push(slot);
    bin.free -= bits[slot];
  }
  return bins;
}

/** Where each slot of a state lies in a few 32-bit words. No field straddles two words. */
export class Layout {
  readonly words: number;
  readonly word: Int32Array;
  readonly shift: Int32Array;
  /** The greatest value that the slot can hold. */
  readonly mask: Int32Array;
  private readonly slotOfBit: Int32Array;

  /** `greatest` is, for each slot, a value that must fit. */
  constructor(greatest: Int32Array) {
    const bits = Array.from(greatest, bitsFor);
    const bins = binsFor(bits, Math.max(1, Math.ceil(bits.reduce((sum, width) => sum + width) / WORD_BITS)));
    this.words = bins.length;
    this.word = new Int32Array(bits.length);
    this.shift = new Int32Array(bits.length);
    this.mask = new Int32Array(bits.length);
    this.slotOfBit = new Int32Array(bins.length * WORD_BITS);
    bins.forEach(({ slots, free }, word) => {
      // Each spare bit goes to the fullest field, so that repacking stays rare.
      const fullness = (slot: number): number => (greatest[slot] + 1) ** GROWTH / 2 ** bits[slot];
      for (let spare = 0; spare < free; spare++) {
        bits[slots.reduce((fullest, slot) => (fullness(slot) > fullness(fullest) ? slot : fullest))]++;
      }
      let shift = 0;
      for (const slot of slots) {
        const width = Math.min(bits[slot], MAX_FIELD_BITS);
        this.word[slot] = word;
        this.shift[slot] = shift % WORD_BITS;
        this.mask[slot] = 2 ** width - 1;
        this.slotOfBit.fill(slot, word * WORD_BITS + shift, word * WORD_BITS + shift + width);
        shift += width;
      }
    });
  }

  pack(state: Int32Array, into: Int32Array, at: number): void {
    const { word, shift } = this;
    for (let index = 0; index < this.words; index++) into[at + index] = 0;
    for (let slot = 0; slot < state.length; slot++) into[at + word[slot]] |= state[slot] << shift[slot];
  }

  unpack(from: Int32Array, at: number, state: Int32Array): void {
    const { word, shift, mask } = this;
    for (let slot = 0; slot < state.length; slot++) state[slot] = (from[at + word[slot]] >>> shift[slot]) & mask[slot];
  }

  /** As `unpack`, into a state that is `before` unpacked. Brings `before` up to date too. */
  unpackChanges(from: Int32Array, at: number, before: Int32Array, state: Int32Array): void {
    const { shift, mask, slotOfBit } = this;
    for (let index = 0; index < before.length; index++) {
      const word = from[at + index];
      for (let changes = word ^ before[index]; changes !== 0; ) {
        // The highest bit that differs names a field that has changed.
        const slot = slotOfBit[(index + 1) * WORD_BITS - 1 - Math.clz32(changes)];
        state[slot] = (word >>> shift[slot]) & mask[slot];
        changes &= ~(mask[slot] << shift[slot]);
      }
      before[index] = word;
    }
  }
}
