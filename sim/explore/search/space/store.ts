import { inboxOf } from '../../../kernel/slots.ts';
import { ABSENT, Ints } from '../../../kernel/tables.ts';
import { Layout } from './layout.ts';
import { hashOf, Recent } from './recent.ts';

const CHUNK_BITS = 15;
const CHUNK_MASK = (1 << CHUNK_BITS) - 1;
const BATCH = 512;
const PARENT_EVERY = 64;
const MAX_LOAD = 0.75;
/** Below this, memory matters less than the time that it takes to rebuild the table. */
const SMALL_TABLE = 1 << 24;
const MAX_TABLE_BITS = 30;

/**
 * The exact set of visited states, in order of discovery, which makes it the search's queue too.
 * Offered states wait in a batch, so that their cache misses overlap instead of following one another.
 */
export class Store {
  size = 0;
  offered = 0;
  /** New states beyond this many are refused. */
  limit: number = Number.POSITIVE_INFINITY;
  refused = false;
  private layout: Layout;
  private readonly greatest: () => Int32Array;
  /** The state being expanded: its index and its words. */
  private parent = 0;
  private parentWords: Int32Array;
  private chunks: Int32Array[] = [];
  /** A state's index + 1 in the low bits, as many as index the table, and the rest of its hash above. */
  private table: Int32Array = new Int32Array(BATCH * 8);
  /** Parents only rise in breadth-first order, so one in 64 brackets the others. */
  private readonly parentMarks: Ints = new Ints();
  private batch: Int32Array;
  private readonly fresh: Int32Array = new Int32Array(BATCH);
  private readonly hashes: Int32Array = new Int32Array(BATCH);
  /** No state in the batch has an earlier parent. */
  private batchParent = 0;
  private readonly probes: Int32Array = new Int32Array(BATCH);
  private batched = 0;
  private recent: Recent;
  /** If given, it gets the number of every state that is offered, in order. */
  private readonly targets: Ints | undefined;

  /** `greatest` gives, for each slot, a bound on the values so far. */
  constructor(greatest: () => Int32Array, targets?: Ints) {
    this.targets = targets;
    this.greatest = greatest;
    this.layout = new Layout(greatest());
    this.batch = new Int32Array(BATCH * this.layout.words);
    this.parentWords = new Int32Array(this.layout.words);
    this.recent = new Recent(this.layout.words);
  }

  get bytes(): number {
    return this.table.byteLength + this.chunks.length * (this.chunks[0]?.byteLength ?? 0);
  }

  /** What the next growth of the table will take, once it is near. */
  get imminentBytes(): number {
    return this.size > this.table.length * MAX_LOAD * 0.9 ? this.nextTableLength * Int32Array.BYTES_PER_ELEMENT : 0;
  }

  private get nextTableLength(): number {
    return this.table.length * (this.table.length < SMALL_TABLE ? 4 : 2);
  }

  read(index: number, state: Int32Array): void {
    this.layout.unpack(this.chunks[index >>> CHUNK_BITS], (index & CHUNK_MASK) * this.layout.words, state);
  }

  /** Reads a state, and makes it the parent of those offered next. */
  open(index: number, state: Int32Array): void {
    this.parent = index;
    this.copyParent();
    this.layout.unpack(this.parentWords, 0, state);
  }

  /** As `open`, where `state` still holds the last state opened. Neighbours in the queue differ in few slots. */
  openAfter(index: number, state: Int32Array): void {
    this.parent = index;
    const { layout } = this;
    layout.unpackChanges(
      this.chunks[index >>> CHUNK_BITS],
      (index & CHUNK_MASK) * layout.words,
      this.parentWords,
      state,
    );
  }

  offer(state: Int32Array): void {
    if (!this.fits(state)) this.widen();
    this.layout.pack(state, this.batch, this.batched * this.layout.words);
    this.enqueue();
  }

  /** As `offer`, for a state that differs from its parent in no more than the first `count` of `slots`. */
  offerChanges(state: Int32Array, slots: readonly number[], count: number): void {
    const at = this.beginAsParent();
    let fits = true;
    for (let index = 0; index < count && fits; index++) fits = this.put(at, slots[index], state[slots[index]]);
    if (fits) this.enqueue();
    else this.offer(state);
  }

  /** Offers the parent with bits flipped in an actor's slot and its inbox's. */
  offerFlipped(slot: number, flips: number, inboxFlips: number): void {
    this.beginFlipped(slot, flips, inboxFlips);
    this.enqueue();
  }

  /** Likewise, and in a third slot. */
  offerFlippedWith(slot: number, flips: number, inboxFlips: number, third: number, thirdFlips: number): void {
    if (thirdFlips > this.layout.mask[third]) this.widen();
    const at = this.beginFlipped(slot, flips, inboxFlips);
    this.batch[at + this.layout.word[third]] ^= thirdFlips << this.layout.shift[third];
    this.enqueue();
  }

  flush(): void {
    const { batch, fresh, hashes, probes } = this;
    const count = this.recent.sift(batch, this.batched, fresh, hashes, this.targets !== undefined);
    if (this.size + count > this.table.length * MAX_LOAD) this.rebuild(this.nextTableLength);
    const { table } = this;
    const mask = table.length - 1;
    // Only to pull the table's lines into the cache, all at once.
    for (let index = 0; index < count; index++) probes[index] = table[hashes[index] & mask];
    for (let index = 0; index < count; index++) {
      const place = this.locate(batch, fresh[index], hashes[index]);
      this.targets?.push(table[place] === 0 ? this.size : (table[place] & mask) - 1);
      if (table[place] !== 0) continue;
      if (this.size >= this.limit) {
        this.refused = true;
        continue;
      }
      this.append(batch, fresh[index]);
      table[place] = (hashes[index] & ~mask) | this.size;
    }
    this.batched = 0;
    this.batchParent = this.parent;
  }

