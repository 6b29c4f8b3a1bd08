import { isAbsolute, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** For loading the model before a check, and again for telling and saving its result. */
const SPARE_SECONDS = 10;
/** A check that heeds its limit needs a moment to end, and a long one may be in the middle of growing its tables. */
const GRACE = { seconds: 3, share: 0.02 };

const ENGINE = fileURLToPath(new URL('../..', import.meta.url));
const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+):(\d+):\d+\)?$/gm;

/** How long each part of a job may take before its process is ended. */
export function allowances(maxSeconds = Number.POSITIVE_INFINITY): { around: number; check: number } {
  return { around: maxSeconds + SPARE_SECONDS, check: maxSeconds * (1 + GRACE.share) + GRACE.seconds };
}

/** The innermost place in a stack that is neither Weft's engine nor a library. */
function placeInModel(stack: string): string | undefined {
  for (const [, place, line] of stack.matchAll(FRAME)) {
    const file = place.startsWith('file:') ? fileURLToPath(place) : place;
    const isOwn = isAbsolute(file) && !resolve(file).startsWith(ENGINE) && !/[/\\]node_modules[/\\]/.test(file);
    if (isOwn) return `${relative('.', file)}:${line}`;
  }
  return undefined;
}

/** Why a job was ended by force, from the stack that it had then. */
export function overrunReason(maxSeconds: number | undefined, stack: string): string {
  const place = placeInModel(stack);
  const cause = place
    ? `The model was still running at ${place}, and may be stuck in a loop there.`
    : 'One piece of work did not end: the model may be waiting for ever, or be very large or very deep.';
  return `The check was ended by force, past its limit of ${maxSeconds} s (max-time). ${cause}`;
}
