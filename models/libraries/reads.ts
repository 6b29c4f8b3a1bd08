import type { Encoded } from '../kit/objects/codec.ts';
import type { Read } from '../marks/document/read.ts';
import type { Data, Span } from './adapters/adapter.ts';

/** `data` is there only if an edit may touch it. */
export interface LibraryRead {
  readonly text: readonly Span[];
  readonly data?: Data;
}

export const readOf = ({ read }: { readonly read: Encoded }): LibraryRead => JSON.parse(read);

const formatOf = ({ marks }: Span): string => JSON.stringify(marks);

/** The one spelling of a read: marks sorted, no span empty, and no two neighbours with the same marks. */
export function normalise(spans: readonly Span[]): Span[] {
  const runs: Span[] = [];
  for (const { text, marks } of spans.filter((span) => span.text !== '')) {
    const run = { text, marks: marks.toSorted() };
    const last = runs.at(-1);
    if (last && formatOf(last) === formatOf(run)) runs[runs.length - 1] = { ...last, text: last.text + text };
    else runs.push(run);
  }
  return runs;
}

export const textOf = (spans: readonly Span[]): string => spans.map(({ text }) => text).join('');

/** By code point. A library's read has no character ids, so the code point stands in for one. */
export function charsOf(spans: readonly Span[]): Read {
  return spans.flatMap(({ text, marks }) => [...text].map((char) => ({ id: char.codePointAt(0) ?? 0, char, marks })));
}
