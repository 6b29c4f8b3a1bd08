import { z } from '../../../sim/index.ts';

export const MAX_ID = 2 ** 40;
// Room for the longest emoji sequences.
export const MAX_CHAR_UNITS = 32;

const segmenter = new Intl.Segmenter('en');

/** What a reader sees as characters: an emoji with its modifiers is one. */
export const graphemes = (text: string): string[] => Array.from(segmenter.segment(text), ({ segment }) => segment);

export const charSchema = z
  .string()
  .max(MAX_CHAR_UNITS, { abort: true })
  .refine((char) => graphemes(char).length === 1, 'Expected exactly one character');

export const sideSchema = z.enum(['before', 'after']);

export const markTypeSchema = z
  .string()
  .max(64)
  .regex(/^\P{Cc}+$/u, 'Expected a name, without control characters');
