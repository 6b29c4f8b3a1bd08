import { memo } from '../../kit/common/memo.ts';
import { type CharRecord, type Document, ROOT, recordsOf } from '../document/document.ts';
import type { Settings } from '../protocol/settings.ts';

/** How a step names the root. No character is called so, as a glyph is a single grapheme. */
export const START = 'start';

/** How a step names the end of the text, before which a Peritext mark may end. As an anchor it is the root too. */
export const END = 'end';

export const fullName = ({ char, id }: Pick<CharRecord, 'char' | 'id'>): string => `${char}#${id}`;

export interface Names {
  nameOf(record: CharRecord): string;
  idOf(name: string): number | undefined;
}

/** Steps name a character by its glyph, which no earlier edit shifts, or as `glyph#id` if the glyph is repeated. */
export const namesIn = memo((document: Document): Names => {
  const records = recordsOf(document);
  const ids = new Map<string, number | undefined>();
  for (const { char, id } of records) ids.set(char, ids.has(char) ? undefined : id);
  return {
    nameOf: (record) => (ids.get(record.char) === record.id ? record.char : fullName(record)),
    idOf: (name) =>
      name === START || name === END
        ? ROOT
        : (ids.get(name) ?? records.find((record) => fullName(record) === name)?.id),
  };
});

// No capitals: the shrinker renames equal strings, and replicas are called A, B and C.
const LETTERS = [...'nopqrstuvwxyzabcdefghijklmαβγδεζηθλμξπστφψωбгджзийлпцчшщъыэюя'];
const FIRST_IDEOGRAPH = 0x4e00;

/** The glyph of an insert whose step gives none: different for each op, and from the starting text. */
export function freshGlyph({ text, markTypes, replicas, slot }: Settings, ownOps: number): string {
  let toPass = ownOps * replicas + slot;
  for (let index = 0; ; index++) {
    const glyph = LETTERS[index] ?? String.fromCodePoint(FIRST_IDEOGRAPH + index);
    if (!text.includes(glyph) && !markTypes.includes(glyph) && toPass-- === 0) return glyph;
  }
}

const LATIN = 26;

/**
 * Past the letters, fresh glyphs are ideographs, which scenarios name but few can tell apart. People are shown a letter
 * and a number in their place. One that is in the starting text is the user's own, and stays.
 */
export function spellGlyphs(words: string, { text }: { readonly text: string }): string {
  return words.replace(/[\u4e3d-\u9fff]/g, (glyph) => {
    const index = glyph.charCodeAt(0) - FIRST_IDEOGRAPH - LETTERS.length;
    const number = [...String(Math.floor(index / LATIN) + 2)].map((digit) => '₀₁₂₃₄₅₆₇₈₉'[Number(digit)]).join('');
    return text.includes(glyph) ? glyph : LETTERS[index % LATIN] + number;
  });
}
