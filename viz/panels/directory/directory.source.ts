import type { File } from '../../../models/snapshots/directory/disk.ts';
import { type DirectoryView, inspectDirectories, type ProcessView } from '../../../models/snapshots/inspect.ts';
import { DIRECTORY } from '../../../models/snapshots/params.ts';
import { compareNames } from '../../../models/snapshots/rules/names.ts';
import { isDroppable } from '../../../models/snapshots/rules/rules.ts';
import { bodyText } from '../../../models/snapshots/rules/snapshot.ts';
import type { Trace } from '../../../sim/viewer.ts';
import type { PanelSource } from '../../panel.ts';
import { plural } from '../common/words.ts';
import { type Deletion, deletionsIn, directoryAt, lastVerdicts, recentFrames } from './past.ts';
import { contentsOf, nextOn, roleOf, stalenessOf, stampOf, strangeness, verdictOf, whereabouts } from './phrases.ts';

/** What one process makes of one file. */
export interface Opinion {
  readonly process: string;
  readonly verdict?: string;
  readonly drops: boolean;
  /** What it has read, while it has no verdict yet. */
  readonly seen?: string;
  readonly stale?: string;
  readonly next?: string;
  readonly deleted: boolean;
}

export interface FileRow {
  /** Stays the same through a rename. */
  readonly inode: string;
  readonly name: string;
  readonly contents: string;
  readonly stamp: string;
  readonly gone: boolean;
  /** What this step did to it. */
  readonly change?: 'created' | 'renamed' | 'written' | 'removed';
  readonly note?: string;
  readonly opinions: readonly Opinion[];
}

export interface ProcessColumn {
  readonly id: string;
  readonly role: string;
  readonly where: string;
  readonly acted: boolean;
  readonly holdsLock: boolean;
}

export interface Listing {
  readonly id: string;
  readonly summary: string;
  readonly processes: readonly ProcessColumn[];
  readonly files: readonly FileRow[];
}

export interface DirectoryData {
  readonly listings: readonly Listing[];
  /** The directory most lately worked in. */
  readonly lead: string;
}

function opinionOf(process: ProcessView, name: string, present: boolean, deleted = false): Opinion {
  const entry = process.entries.find((candidate) => candidate.path === name);
  return {
    process: process.id,
    verdict: entry && verdictOf(entry),
    drops: isDroppable(entry?.verdict),
    seen: entry?.reading && !entry.verdict ? `read ${bodyText(entry.reading, name)}` : undefined,
    stale: entry && stalenessOf(entry, present),
    next: deleted ? undefined : nextOn(process, name),
    deleted,
  };
}

function rowOf(file: File, gone: boolean): Omit<FileRow, 'opinions'> {
  return { inode: file.inode, name: file.name, contents: contentsOf(file), stamp: stampOf(file), gone };
}

function changeTo(file: File, before: DirectoryView, isPowerLoss: boolean): Pick<FileRow, 'change' | 'note'> {
  const old = before.files.find(({ inode }) => inode === file.inode);
  if (!old) return { change: 'created', note: isPowerLoss ? 'back after the power loss' : 'new' };
  if (old.name !== file.name) return { change: 'renamed', note: `renamed from ${old.name}` };
  const same = contentsOf(old) === contentsOf(file) && stampOf(old) === stampOf(file);
  return same ? {} : { change: 'written', note: 'changed' };
}

function listingOf(trace: Trace, frame: number, now: DirectoryView): Listing {
  const { actors, record } = trace.frames[frame];
  const before = directoryAt(trace, frame - 1, now.id);
  const isPresent = (name: string): boolean => now.files.some((file) => file.name === name);
  const deletions = deletionsIn(trace, frame, now.id).filter(
    ({ file }, index, all) =>
      !isPresent(file.name) && all.findIndex((other) => other.file.name === file.name) === index,
  );
  const recent = new Set(recentFrames(frame).flatMap((at) => trace.frames[at].actors));
  const processes = now.processes.filter(({ id, status }) => status === 'running' || recent.has(id));
  const spent = processes.map(({ id, status, position }) =>
    status !== 'running' || position.includes('collectScratch') ? lastVerdicts(trace, frame, id) : [],
  );
  const opinions = ({ name }: File, deletion?: Deletion): Opinion[] =>
    processes.map((process, index) => {
      if (process.id === deletion?.process.id) return opinionOf(deletion.process, name, true, true);
      const opinion = opinionOf(process, name, isPresent(name));
      const entry = spent[index].find((it) => it.name === name);
      if (!entry) return opinion;
      const stale = stalenessOf(entry, isPresent(name));
      return { ...opinion, verdict: verdictOf(entry), drops: isDroppable(entry.verdict), stale };
    });

  const present = now.files.map((file) => ({
    ...rowOf(file, false),
    note: file.kind === 'stranger' ? strangeness(file) : undefined,
    ...changeTo(file, before, record?.event?.type === 'power-loss'),
    opinions: opinions(file),
  }));
  const deleted = deletions.map((deletion) => ({
    ...rowOf(deletion.file, true),
    change: deletion.frame === frame ? ('removed' as const) : undefined,
    note: `deleted in step ${deletion.frame}`,
    opinions: opinions(deletion.file, deletion),
  }));
  const lost = before.files
    .filter(({ inode }) => ![...present, ...deleted].some((row) => row.inode === inode))
    .map((file) => ({
      ...rowOf(file, true),
      change: 'removed' as const,
      note: isPresent(file.name) ? 'replaced' : 'lost',
      opinions: processes.map(({ id }) => ({ process: id, drops: false, deleted: false })),
    }));

  const title = now.id === DIRECTORY ? 'The directory' : now.id;
  const snapshots = now.files.filter(({ kind }) => kind === 'snapshot').length;
  return {
    id: now.id,
    summary: now.exists ? `${title} holds ${plural(snapshots, 'snapshot')}` : `${title} does not exist`,
    processes: processes.map((process) => ({
      id: process.id,
      role: roleOf(process),
      where: whereabouts(process),
      acted: actors.includes(process.id),
      holdsLock: now.lockHolder === process.id,
    })),
    files: [...lost, ...present, ...deleted].sort((first, second) => compareNames(first.name, second.name)),
  };
}

const source: PanelSource<DirectoryData> = {
  id: 'directory',
  tab: ({ configuration }) => (configuration.model.name === 'workspace' ? 'Text and files' : 'Directory'),
  order: 20,
  appliesTo: ({ frames }) => inspectDirectories(frames[0].state).length > 0,
  compute(trace, frame) {
    const views = inspectDirectories(trace.frames[frame].state);
    const visited = recentFrames(frame).flatMap((at) => trace.frames[at].actors);
    const lead = visited.find((actor) => views.some(({ id }) => id === actor)) ?? views[0].id;
    return { listings: views.map((view) => listingOf(trace, frame, view)), lead };
  },
};

export default source;
