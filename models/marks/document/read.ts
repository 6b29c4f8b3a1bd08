import { type Boundary, type Document, liveRecordsOf, type Mark } from './document.ts';
import { Skipper } from './skipper.ts';
import { type Survivors, survivorsOf } from './survivors.ts';

export interface ReadChar {
  readonly id: number;
  readonly char: string;
  /** Sorted types. */
  readonly marks: readonly string[];
}

export type Read = readonly ReadChar[];

/** The live indices that a mark covers, both included. It covers nothing if `first > last`. */
export interface Span {
  readonly mark: Mark;
  readonly first: number;
  readonly last: number;
}

/** An anchor is a fixed position beside its character, dead or alive, and a mark covers what stands between its two. */
function fixedSpans(marks: readonly Mark[], { live, home }: Survivors): Span[] {
  const liveBefore = (boundary: Boundary): number =>
    boundary.side === 'before' ? (home(boundary) ?? live.length) : (home(boundary) ?? -1) + 1;
  return marks.toReversed().map((mark) => ({ mark, first: liveBefore(mark.start), last: liveBefore(mark.end) - 1 }));
}

/** Taking the newest mark first, the characters newer than the mark at hand only grow in number. */
function growingSpans(marks: readonly Mark[], { live, home }: Survivors): Span[] {
  const olderRightwards = new Skipper(live.length, 1);
  const olderLeftwards = new Skipper(live.length, -1);
  const byAge = live.map((_, index) => index).sort((first, second) => live[first].id - live[second].id);

  const firstOf = ({ start }: Mark): number => {
    const index = home(start);
    if (start.side === 'before') return index ?? live.length;
    return index === undefined ? 0 : olderRightwards.from(index + 1);
  };
  const lastOf = ({ end }: Mark): number => {
    const index = home(end);
    if (end.side === 'after') return index === undefined ? -1 : olderRightwards.from(index + 1) - 1;
    return index === undefined ? live.length - 1 : olderLeftwards.from(index - 1);
  };

  let newest = byAge.length - 1;
  return marks.toReversed().map((mark) => {
    for (; newest >= 0 && live[byAge[newest]].id > mark.id; newest--) {
      olderRightwards.strike(byAge[newest]);
      olderLeftwards.strike(byAge[newest]);
    }
    return { mark, first: firstOf(mark), last: lastOf(mark) };
  });
}

/** Newest mark first. */
export function spansOf(document: Document, survivors: Survivors = survivorsOf(document)): Span[] {
  return (document.spans === 'peritext' ? fixedSpans : growingSpans)(document.marks, survivors);
}

const PLAIN: readonly string[] = [];

/** The live text with its formatting. For each character and type, the newest covering mark wins. */
export function read(document: Document): Read {
  if (document.marks.length === 0) return liveRecordsOf(document).map(({ id, char }) => ({ id, char, marks: PLAIN }));
  const survivors = survivorsOf(document);
  const chars = survivors.live.map(({ id, char }) => ({ id, char, marks: PLAIN }));
  const undecidedByType = new Map<string, Skipper>();
  for (const { mark, first, last } of spansOf(document, survivors)) {
    const undecided = undecidedByType.get(mark.type) ?? new Skipper(chars.length, 1);
    undecidedByType.set(mark.type, undecided);
    for (let index = undecided.from(first); index <= last; index = undecided.from(index)) {
      undecided.strike(index);
      if (mark.action === 'add') chars[index].marks = [...chars[index].marks, mark.type].sort();
    }
  }
  return chars;
}

export function sameChar(first: ReadChar | undefined, second: ReadChar | undefined): boolean {
  if (!first || !second || first.id !== second.id || first.marks.length !== second.marks.length) return false;
  return first.marks.every((type, index) => type === second.marks[index]);
}

export function sameRead(first: Read, second: Read): boolean {
  return first.length === second.length && first.every((char, index) => sameChar(char, second[index]));
}
