import { randomInt, randomLcg } from 'd3';
import { type Boundary, type Edit, ROOT } from '../../models/marks/document/document.ts';
import { WeftError } from '../../sim/model/errors.ts';
import { GapBuffer } from './gap-buffer.ts';
import type { EditingTrace, Patch } from './trace.ts';

export interface Marking {
  /** Marks for each thousand characters inserted. */
  readonly density: number;
  /** A mark starts anywhere in the text, or ends at the cursor. */
  readonly placement: 'anywhere' | 'cursor';
  readonly seed: number;
}

const LONGEST_MARK = 40;
const SHARE_OF_ADDS = 0.7;

/** Turns patches, which name positions, into edits, which name ids, and mixes marks in. It never sees a document. */
export class Author {
  readonly #live: GapBuffer;
  readonly #marking: Marking;
  readonly #random: () => number;
  #clock = 0;
  #inserted = 0;
  #marks = 0;

  constructor({ startContent, patches }: EditingTrace, marking: Marking) {
    this.#live = new GapBuffer(patches.reduce((total, [, , text]) => total + text.length, startContent.length));
    this.#marking = marking;
    this.#random = randomLcg(marking.seed);
  }

  *edits([position, deleteCount, text]: Patch): Generator<Edit> {
    const live = this.#live;
    if (position + deleteCount > live.length) {
      throw new WeftError(`A patch deletes ${deleteCount} at ${position}, in a text of ${live.length} characters.`);
    }
    for (let count = 0; count < deleteCount; count++) yield { op: 'delete', target: live.remove(position) };
    let cursor = position;
    for (const char of text) {
      const id = ++this.#clock;
      yield { op: 'insert', id, after: cursor === 0 ? ROOT : live.at(cursor - 1), char };
      live.insert(cursor++, id);
      this.#inserted++;
    }
    while (live.length > 0 && (this.#marks + 1) * 1000 <= this.#inserted * this.#marking.density)
      yield this.#mark(cursor);
  }

  #mark(cursor: number): Edit {
    const random = this.#random;
    const below = (limit: number): number => randomInt.source(random)(limit)();
    const boundary = (position: number): Boundary => ({
      id: this.#live.at(Math.max(0, Math.min(position, this.#live.length - 1))),
      side: random() < 0.5 ? 'before' : 'after',
    });
    const length = 1 + below(LONGEST_MARK);
    const first = this.#marking.placement === 'cursor' ? cursor - length : below(this.#live.length);
    this.#marks++;
    return {
      op: 'mark',
      id: ++this.#clock,
      type: random() < 0.5 ? 'bold' : 'italic',
      action: random() < SHARE_OF_ADDS ? 'add' : 'remove',
      start: boundary(first),
      end: boundary(first + length - 1),
    };
  }
}
