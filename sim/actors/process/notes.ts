// What only a whole run can tell about a program's steps: which of them a reader can skip, and how a text that is too
// long to quote differs from the last one like it.
import { diffWordsWithSpace } from 'diff';
import { isQuoted, printable } from '../../devices/wording.ts';
import type { StepNote } from '../../model/annotations.ts';
import type { Run, StepRecord } from '../../model/model.ts';
import { isProcess, runsCallback } from './sentences.ts';
import { LOG_SIGNAL, type ProcessContext } from './state.ts';

const [CONTEXT, EXCERPT, LISTED_CHANGES] = [20, 60, 3];
/** The work of a comparison grows with the square of its edits. */
const MAX_EDITS = 60;
const REMEMBERED_TEXTS = 8;

function routineOf(record: StepRecord): string | undefined {
  const { step, before, after, signals, sent } = record;
  if (step.actor === 'verify') return signals.some(({ name }) => name === LOG_SIGNAL) ? undefined : 'verify';
  const [was, is] = [before, after].map((state) => state.actor(step.actor).context as ProcessContext);
  if (!runsCallback(record) || !isProcess(is) || is.ran?.length !== 0) return undefined;
  const asks = is.calls.some(({ id }) => !was.calls.some((earlier) => earlier.id === id));
  return asks || signals.length + sent.length > 0 ? undefined : 'idle';
}

/** The text that a step writes or reads, if its sentence gives only its size. */
function longTextOf({ calls: [call] }: StepRecord): string | undefined {
  const data = call?.event.data ?? (['read', 'get'].includes(call?.event.call) ? call.reply?.value : undefined);
  return typeof data === 'string' && !isQuoted(data) ? printable(data) : undefined;
}

const flat = (text: string): string => text.replace(/\s+/g, ' ');
const start = (text: string, length: number): string => flat(text.length > length ? `${text.slice(0, length)}…` : text);
const end = (text: string, length: number): string => flat(text.length > length ? `…${text.slice(-length)}` : text);

/** As `git diff --word-diff` writes it. Undefined for texts that have little in common. */
function wordDifference(before: string, after: string): string | undefined {
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MAX_EDITS });
  const shared = parts?.reduce((sum, { value, added, removed }) => sum + (added || removed ? 0 : value.length), 0) ?? 0;
  if (!parts || shared < Math.min(before.length, after.length) / 2) return undefined;
  const pieces = parts.map(({ value, added, removed }, at) => {
    if (added || removed) return added ? `{+${start(value, EXCERPT)}+}` : `[-${start(value, EXCERPT)}-]`;
    if (at === 0 || at === parts.length - 1) return (at === 0 ? end : start)(value, CONTEXT);
    return value.length > 2 * CONTEXT ? flat(value.slice(0, CONTEXT)) + end(value, CONTEXT) : flat(value);
  });
  const listed = 3 * LISTED_CHANGES + 1;
  return pieces.slice(0, listed).join('') + (pieces.length > listed ? '… and more' : '');
}

export function notesOn({ frames }: Run): StepNote[] {
  const latest: { at: number; text: string }[] = [];
  function compared(text: string): string {
    // By likeness and not by path, as a file is often written under a temporary name.
    for (const earlier of latest) {
      if (earlier.text === text) return `the same text as in step ${earlier.at}`;
      const difference = wordDifference(earlier.text, text);
      if (difference) return `against step ${earlier.at}: ${difference}`;
    }
    return `text: ${start(text, 2 * EXCERPT)}`;
  }
  return frames.flatMap(({ record }, at): StepNote[] => {
    if (!record) return [];
    const text = longTextOf(record);
    const note = { kind: 'step', at, routine: routineOf(record), text: text && compared(text) } as const;
    if (text && text !== latest[0]?.text)
      latest.splice(0, Infinity, { at, text }, ...latest.slice(0, REMEMBERED_TEXTS));
    return [note];
  });
}
