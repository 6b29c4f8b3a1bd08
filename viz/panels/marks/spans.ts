import { type Boundary, type Document, type Mark, ROOT, recordsOf } from '../../../models/marks/document/document.ts';
import { spansOf } from '../../../models/marks/document/read.ts';
import { survivorsOf } from '../../../models/marks/document/survivors.ts';

/** One end of a mark. Ids are those of characters; `ROOT` is beyond the text, on the side that the scan went. */
export interface End {
  readonly edge: 'start' | 'end';
  readonly anchor: Boundary;
  /** Where the author put it, if a cut has moved it since. */
  readonly movedFrom?: number;
  /** Where a read takes it, if its anchor is dead. */
  readonly home?: number;
  readonly hasRecord: boolean;
  /** The newer character up to which the mark has grown beyond this end. */
  readonly grownTo?: number;
}

export interface Extent {
  readonly ends: readonly End[];
  /** The first and last character. */
  readonly covers?: readonly [number, number];
}

/** A mark as the replica resolves it, and as its twin does. */
export interface MarkPair {
  readonly mark: Mark;
  /** Absent if a cut has dropped the mark. */
  readonly own?: Extent;
  readonly twin?: Extent;
}

function extentsIn(document: Document, original: ReadonlyMap<number, Mark>): Map<number, Extent> {
  const survivors = survivorsOf(document);
  const recorded = new Set(recordsOf(document).map(({ id }) => id));
  const endOf = (mark: Mark, edge: End['edge'], last?: number): End => {
    const anchor = mark[edge];
    const authored = original.get(mark.id)?.[edge].id;
    const hasRecord = recorded.has(anchor.id) || authored === ROOT;
    const slides = document.spans !== 'peritext' && recorded.has(anchor.id);
    const index = survivors.home(anchor);
    const home = index === undefined ? ROOT : survivors.live[index].id;
    const grown = index !== undefined && last !== undefined && last > index;
    return {
      edge,
      anchor,
      hasRecord,
      grownTo: grown ? survivors.live[last].id : undefined,
      movedFrom: authored === anchor.id ? undefined : authored,
      home: slides && home !== anchor.id ? home : undefined,
    };
  };
  return new Map(
    spansOf(document, survivors).map(({ mark, first, last }) => [
      mark.id,
      {
        ends: [endOf(mark, 'start'), endOf(mark, 'end', last)],
        covers: first > last ? undefined : [survivors.live[first].id, survivors.live[last].id],
      },
    ]),
  );
}

export function pairMarks(document: Document, twin: Document): MarkPair[] {
  const original = new Map(twin.marks.map((mark) => [mark.id, mark]));
  const [here, there] = [document, twin].map((one) => extentsIn(one, original));
  const marks = new Map([...document.marks.map((mark) => [mark.id, mark] as const), ...original]);
  return [...marks.values()].map((mark) => ({ mark, own: here.get(mark.id), twin: there.get(mark.id) }));
}

export function coversAlike({ own, twin }: MarkPair): boolean {
  return String(own?.covers) === String(twin?.covers);
}

export function anchoredAlike({ own }: MarkPair): boolean {
  return !!own?.ends.every(({ hasRecord, movedFrom }) => hasRecord && movedFrom === undefined);
}

export const markName = ({ action, type }: Mark): string => (action === 'add' ? type : `un-${type}`);
