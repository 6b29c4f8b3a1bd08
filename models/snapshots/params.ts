import { z } from '../../sim/index.ts';
import { ROLES, type Role } from './process/context.ts';
import { REMOVALS } from './process/procedures.ts';
import { COVERAGE_BOOTS, SCRATCH_RULES, VANISHED_RULES } from './process/roles.ts';
import type { LoggedOp } from './rules/adoption.ts';
import { FIRST_SCHEMA, NEWER_SCHEMAS } from './rules/builds.ts';
import { FLAW_NAMES, UNSTAMPED_OWN_RULES } from './rules/flaws.ts';
import { NAMINGS, resolvePath, SNAPSHOT_FOLDER } from './rules/names.ts';
import { UNDECODABLE } from './rules/snapshot.ts';
import { sameData } from './same-data.ts';

export const DIRECTORY = 'directory';

const LETTERS = 'PQRSTUVWXYZABCDE';
const WRITERS: readonly Role[] = ['background-writer', 'shutdown-writer', 'pull', 'session'];
/** The others write or count something in each run, so their states would never repeat. */
const MAY_RUN_FOREVER: readonly Role[] = ['sweep', 'repair', 'doctor'];
const NEED_AN_ACTOR: readonly Role[] = [...WRITERS, 'serve', 'boot'];

const identifier = z
  .string()
  .max(64)
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u,
    'Expected letters and digits, perhaps with ".", "-" or "_" after the first.',
  );
const hlc = z.int().min(0);
const bytes = z
  .int()
  .min(1)
  .max(2 ** 40);
const schema = z.int().min(FIRST_SCHEMA).max(16);
const cutoff = z.record(identifier, hlc).refine((entries) => Object.keys(entries).length <= 64, 'At most 64 actors.');
const path = z
  .string()
  .max(255)
  .refine((text) => !['', '.', '..'].includes(text.split('/').at(-1) ?? ''), 'Expected the path of a file.');

const file = z.strictObject({
  name: path,
  body: z.enum(['ok', ...UNDECODABLE]).optional(),
  cutoff: cutoff.optional(),
  stamp: z.boolean().optional(),
  ageHours: z.number().min(-1e6).max(1e6).optional(),
  bytes: bytes.optional(),
  schema: schema.optional(),
});

const process = z
  .strictObject({
    name: identifier.optional(),
    role: z.enum(ROLES),
    actor: identifier.optional(),
    cutoff: cutoff.optional(),
    bytes: bytes.optional(),
    path: path.optional(),
    runs: z.union([z.int().min(1).max(16), z.literal('forever')]).optional(),
    schema: schema.optional(),
  })
  .superRefine((given, context) => {
    const { role } = given;
    const rule = (field: keyof typeof given, needed: boolean, allowed: boolean): void => {
      const complain = (message: string): void => context.addIssue({ code: 'custom', path: [field], message });
      if (needed && given[field] === undefined) complain(`A ${role} needs "${field}".`);
      if (!allowed && given[field] !== undefined) complain(`A ${role} has no use for "${field}".`);
    };
    rule('actor', NEED_AN_ACTOR.includes(role), true);
    rule('cutoff', WRITERS.includes(role), WRITERS.includes(role));
    rule('bytes', false, WRITERS.includes(role));
    rule('path', role === 'prune', role === 'prune');
    if (given.runs === 'forever' && !MAY_RUN_FOREVER.includes(role)) {
      const message = `A ${role} needs a number of runs. These may run for ever: ${MAY_RUN_FOREVER.join(', ')}.`;
      context.addIssue({ code: 'custom', path: ['runs'], message });
    }
  });

export type FileParams = z.output<typeof file>;
export type ProcessParams = z.output<typeof process>;

export function processId({ name }: ProcessParams, index: number): string {
  return name ?? LETTERS[index];
}

export const DEFAULT_CAST: { files: FileParams[]; log: LoggedOp[]; processes: ProcessParams[] } = {
  files: [
    { name: 'snap-b.bin', cutoff: { b: 1 } },
    { name: 'snap-c.bin', cutoff: { b: 1, c: 2 } },
  ],
  log: [
    { actor: 'b', hlc: 1 },
    { actor: 'c', hlc: 2 },
    { actor: 'a', hlc: 3 },
    { actor: 'b', hlc: 4 },
  ],
  processes: [
    { role: 'background-writer', actor: 'a', cutoff: { a: 3, b: 1, c: 2 } },
    { role: 'pull', actor: 'b', cutoff: { b: 4 } },
    { role: 'boot', actor: 'd' },
  ],
};

