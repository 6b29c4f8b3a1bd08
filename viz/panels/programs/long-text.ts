import { diffWordsWithSpace } from 'diff';
import { clip, isQuoted, printable } from '../../../sim/viewer.ts';

const MAX_LENGTH = 20_000;
const MAX_EDITS = 300;
/** How many steps back to look for an earlier text. */
const MEMORY = 200;

/** A text that is too long for its row. */
export interface LongText {
  readonly parts: readonly { readonly value: string; readonly added?: boolean; readonly removed?: boolean }[];
  /** The step that replaced the earlier text, with which the parts compare it. */
  readonly changedIn?: number;
}

/** `bytesAt` gives what the file or record holds in a frame. An empty file is only a stage in writing the next text. */
export function longTextAt(frame: number, bytesAt: (frame: number) => string | undefined): LongText | undefined {
  const bytes = bytesAt(frame);
  const text = bytes && !isQuoted(bytes) && printable(bytes);
  if (!text) return undefined;
  const shown = clip(text, MAX_LENGTH);
  let changedIn = frame;
  for (let at = frame - 1; at >= Math.max(0, frame - MEMORY); at--) {
    const earlier = bytesAt(at);
    if (earlier === bytes) changedIn = at;
    if (!earlier || earlier === bytes) continue;
    const before = printable(earlier);
    const parts = before && diffWordsWithSpace(clip(before, MAX_LENGTH), shown, { maxEditLength: MAX_EDITS });
    if (parts) return { parts, changedIn };
    break;
  }
  return { parts: [{ value: shown }] };
}
