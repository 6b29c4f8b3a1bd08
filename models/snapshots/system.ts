import { type ActorSpec, actor, type SystemSpec } from '../../sim/index.ts';
import { corruptible, DEFAULT_BYTES, diskWith, type InitialFile } from './directory/disk.ts';
import { directory } from './directory/machine.ts';
import { DIRECTORY, type FileParams, type ProcessParams, processId, type SnapshotsParams } from './params.ts';
import { processesOf } from './process/machine.ts';
import { callChoices } from './process/requests.ts';
import { FIRST_SCHEMA, inSchema } from './rules/builds.ts';
import { isChild, resolvePath } from './rules/names.ts';

function initialFile(given: FileParams, folder: string): InitialFile {
  const { body = 'ok', cutoff, stamp = true, ageHours = 0, bytes = DEFAULT_BYTES } = given;
  const hasHeader = cutoff && (body === 'bad-hash' || body.startsWith('newer'));
  return {
    name: resolvePath(given.name, folder),
    body:
      body === 'ok'
        ? inSchema({ kind: body, cutoff: cutoff ?? {} }, given.schema)
        : { kind: body, ...(hasHeader && { cutoff }) },
    // In whole minutes, so that the few ticks of a run cannot age a scratch file past its limit.
    stamp: { length: bytes, mtime: 0 - Math.floor(ageHours * 60) * 60 },
    stamped: stamp,
  };
}

/** A `prune` aimed outside the directory needs something to hit, so a file is put there if `files` has none. */
export function decoys({ files, processes, folder }: SnapshotsParams): string[] {
  const listed = (files ?? []).map(({ name }) => resolvePath(name, folder));
  const targets = new Set(processes.flatMap(({ path }) => (path ? resolvePath(path, folder) : [])));
  return [...targets].filter((name) => !isChild(name) && !listed.includes(name));
}

function fault(budget: string): { role: 'fault'; budget: string } {
  return { role: 'fault', budget };
}

const INODE_NUMBERS = { stamp: 'hidden', inode: 'reused', 'open-inode': 'unique' } as const;

function directoryActor(params: SnapshotsParams): ActorSpec {
  const { files, processes, folder, faults } = params;
  const all: FileParams[] = [...(files ?? []), ...decoys(params).map((name) => ({ name, body: 'garbage' as const }))];
  return actor(directory, {
    input: {
      disk: diskWith(
        all.map((given) => initialFile(given, folder)),
        folder,
        INODE_NUMBERS[params.recheck],
      ),
      naming: params.naming,
      exists: files !== null,
      processes: processes.map(processId),
      remembersDeleted: processes.some(({ role }) => role === 'boot' || role === 'session' || role === 'serve'),
    },
    choices: {
      ...(params.ticks > 0 && { tick: { role: 'tick', budget: 'tick' } }),
      ...(params.daysPass && { day: {} }),
      ...(faults.includes('clock-jump') && {
        'clock-jump': { ...fault('clock-jump'), options: () => [{ hours: 24 }, { hours: -24 }] },
      }),
      ...(faults.includes('corrupt') && {
        corrupt: { ...fault('corrupt'), options: ({ context }) => corruptible(context.disk).map((file) => ({ file })) },
      }),
      ...(faults.includes('power-loss') && {
        'power-loss': { ...fault('power-loss'), options: () => [{ names: 'lost' }, { names: 'kept' }] as const },
      }),
    },
  });
}

function processActor(given: ProcessParams, id: string, params: SnapshotsParams): ActorSpec {
  const { role, cutoff, bytes = DEFAULT_BYTES, path, runs, schema = FIRST_SCHEMA } = given;
  const { selector, locking, naming, unstampedOwn, newerSchema, flaws, faults, folder, log } = params;
  const machine = processesOf(params)[role];
  return actor(machine, {
    input: {
      self: {
        id,
        role,
        directory: DIRECTORY,
        folder,
        policy: { selector, locking, naming, unstampedOwn, flaws },
        build: { schema, newerSchema },
      },
      job: {
        actor: given.actor ?? null,
        log: log ?? [],
        ...(runs && { runs }),
        ...(cutoff && { write: { body: inSchema({ kind: 'ok', cutoff }, schema), bytes, unique: id } }),
        ...(path && { path: path.replace(/^(\.\/+)+/, '') }),
      },
    },
    choices: {
      ...callChoices(machine),
      ...(faults.includes('crash') && { crash: fault('crash') }),
      ...(faults.includes('io-error') && { 'io-error': fault('io-error') }),
    },
  });
}

/** The events of the charts that cannot occur at these parameters. Only a workspace starts and kills a process. */
function switchedOff({ locking, faults }: SnapshotsParams): string[] {
  const withoutFault = { 'power-loss': 'power-off', 'io-error': 'fail', crash: 'exit' };
  return [
    'start',
    'kill',
    ...(locking === 'none' ? ['lock', 'unlock'] : []),
    ...Object.entries(withoutFault).flatMap(([fault, event]) => (faults.some((one) => one === fault) ? [] : event)),
  ];
}

export function system(params: SnapshotsParams): SystemSpec {
  const processes = params.processes.map((given, index) => {
    const id = processId(given, index);
    return [id, processActor(given, id, params)];
  });
  return {
    byValue: true,
    intended: switchedOff(params).map((event) => `event ${event}`),
    actors: { ...Object.fromEntries(processes), [DIRECTORY]: directoryActor(params) },
    budgets: { tick: params.ticks, ...Object.fromEntries(params.faults.map((name) => [name, params.maxFaults])) },
  };
}
