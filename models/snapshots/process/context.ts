import type { DeletedFile } from '../directory/calls.ts';
import type { LoggedOp } from '../rules/adoption.ts';
import type { Build } from '../rules/builds.ts';
import { type Policy, rulesOf } from '../rules/flaws.ts';
import { actorsFile, fileOf } from '../rules/names.ts';
import type { Rules, Verdict } from '../rules/rules.ts';
import type { Decoded, IsOwn, Seen } from '../rules/selectors.ts';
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
  'session',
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
  readonly build: Build;
}

/** What a process is given to do. */
export interface Job {
  readonly actor: string | null;
  readonly log: readonly LoggedOp[];
  /** How often it runs, one run after another, if more than once. */
  readonly runs?: number | 'forever';
  /** For a writer's first run. No other write to the directory has the same `unique`. */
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
    /** The second `stat` met another file, with one of those stamps or with none. */
    readonly replaced?: 'same-stamp' | 'other-stamp';
  };
}

export interface BootResult {
  /** Null is a full replay. */
  readonly adopted: Decoded | null;
  /** The file that the adoption guard turned down. */
  readonly refused: string | null;
}

/** What the properties remember of a process from run to run. */
export interface Tally {
  /** The file that each earlier boot adopted, or null for a full replay. */
  readonly earlierBoots: readonly (string | null)[];
  readonly replays: number;
  /** For each replay that a deletion caused, the file that the boot would have adopted. */
  readonly missed: readonly Pick<DeletedFile, 'name' | 'inode'>[];
  /** The last run whose boot found its own file unusable. */
  readonly ownUnusableIn: number | null;
  /** The schemas of the other builds whose snapshots it has deleted. */
  readonly schemasDeleted: readonly number[];
}

export const NO_TALLY: Tally = { earlierBoots: [], replays: 0, missed: [], ownUnusableIn: null, schemasDeleted: [] };

export interface ProcessContext {
  readonly self: Identity;
  /** Null while it waits to be started. */
  readonly job: Job | null;
  /** From 1. A process that runs for ever does not count. */
  readonly run: number;
  /** This run has made a call. */
  readonly started: boolean;
  /** The paths that the current procedure has yet to handle. Calls go to the first. */
  readonly queue: readonly string[];
  /** The first of those is now under its quarantine name. */
  readonly quarantined: boolean;
  readonly entries: readonly SurveyedFile[];
  /** Scratch files found stale. */
  readonly stale: readonly string[];
  /** What a repair's first survey found droppable. */
  readonly plan: readonly string[] | null;
  /** That of its latest boot, until the next run starts. */
  readonly outcome: BootResult | null;
  readonly tally: Tally;
  readonly ghost: {
    /** What a boot or a serve would also have read, if nothing had ever been deleted. */
    readonly deleted: readonly DeletedFile[];
    /** The inodes of the snapshots that were there as a sweep began, if they were more than it may keep. */
    readonly crowd: readonly string[];
  };
}

/** A process that has ended forgets its work, so that runs which differ only in that meet again. */
export const BLANK = {
  started: false,
  queue: [],
  quarantined: false,
  entries: [],
  stale: [],
  plan: null,
  ghost: { deleted: [], crowd: [] },
} satisfies Partial<ProcessContext>;

export function rulesFor({ self, job }: ProcessContext): Rules {
  return rulesOf(self.policy, job?.log ?? []);
}

export function ownFile({ job }: ProcessContext): string | null {
  return job?.actor ? fileOf(job.actor) : null;
}

export function isOwnIn(context: ProcessContext): IsOwn {
  return (name) => actorsFile(name, context.self.policy.naming) === ownFile(context);
}

export function currentEntry({ entries, queue }: ProcessContext): SurveyedFile | undefined {
  return entries.find(({ name }) => name === queue[0]);
}
