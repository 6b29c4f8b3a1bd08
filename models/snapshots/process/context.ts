import type { DeletedFile } from '../directory/calls.ts';
import type { LoggedOp } from '../rules/adoption.ts';
import { type Policy, rulesOf } from '../rules/flaws.ts';
import { fileOf } from '../rules/names.ts';
import type { Rules, Verdict } from '../rules/rules.ts';
import type { Decoded, Seen } from '../rules/selectors.ts';
import type { Snapshot, Stamp } from '../rules/snapshot.ts';

export const ROLES = [
  'background-writer',
  'shutdown-writer',
  'pull',
  'sweep',
  'prune',
  'serve',
  'boot',
  'doctor',
  'repair',
] as const;

export type Role = (typeof ROLES)[number];

/** Who a process is. It never changes. */
export interface Identity {
  readonly id: string;
  readonly role: Role;
  /** The id of its directory's actor, and the directory's own name. */
  readonly directory: string;
  readonly folder: string;
  readonly policy: Policy;
}

/** What one run of a process is given. */
export interface Job {
  readonly actor: string | null;
  readonly log: readonly LoggedOp[];
  /** For a writer. No other write to the directory has the same `unique`. */
  readonly write?: { readonly body: Snapshot; readonly bytes: number; readonly unique: string };
  /** For `prune`. */
  readonly path?: string;
}

/** One file, from its listing to its verdict. */
export interface SurveyedFile extends Seen {
  /** Absent if the `stat` failed, or is still to come. */
  readonly stamp?: Stamp;
  readonly verdict?: Verdict;
  readonly ghost?: {
    /** The file that was read. */
    readonly inode: string;
    /** Its stamp, and any taken before the read: the re-check cannot tell a replacement with one of these. */
    readonly blindTo: readonly Stamp[];
    /** The second `stat` met another file, with none of those stamps. */
    readonly replaced?: boolean;
  };
}

export interface BootResult {
  /** Null is a full replay. */
  readonly adopted: Decoded | null;
  /** The file that the adoption guard turned down. */
  readonly refused: string | null;
}

export interface ProcessContext {
  readonly self: Identity;
  /** Null while it waits to be started. */
  readonly job: Job | null;
  readonly started: boolean;
  /** The paths that the current procedure has yet to handle. Calls go to the first. */
  readonly queue: readonly string[];
  readonly entries: readonly SurveyedFile[];
  /** Scratch files found stale. */
  readonly stale: readonly string[];
  /** What a repair's first survey found droppable. */
  readonly plan: readonly string[] | null;
  /** A boot's. */
  readonly outcome: BootResult | null;
  /** What a boot would also have read, if nothing had ever been deleted. */
  readonly ghost: { readonly deleted: readonly DeletedFile[] };
}

/** A process that has ended forgets its work, so that runs which differ only in that meet again. */
export const BLANK = {
  started: false,
  queue: [],
  entries: [],
  stale: [],
  plan: null,
  ghost: { deleted: [] },
} satisfies Partial<ProcessContext>;

export function rulesFor({ self, job }: ProcessContext): Rules {
  return rulesOf(self.policy, job?.log ?? []);
}

export function ownFile({ job }: ProcessContext): string | null {
  return job?.actor ? fileOf(job.actor) : null;
}

export function currentEntry({ entries, queue }: ProcessContext): SurveyedFile | undefined {
  return entries.find(({ name }) => name === queue[0]);
}
