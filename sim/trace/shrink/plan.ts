import type { State } from '../../kernel/slots.ts';
import type { Trace } from '../../kernel/trace.ts';
import type { Configuration } from '../../model/configure.ts';
import { blameModel } from '../../model/errors.ts';
import type { Message, StepRecord } from '../../model/model.ts';
import type { Step } from '../../model/scenario.ts';

/** A message, known by how it came about. Its content would not do: that changes when an earlier step goes. */
export interface Origin {
  /** The frame of the step that sent it. */
  readonly frame: number;
  readonly to: string;
  readonly type: string;
  /** Among that step's messages of this type to this actor. */
  readonly nth: number;
}

/** A step, with what ties it to the others. */
export interface PlannedStep {
  readonly frame: number;
  readonly step: Step;
  /** The state before it, in the trace that the plan came from. */
  readonly before: State;
  readonly names: readonly string[];
  readonly sends: readonly Origin[];
  readonly carries?: Origin;
}

/** A schedule in a form that survives editing. */
export interface Plan {
  readonly entries: readonly PlannedStep[];
  /** The frame to which a lasso returns, or `rest` if its last state stays. */
  readonly loop?: number | 'rest';
}

export function keyOf({ frame, to, type, nth }: Origin): string {
  return `${frame} ${nth} ${to}\n${type}`;
}

export function originsOf(frame: number, sent: readonly Message[]): Origin[] {
  const origins: Origin[] = [];
  for (const { to, message } of sent) {
    const nth = origins.filter((earlier) => earlier.to === to && earlier.type === message.type).length;
    origins.push({ frame, to, type: message.type, nth });
  }
  return origins;
}

export function namesOf({ model, parsed: params }: Configuration, record: StepRecord): readonly string[] {
  try {
    return model.names?.(record, params) ?? [];
  } catch (error) {
    throw blameModel(`The names of model ${model.name}`, error);
  }
}

export function planOf({ configuration, frames, journeys, loop }: Trace): Plan {
  const sentIn = frames.map((): Trace['journeys'][number][] => []);
  for (const journey of journeys) sentIn[journey.sentAt].push(journey);
  const carriedIn = new Map<number, Origin>();
  const entries = frames.flatMap(({ record }, frame): PlannedStep[] => {
    if (!record) return [];
    const sends = originsOf(frame, sentIn[frame]);
    for (const [index, { fates }] of sentIn[frame].entries())
      for (const { at } of fates) carriedIn.set(at, sends[index]);
    const names = namesOf(configuration, record);
    return [
      { frame, step: record.step, before: frames[frame - 1].vector, names, sends, carries: carriedIn.get(frame) },
    ];
  });
  return { entries, loop: loop === entries.length ? 'rest' : loop };
}

/** Replaces every string, at any depth, that is a key of `names`. */
export function rename<TData>(data: TData, names: ReadonlyMap<string, string>): TData {
  if (typeof data === 'string') return (names.get(data) ?? data) as TData;
  if (names.size === 0 || typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) return data.map((item) => rename(item, names)) as TData;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, rename(value, names)])) as TData;
}
