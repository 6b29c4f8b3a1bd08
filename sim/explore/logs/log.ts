// A system's log, as entries for the model to follow.
import { z } from 'zod';
import { toJson } from '../../kernel/codec.ts';
import type { Configuration } from '../../model/configure.ts';
import { blameModel, WeftError } from '../../model/errors.ts';
import { InputError, isRecord, type Path, respell, validate } from '../../model/input.ts';
import { LIMITS } from '../../model/limits.ts';
import type { LogEntry } from '../../model/scenario.ts';
import { parseJson } from '../../trace/json.ts';
import { stepSchema } from '../../trace/parse.ts';

const entrySchema = stepSchema.partial().extend({ view: z.unknown().optional() });

export interface LogLine {
  /** From 1, as an editor counts. */
  readonly number: number;
  readonly text: string;
  /** Empty if the model's `fromLog` sets the line aside. */
  readonly entries: readonly LogEntry[];
}

export const isStep = (entry: LogEntry): boolean => entry.actor !== undefined || entry.do !== undefined;

async function* linesIn(chunks: AsyncIterable<string> | Iterable<string>, source: string): AsyncGenerator<string> {
  let open = '';
  let endedInReturn = false;
  for await (const chunk of chunks) {
    // A chunk may end between the two halves of a CRLF.
    const lines = chunk.slice(endedInReturn && chunk.startsWith('\n') ? 1 : 0).split(/\r\n?|\n/);
    endedInReturn = chunk.endsWith('\r');
    lines[0] = open + lines[0];
    open = lines.pop() as string;
    yield* lines;
    if (open.length > LIMITS.fileBytes) {
      throw new WeftError(`${source}: A line is longer than the limit of ${LIMITS.fileBytes / 2 ** 20} MB.`);
    }
  }
  yield open;
}

/** An unknown key is refused: a mistyped `view` would otherwise check nothing. */
function validateEntry(value: unknown): LogEntry {
  if (!isRecord(value)) throw new InputError([], 'Expected an object, such as {"actor": "A", "do": "save"}.');
  const entry = validate(entrySchema, respell(entrySchema, value, 'key'));
  if (isStep(entry) || (entry.view !== undefined && !entry.with)) return entry;
  throw new InputError([], 'Expected a step, with "actor" or "do"; or "view" alone.');
}

/** A field that is undefined would match anything, and is most often a mistyped field of the line. */
function refuseUndefined(value: unknown, path: Path): void {
  if (value === undefined) {
    throw new InputError(
      path,
      "This is undefined, and would check nothing. Is the line's field spelled so? If it may be missing, leave the key out.",
    );
  }
  if (typeof value !== 'object' || value === null) return;
  for (const [key, part] of Object.entries(value))
    refuseUndefined(part, [...path, Array.isArray(value) ? Number(key) : key]);
}

function entriesOf({ model, parsed }: Configuration, value: unknown, place: string): LogEntry[] {
  let given: unknown;
  try {
    given = isRecord(value) ? model.fromLog?.(value, parsed) : undefined;
  } catch (error) {
    throw blameModel(`${place}: The fromLog() of model ${model.name}`, error);
  }
  try {
    if (given === undefined) return [validateEntry(value)];
    const entries = [given].flat().map((entry) => toJson(entry, true));
    for (const entry of entries) refuseUndefined(entry, []);
    return entries.map(validateEntry);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (given !== undefined) throw new WeftError(`${place}: In what fromLog() returns: ${error.message}`);
    const advice = model.fromLog
      ? 'fromLog() returned undefined for this line. To skip a line, it returns [].'
      : 'For lines of your own form, give the model a fromLog().';
    throw new WeftError(`${place}: ${error.message}${isRecord(value) ? ` ${advice}` : ''}`);
  }
}

/** JSON Lines, from text in pieces of any size. `source` names it in messages. */
export async function* readLog(
  configuration: Configuration,
  chunks: AsyncIterable<string> | Iterable<string>,
  source: string,
): AsyncGenerator<LogLine> {
  let number = 0;
  for await (const line of linesIn(chunks, source)) {
    number++;
    const text = line.trim();
    if (text === '' || text.startsWith('//')) continue;
    const place = `${source}:${number}`;
    if (text === '[' || text === '{') {
      throw new WeftError(`${place}: A log is JSON Lines: one whole object a line, and no list around them.`);
    }
    const value = parseJson(line.replace(/,\s*$/, ''), source, number);
    yield { number, text, entries: entriesOf(configuration, value, place) };
  }
}
