import type { Trace } from '../kernel/trace.ts';
import type { Annotation, StepNote } from '../model/annotations.ts';
import { blameModel } from '../model/errors.ts';

/** A run of more steps than this is more than anyone reads through. */
export const LONG_RUN = 20;

interface Annotations {
  readonly all: readonly Annotation[];
  /** By frame. */
  readonly notes: ReadonlyMap<number, StepNote>;
}

const known = new WeakMap<Trace, Annotations>();

/** One that names no actor or frame of the run is the model's mistake, and could not be drawn. */
function annotate({ configuration: { model, parsed: params }, frames, journeys }: Trace): readonly Annotation[] {
  const requirePlace = (actor: string, frame: number): void => {
    if (!frames[frame]?.state.ids.includes(actor)) throw new Error(`the run has no frame ${frame} of "${actor}".`);
  };
  try {
    const annotations = model.annotate?.({ frames, journeys }, params) ?? [];
    for (const it of annotations) {
      if (it.kind === 'cut') for (const [actor, frame] of Object.entries(it.after)) requirePlace(actor, frame);
      if ('actor' in it) for (const frame of [it.from, it.until ?? it.from]) requirePlace(it.actor, frame);
    }
    return annotations;
  } catch (error) {
    throw blameModel(`The annotations of model ${model.name}`, error);
  }
}

/** What the model adds to a run. */
export function annotationsOf(trace: Trace): Annotations {
  if (!known.has(trace)) {
    const all = annotate(trace);
    known.set(trace, { all, notes: new Map(all.flatMap((it) => (it.kind === 'step' ? [[it.at, it]] : []))) });
  }
  return known.get(trace) as Annotations;
}

/** The kind of a step that a long run folds away. One at which a property breaks is never folded. */
export function routineAt(trace: Trace, at: number): string | undefined {
  const isBroken = trace.violations.some((violation) => violation.at === at);
  return isBroken ? undefined : annotationsOf(trace).notes.get(at)?.routine;
}
