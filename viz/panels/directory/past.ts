import type { File } from '../../../models/snapshots/directory/disk.ts';
import {
  type DirectoryView,
  type EntryView,
  entryViews,
  inspectDirectories,
  type ProcessView,
  verdictsIn,
} from '../../../models/snapshots/inspect.ts';
import type { ProcessContext } from '../../../models/snapshots/process/context.ts';
import type { Trace } from '../../../sim/viewer.ts';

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

/** The verdicts of the process's latest survey, against the directory as it is now. */
export function lastVerdicts({ frames }: Trace, frame: number, process: string): readonly EntryView[] {
  for (const at of recentFrames(frame)) {
    const { record } = frames[at];
    const entries = record?.step.actor === process ? verdictsIn(record) : undefined;
    if (!record || !entries) continue;
    const context = record.before.actor(process).context as ProcessContext;
    return entryViews({ ...context, entries }, frames[frame].state.actor(context.self.directory).context.disk);
  }
  return [];
}