  /** The batch must be empty. */
  indexOf(state: Int32Array): number {
    if (!this.fits(state)) return ABSENT;
    const { layout, batch, table } = this;
    layout.pack(state, batch, 0);
    return (table[this.locate(batch, 0, hashOf(batch, 0, layout.words))] & (table.length - 1)) - 1;
  }

  /** The state that first led to state `index` is this one, or one soon after it. */
  earliestParent(index: number): number {
    return this.parentMarks.get(Math.floor(index / PARENT_EVERY));
  }

  private fits(state: Int32Array): boolean {
    const { mask } = this.layout;
    for (let slot = 0; slot < state.length; slot++) if (state[slot] > mask[slot]) return false;
    return true;
  }

  private copyParent(): void {
    const { parentWords, parent } = this;
    const chunk = this.chunks[parent >>> CHUNK_BITS];
    const from = (parent & CHUNK_MASK) * parentWords.length;
    for (let index = 0; index < parentWords.length; index++) parentWords[index] = chunk[from + index];
  }

  private beginAsParent(): number {
    const { batch, parentWords } = this;
    const at = this.batched * parentWords.length;
    for (let index = 0; index < parentWords.length; index++) batch[at + index] = parentWords[index];
    return at;
  }

  private beginFlipped(slot: number, flips: number, inboxFlips: number): number {
    if (flips > this.layout.mask[slot] || inboxFlips > this.layout.mask[inboxOf(slot)]) this.widen();
    const at = this.beginAsParent();
    const { batch } = this;
    const { word, shift } = this.layout;
    batch[at + word[slot]] ^= flips << shift[slot];
    batch[at + word[inboxOf(slot)]] ^= inboxFlips << shift[inboxOf(slot)];
    return at;
  }

  /** False if the value has outgrown its field. */
  private put(at: number, slot: number, value: number): boolean {
    const { layout, batch } = this;
    const mask = layout.mask[slot];
    const shift = layout.shift[slot];
    const place = at + layout.word[slot];
    batch[place] = (batch[place] & ~(mask << shift)) | (value << shift);
    return value <= mask;
  }

  private enqueue(): void {
    this.offered++;
    if (++this.batched === BATCH) this.flush();
  }

  /** The place in the table that holds these words, or the empty one where they belong. */
  private locate(source: Int32Array, at: number, hash: number): number {
    const { table, chunks } = this;
    const { words } = this.layout;
    const mask = table.length - 1;
    for (let place = hash & mask; ; place = (place + 1) & mask) {
      const entry = table[place];
      if (entry === 0) return place;
      if (((entry ^ hash) & ~mask) !== 0) continue;
      const index = (entry & mask) - 1;
      const chunk = chunks[index >>> CHUNK_BITS];
      const from = (index & CHUNK_MASK) * words;
      let equal = 0;
      while (equal < words && chunk[from + equal] === source[at + equal]) equal++;
      if (equal === words) return place;
    }
  }

  private append(source: Int32Array, at: number): void {
    const { words } = this.layout;
    const { size } = this;
    if ((size & CHUNK_MASK) === 0) this.chunks.push(new Int32Array(words << CHUNK_BITS));
    if (size % PARENT_EVERY === 0) this.parentMarks.push(this.batchParent);
    const chunk = this.chunks[size >>> CHUNK_BITS];
    const to = (size & CHUNK_MASK) * words;
    for (let index = 0; index < words; index++) chunk[to + index] = source[at + index];
    this.size++;
  }

  private widen(): void {
    this.flush();
    const [old, wider] = [this.layout, new Layout(this.greatest())];
    const state = new Int32Array(old.mask.length);
    this.chunks.forEach((chunk, number) => {
      const repacked = wider.words === old.words ? chunk : new Int32Array(wider.words << CHUNK_BITS);
      const count = Math.min(this.size - (number << CHUNK_BITS), CHUNK_MASK + 1);
      for (let index = 0; index < count; index++) {
        old.unpack(chunk, index * old.words, state);
        wider.pack(state, repacked, index * wider.words);
      }
      this.chunks[number] = repacked;
    });
    this.layout = wider;
    this.batch = new Int32Array(BATCH * wider.words);
    this.parentWords = new Int32Array(wider.words);
    this.recent = new Recent(wider.words);
    if (this.size > 0) this.copyParent();
    this.rebuild(this.table.length);
  }

  private rebuild(length: number): void {
    if (length > 2 ** MAX_TABLE_BITS) throw new RangeError('The table of visited states is full.');
    const table = length === this.table.length ? this.table.fill(0) : new Int32Array(length);
    const { words } = this.layout;
    const mask = length - 1;
    for (let index = 0; index < this.size; index++) {
      const hash = hashOf(this.chunks[index >>> CHUNK_BITS], (index & CHUNK_MASK) * words, words);
      let place = hash & mask;
      while (table[place] !== 0) place = (place + 1) & mask;
      table[place] = (hash & ~mask) | (index + 1);
    }
    this.table = table;
  }
}