export const policyFields = {
  selector: z
    .enum(['rfc', 'coverage'])
    .default('rfc')
    .describe('How snapshots rank: by greatest HLC, or first by the number of actors in the cutoff'),
  locking: z
    .enum(['none', 'directory'])
    .default('none')
    .describe("With directory, a lock covers each rename, each sweep and a boot's drop of its own file"),
  coverageBoot: z.enum(COVERAGE_BOOTS).default('headers').meta({
    description: "How a boot chooses under coverage: by headers, as outl does, or by a survey, as the RFC's boot does",
    definedBy: 'snapshots',
  }),
};

const fields = z.object({
  files: z
    .array(file)
    .max(64)
    .nullable()
    .default(DEFAULT_CAST.files)
    .describe('The files at the start; null is an absent directory'),
  log: z
    .array(z.strictObject({ actor: identifier, hlc }))
    .max(256)
    .nullable()
    .default(null)
    .describe('The local op log. Null is four ops with the default files and processes, and none with others'),
  processes: z
    .array(process)
    .max(LETTERS.length)
    .default(DEFAULT_CAST.processes)
    .describe('Each runs once, unless it has "runs". Unnamed ones are P, Q, R and so on'),
  ...policyFields,
  scratchOnError: z
    .enum(SCRATCH_RULES)
    .default('unlink')
    .describe('What a writer does with its scratch file when a call fails. outl unlinks it'),
  unstampedOwn: z.enum(UNSTAMPED_OWN_RULES).default('drop').meta({
    description: 'What a boot does with an unusable file of its own that has no stamp. outl drops it',
    definedBy: 'snapshots',
  }),
  recheck: z
    .enum(['stamp', 'inode', 'open-inode'])
    .default('stamp')
    .describe('What a prune compares: length and mtime, the inode number too, or that of a file which it keeps open'),
  removal: z
    .enum(REMOVALS)
    .default('unlink')
    .describe('With quarantine, a file is renamed before its re-check, and put back if it fails that'),
  naming: z
    .enum(NAMINGS)
    .default('per-actor')
    .describe("With per-write, each snapshot gets a new name, and its writer deletes the actor's older ones"),
  onVanished: z
    .enum(VANISHED_RULES)
    .default('skip')
    .describe('What a boot or a serve does when a file that it listed is gone'),
  newerSchema: z
    .enum(NEWER_SCHEMAS)
    .default('parses')
    .describe('Whether a build can parse a snapshot of a later schema far enough to see that it is one'),
  maxReplays: z.int().min(0).max(256).default(1).describe('How many full replays replays-within-limit allows'),
  daysPass: z.boolean().default(false).describe('Whether days pass between writes, so that scratch files grow old'),
  faults: z
    .array(z.enum(['crash', 'io-error', 'corrupt', 'clock-jump', 'power-loss']))
    .max(16)
    .default([])
    .describe('What may go wrong'),
  maxFaults: z.int().min(1).max(16).default(1).describe('How often each of the faults may strike'),
  ticks: z.int().min(0).max(16).default(1).describe('How often the clock behind mtimes may advance'),
  folder: identifier.default(SNAPSHOT_FOLDER).describe("The directory's own name"),
  flaws: z.array(z.enum(FLAW_NAMES)).max(32).default([]).describe('Rejected rules to use in place of the chosen ones'),
});

export type SnapshotsParams = z.output<typeof fields>;
export type SnapshotsInput = z.input<typeof fields>;

type Cast = Pick<SnapshotsInput, 'files' | 'processes'>;

export function sameCast(first: Cast, second: Cast): boolean {
  return sameData([first.files, first.processes], [second.files, second.processes]);
}

export const params = fields
  .superRefine(({ files, log, processes, folder }, context) => {
    const refuseRepeats = (keys: string[], place: (index: number) => (string | number)[], what: string): void => {
      const index = keys.findIndex((key, at) => keys.indexOf(key) !== at);
      if (index >= 0)
        context.addIssue({ code: 'custom', path: place(index), message: `Two ${what} "${keys[index]}".` });
    };
    const names = (files ?? []).map(({ name }) => resolvePath(name, folder));
    refuseRepeats(names, (index) => ['files', index, 'name'], 'files are named');
    const ids = [DIRECTORY, ...processes.map(processId)];
    refuseRepeats(ids, (index) => ['processes', index - 1, 'name'], 'actors of the system are named');
    const ops = (log ?? []).map((op) => `${op.actor}:${op.hlc}`);
    refuseRepeats(ops, (index) => ['log', index], 'ops are');
  })
  // The default log would make the adoption guard refuse the files of most other casts.
  .overwrite((given) => ({ ...given, log: given.log ?? (sameCast(given, DEFAULT_CAST) ? DEFAULT_CAST.log : []) }));
