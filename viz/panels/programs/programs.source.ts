import type { Place, ProcessCode, ProcessContext, Trace } from '../../../sim/viewer.ts';
import { clip, placeOfStep, wordDuration, wordPlace, wordWaits } from '../../../sim/viewer.ts';
import type { PanelSource } from '../../panel.ts';
import { type DeviceRow, fileRows, recordRows } from './files.ts';

const LINES_AROUND = 100;
/** A package may be minified. */
const MAX_LINE = 400;
const MAX_ROWS = 200;
/** By the kind of a device's actor. */
const ROWS: Record<string, typeof fileRows> = { disk: fileRows, store: recordRows };

export interface SourceListing {
  readonly file: string;
  /** The number of the first of `lines`. */
  readonly first: number;
  readonly lines: readonly string[];
  readonly marked: number;
  /** What was thrown at the marked line. */
  readonly error?: string;
}

export interface ProcessData {
  readonly id: string;
  readonly phase: string;
  /** Its own line, and then the package's that this has led to. */
  readonly listings: readonly SourceListing[];
  readonly waits: readonly string[];
}

export interface ProgramsData {
  readonly devices: readonly {
    readonly id: string;
    readonly isDisk: boolean;
    readonly rows: readonly DeviceRow[];
    readonly more: number;
  }[];
  readonly processes: readonly ProcessData[];
  /** The process to show until the reader picks one. */
  readonly acting: string;
}

function processesOf({ system }: Trace): { id: string; code: ProcessCode }[] {
  return system.actors.flatMap(({ id, behaviour: { code } }) =>
    'bundle' in code ? { id, code: code as ProcessCode } : [],
  );
}

function listingsAt(code: ProcessCode, place: Place | undefined, error?: string): SourceListing[] {
  if (!place) return [];
  const first = Math.max(place.line - LINES_AROUND, 1);
  const lines = code.bundle.sources[place.file]
    .trimEnd()
    .split(/\r?\n/)
    .slice(first - 1, place.line + LINES_AROUND)
    .map((line) => clip(line, MAX_LINE));
  return [{ file: place.file, first, lines, marked: place.line, error }, ...listingsAt(code, place.inside, error)];
}

const wordTimer = ({ delay, place }: ProcessContext['timers'][number]): string =>
  `${delay === 0 ? 'an immediate' : `a timer of ${wordDuration(delay)}`}${wordPlace(place)}`;

const source: PanelSource<ProgramsData> = {
  id: 'programs',
  tab: () => 'Code and files',
  order: 10,
  appliesTo: (trace) => processesOf(trace).length > 0,
  compute(trace, frame) {
    const { state, record } = trace.frames[frame];
    const processes = processesOf(trace).map(({ id, code }): ProcessData => {
      const context = state.actor(id).context as ProcessContext;
      const { calls, timers, error, awaiting = [] } = context;
      const stepped = record?.step.actor === id ? placeOfStep(record) : undefined;
      // A power loss ends a process where it was waiting.
      const earlier = (record?.before ?? state).actor(id).context as ProcessContext;
      const [waiting] = [...calls, ...timers, ...earlier.calls, ...earlier.timers];
      const place =
        error?.place ?? (state.actor(id).value === 'stuck' ? awaiting[0] : undefined) ?? stepped ?? waiting?.place;
      const waits = [...wordWaits(context), ...timers.map(wordTimer)];
      return { id, phase: String(state.actor(id).value), listings: listingsAt(code, place, error?.message), waits };
    });
    const devices = state.ids.flatMap((id) => {
      const kind: string = state.actor(id).context.deviceActor;
      if (!Object.hasOwn(ROWS, kind)) return [];
      const rows = ROWS[kind](trace, frame, id);
      return {
        id,
        isDisk: kind === 'disk',
        rows: rows.slice(0, MAX_ROWS),
        more: Math.max(rows.length - MAX_ROWS, 0),
      };
    });
    const acting =
      processes.find(({ id }) => id === record?.step.actor) ?? processes.find(({ listings }) => listings.length > 0);
    return { devices, processes, acting: (acting ?? processes[0]).id };
  },
};

export default source;
