import type { File } from '../../../models/snapshots/directory/disk.ts';
import { type DirectoryView, inspectDirectories, type ProcessView } from '../../../models/snapshots/inspect.ts';
import { type Entry, type ProcessContext, rulesFor } from '../../../models/snapshots/process/context.ts';
import { giveVerdicts, noteReading, noteStamp } from '../../../models/snapshots/process/evidence.ts';
import type { StepRecord } from '../../../sim/index.ts';
import type { Trace } from '../../../sim/trace/trace.ts';

/** Deleted files and spent verdicts stay in the listing for this many steps. */
const MEMORY = 40;

export interface Deletion {
  readonly frame: number;
  readonly file: File;
  /** As it was just before. */
  readonly process: ProcessView;
}

export function directoryAt({ frames }: Trace, frame: number, id: string): DirectoryView {
  return inspectDirectories(frames[Math.max(0, frame)].state).find((view) => view.id === id) as DirectoryView;
}

/** Latest first. */
export function recentFrames(frame: number): number[] {
  return Array.from({ length: Math.min(frame, MEMORY) }, (_, back) => frame - back);
}

/** Latest first. */
export function deletionsIn(trace: Trace, frame: number, id: string): Deletion[] {
  return recentFrames(frame).flatMap((at) => {
    const unlink = trace.frames[at].record?.calls.find(({ to, event }) => to === id && event.type === 'unlink');
    if (!unlink) return [];
    const [before, after] = [at - 1, at].map((moment) => directoryAt(trace, moment, id));
    const file = before.files.find(({ name }) => !after.files.some((other) => other.name === name));
    const process = before.processes.find((candidate) => candidate.id === unlink.from);
    return file && process ? { frame: at, file, process } : [];
  });
}

/** A doctor or a boot forgets its verdicts within the step that gives them, so no state has them. */
function verdictsIn({ step, calls: [call], before }: StepRecord): readonly Entry[] | undefined {
  const { value, context } = before.actor(step.actor);
  const process = context as ProcessContext;
  const probe = call?.event.type === 'fail' ? call.event.attempt.type : call?.event.type;
  const surveying = /"(survey|plan)"/.test(JSON.stringify(value));
  if (!surveying || process.queue.length !== 1 || probe !== rulesFor(process).probes.at(-1)) return undefined;
  const noted = (probe === 'read' ? noteReading : noteStamp)(process, call.reply?.result);
  return giveVerdicts({ ...process, ...noted }).entries;
}

/** The verdicts of the process's latest survey. */
export function lastVerdicts({ frames }: Trace, frame: number, process: string): readonly Entry[] {
  for (const at of recentFrames(frame)) {
    const { record } = frames[at];
    const entries = record?.step.actor === process ? verdictsIn(record) : undefined;
    if (entries) return entries;
  }
  return [];
}
