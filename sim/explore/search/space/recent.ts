const BITS = 13;

export function hashOf(words: Int32Array, at: number, count: number): number {
  let hash = 0;
  for (let index = 0; index < count; index++) {
    hash = Math.imul(hash ^ words[at + index], 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  hash = Math.imul(hash, 0x85ebca6b);
  return hash ^ (hash >>> 13);
}

/**
 * The last few thousand packed states, whole. Steps that commute meet again almost at once, so this small table,
 * which stays in the processor's cache, spares the large one most of its lookups.
 */
export class Recent {
  private readonly words: number;
  private readonly states: Int32Array;

  constructor(words: number) {
    this.words = words;
    this.states = new Int32Array(words << BITS);
    // An empty place must match nothing. Zero words hash to place 0, and so match nowhere else.
    const filler = new Int32Array(words);
    while (hashOf(filler, 0, words) >>> (32 - BITS) === 0) filler[0]++;
    this.states.set(filler);
  }

  /**
   * Lists in `fresh` the states of a batch that are not here, or all, and in `hashes` their hashes, and returns how many.
   * Whether a state is here cannot be predicted, so the loop does not branch on it.
   */
  sift(batch: Int32Array, count: number, fresh: Int32Array, hashes: Int32Array, keepsAll = false): number {
    const { words, states } = this;
    const least = Number(keepsAll);
    let kept = 0;
    for (let at = 0, end = count * words; at < end; at += words) {
      const hash = hashOf(batch, at, words);
      const place = (hash >>> (32 - BITS)) * words;
      let difference = least;
      for (let index = 0; index < words; index++) {
        const word = batch[at + index];
        difference |= states[place + index] ^ word;
        states[place + index] = word;
      }
      fresh[kept] = at;
      hashes[kept] = hash;
      // x | -x has its top bit set exactly if x is not zero.
      kept += (difference | (~difference + 1)) >>> 31;
    }
    return kept;
  }
}
