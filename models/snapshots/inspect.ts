import type { StateValue } from 'xstate';
import type { ActorState, StepRecord, SystemState } from '../../sim/index.ts';
import { type Disk, type File, fileAt, filesOf } from './directory/disk.ts';
import { directory } from './directory/machine.ts';
import {
  type BootResult,
  isOwnIn,
  type ProcessContext,
  type Role,
  rulesFor,
  type SurveyedFile,
} from './process/context.ts';
import { asSeenBy, giveVerdicts, noteReading, noteStamp } from './process/evidence.ts';
import { currentPath } from './process/requests.ts';
import { decodedBy } from './rules/builds.ts';
import { isCandidate, isScratch } from './rules/names.ts';
import { type Verdict, verdictsOf } from './rules/rules.ts';
import type { Reading } from './rules/snapshot.ts';

export interface EntryView extends Omit<SurveyedFile, 'ghost'> {
  /** Its name, unless the process has it in quarantine. */
  readonly path: string;
  /** The name has gone, or come to lead to another file, since this process read it. */
  readonly replaced: boolean;
  /** The verdict that the same process would give the directory as it is now. Absent if the name has gone. */
  readonly verdictNow?: Verdict;
  /** It has a verdict, and the file was replaced or would now get another. */
  readonly stale: boolean;
}

export interface ProcessView {
  readonly id: string;
  readonly role: Role;
  readonly actor: string | null;
  readonly schema: number;
  readonly run: number;
  readonly status: 'idle' | 'running' | 'done' | 'crashed';
  /** The states that it is in while running, outermost first. The last is its next system call. */
  readonly position: readonly string[];
  /** The file of its next call, where that has one. */
  readonly file: string | null;
  readonly entries: readonly EntryView[];
  readonly outcome: BootResult | null;
  /** The file that each of its boots adopted, or null for a full replay. */
  readonly boots: readonly (string | null)[];
}

export interface DirectoryView {
  readonly id: string;
  readonly exists: boolean;
  /** In seconds, as are mtimes. */
  readonly now: number;
  readonly lockHolder: string | null;
  readonly files: readonly (File & { readonly kind: 'snapshot' | 'scratch' | 'stranger' })[];
  readonly processes: readonly ProcessView[];
}

/** The nested states that a process is in, outermost first. */
export function pathOf(value: StateValue | undefined): string[] {
  if (typeof value !== 'object') return value ? [value] : [];
  return Object.entries(value).flatMap(([name, inner]) => [name, ...pathOf(inner)]);
}

export function entryViews(context: ProcessContext, disk: Disk): EntryView[] {
  const current = filesOf(disk)
    .filter(({ name }) => isCandidate(name))
    .map(({ name, body }): { name: string; reading: Reading } => ({
      name,
      reading: decodedBy(context.self.build, body),
    }));
  const verdicts = verdictsOf(current, isOwnIn(context), rulesFor(context));
  return context.entries.map(({ ghost, ...entry }) => {
    const path = entry.name === context.queue[0] ? currentPath(context) : entry.name;
    const replaced = ghost !== undefined && fileAt(disk, path)?.inode !== ghost.inode;
    const verdictNow: Verdict | undefined = verdicts[current.findIndex(({ name }) => name === entry.name)];
    const stale =
      !!entry.verdict && !!entry.reading && (replaced || (path === entry.name && verdictNow !== entry.verdict));
    return { ...entry, path, replaced, verdictNow, stale };
  });
}

function processView({ id, value, context }: ActorState<ProcessContext>, disk: Disk): ProcessView {
  const [status, ...position] = pathOf(value);
  return {
    id,
    role: context.self.role,
    actor: context.job?.actor ?? null,
    schema: context.self.build.schema,
    run: context.run,
    status: status as ProcessView['status'],
    position,
    file: context.queue.length > 0 ? currentPath(context) : null,
    entries: entryViews(context, disk),
    outcome: context.outcome,
    boots: [...context.tally.earlierBoots, ...(context.outcome ? [context.outcome.adopted?.name ?? null] : [])],
  };
}

function kindOf(name: string): DirectoryView['files'][number]['kind'] {
  if (isCandidate(name)) return 'snapshot';
  return isScratch(name) ? 'scratch' : 'stranger';
}

/** Each snapshot directory of a state with the processes that work in it, as plain data. */
export function inspectDirectories(state: SystemState): DirectoryView[] {
  return state.all(directory).map((actor) => {
    const { disk, lockHolder } = actor.context;
    return {
      id: actor.id,
      exists: actor.matches({ folder: 'present' }),
      now: disk.now,
      lockHolder,
      files: filesOf(disk).map((file) => ({ ...file, kind: kindOf(file.name) })),
      // A flaw gives a role another machine, so a process is known by its context.
      processes: state.ids
        .map((id) => state.actor(id) as ActorState<ProcessContext>)
        .filter(({ context }) => context?.self?.directory === actor.id)
        .map((process) => processView(process, disk)),
    };
  });
}

function probesInSurvey(value: StateValue): boolean {
  const [procedure, call] = pathOf(value).slice(-2);
  return (procedure === 'survey' || procedure === 'plan') && call !== 'listing';
}

/** The verdicts that this step's actor gave, if it ended a survey. A doctor or a boot forgets them in the same step. */
export function verdictsIn({ step, calls, before, after }: StepRecord): readonly SurveyedFile[] | undefined {
  const [was, is] = [before, after].map((state) => state.actor(step.actor));
  const [process, result] = [was.context as ProcessContext, calls[0]?.reply?.result];
  if (!result || !probesInSurvey(was.value) || probesInSurvey(is.value)) return undefined;
  const note = pathOf(was.value).at(-1) === 'reading' ? noteReading : noteStamp;
  const { entries } = giveVerdicts({ ...process, ...note(process, asSeenBy(process, result)) });
  return entries?.length ? entries : undefined;
}
