import { z } from 'zod';
import { contentsOf } from '../../devices/disk/losses.ts';
import { type DiskContext, disk } from '../../devices/disk/machine.ts';
import { type Records, store } from '../../devices/store/machine.ts';
import { blameModel } from '../../model/errors.ts';
import type { Model, Params, SystemSpec } from '../../model/model.ts';
import type { Network } from '../../model/network.ts';
import { always, never, type Property } from '../../model/properties.ts';
import type { SystemState } from '../../model/state.ts';
import { refuseUnknown } from '../../model/validate.ts';
import { type Bounds, type ProcessContext, UNCAUGHT_SIGNAL, UNVERIFIED_SIGNAL } from './process/state.ts';
import { checkBounds, type LoadedProgram, type Loader, programAt } from './program.ts';
import { describeStep } from './sentences.ts';
import { count, textOf } from './wording.ts';

const MAX_FAULTS = 100;
const MAX_STALL = 10 ** 12;
const FIELDS = `name description code setup processes verify params presets properties network bounds liveInstances
  view describe fromLog`.split(/\s+/);
const RESERVED_IDS = ['disk', 'store', 'verify'];

const budget = (description: string) => z.int().min(0).max(MAX_FAULTS).default(0).describe(description);
const faults = z.object({
  kills: budget('How many times a process may be killed between two steps'),
  powerLosses: budget('How many times the power may fail, which ends every process and may undo unsynced changes'),
  ioErrors: budget('How many calls on the disk or the store may fail with EIO or ENOSPC'),
  shortWrites: budget('How many calls of write may take only half of their bytes, and return that count'),
  stallMs: z.int().min(0).max(MAX_STALL).default(0).describe('How long the computer may stand still, once'),
});

export type Faults = z.output<typeof faults>;

/** An export's name, or the name and whether the process starts again after a kill or a power loss. */
export type ProcessEntry = string | { run: string; restart?: boolean };

type Each<TParams, TValue> = TValue | ((params: TParams) => TValue);

export interface ProgramDefinition<TParams, TInput>
  extends Pick<
    Model<TParams & Faults, TInput & Partial<Faults>>,
    'name' | 'description' | 'presets' | 'view' | 'describe' | 'fromLog'
  > {
  /** `new URL('./FILE', import.meta.url)`, spelled just so if the viewer is to show it. */
  code: URL;
  /** Runs alone first, with no faults. */
  setup?: string;
  /** By actor id. */
  processes: Each<TParams & Faults, Readonly<Record<string, ProcessEntry>>>;
  /** Runs alone once every process is over. */
  verify?: string;
  /** Beside `kills` and the other faults, or in their place, to give them other defaults. */
  params?: z.ZodType<TParams, TInput>;
  /** Beside `verified`, `no-uncaught-error` and `no-deadlock`. */
  properties?: Each<TParams & Faults, readonly Property[]>;
  network?: Each<TParams & Faults, Network>;
  bounds?: Partial<Bounds>;
  /** How many instances of each process are kept to go on from. More are faster, and take more memory. */
  liveInstances?: number;
}

type Definition = ProgramDefinition<Params, Params>;

export const noUncaughtError: Property = always('no-uncaught-error', never(UNCAUGHT_SIGNAL), {
  description: 'No export rejects, and no process has an uncaught exception or an unhandled rejection.',
});

const verified = always('verified', never(UNVERIFIED_SIGNAL), {
  description: 'Once every process is over, verify does not throw.',
});

function settled<TValue extends object | undefined>(given: Each<Params & Faults, TValue>, params: Params): TValue {
  return typeof given === 'function' ? given(params as Params & Faults) : given;
}

function processesOf(definition: Definition, params: Params): [id: string, run: string, restart: boolean][] {
  const entries = Object.entries(settled(definition.processes, params) ?? {});
  if (entries.length === 0)
    throw new Error('"processes" must give at least one actor id with the export that it runs.');
  return entries.map(([id, given]) => {
    const entry = typeof given === 'string' ? { run: given } : given;
    if (RESERVED_IDS.includes(id)) throw new Error(`the id "${id}" is taken. Give that process another.`);
    refuseUnknown(`field of the process ${id}`, Object.keys(entry ?? {}), ['run', 'restart']);
    if (typeof entry?.run !== 'string')
      throw new Error(`the process ${id} must be an export's name, or { run, restart }.`);
    return [id, entry.run, entry.restart === true];
  });
}

function systemOf(definition: Definition, program: LoadedProgram, params: Params): SystemSpec {
  const { setup, verify, bounds, liveInstances } = definition;
  const { kills, powerLosses, ioErrors, shortWrites, stallMs } = params as Faults;
  const seed = setup === undefined ? {} : program.setup(setup, params);
  const { text } = program.code().bundle;
  const endShows = kills + powerLosses > 0 || /\bkill\b/.test(text);
  const common = { params, bounds, liveInstances, watched: true, endShows };
  const budgets = { kills, ioErrors, shortWrites };
  const spent = Object.fromEntries(Object.entries(budgets).flatMap(([name, size]) => (size > 0 ? [[name, name]] : [])));
  const processes = processesOf(definition, params);
  const awaits = processes.map(([id]) => id);
  return {
    actors: {
      ...Object.fromEntries(
        processes.map(([id, entry, restart]) => [id, program.actor({ ...common, ...spent, entry, restart })]),
      ),
      disk: disk({ ...seed, powerLosses, stallMs }),
      // Code that never names the store is spared an idle lane in its diagrams.
      ...(/\bstore\b/.test(text) && { store: store(seed) }),
      ...(verify !== undefined && { verify: program.actor({ ...common, entry: verify, awaits }) }),
    },
    network: settled(definition.network, params),
    budgets,
  };
}

/** How each process has ended so far, and what the disk and the store hold. */
function viewOf(state: SystemState): unknown {
  const show = (data: string): string => textOf(data) ?? count(data.length, 'byte');
  const processes = state.ids
    .filter((id) => id !== 'disk' && id !== 'store')
    .map((id) => {
      const { value, error } = state.actor(id).context as ProcessContext;
      return [id, { status: state.actor(id).value, value, error: error?.message }];
    });
  const records: Records = state.ids.includes('store') ? state.actor('store').context.records : [];
  const files = [...contentsOf((state.actor('disk').context as DiskContext).volume)];
  return {
    processes: Object.fromEntries(processes),
    files: Object.fromEntries(files.flatMap(([path, data]) => (data === null ? [] : [[path, show(data)]]))),
    store: Object.fromEntries(records.map(([key, data]) => [key, show(data)])),
  };
}

function paramsOf({ params }: Definition): Model['params'] {
  if (params === undefined) return faults;
  if (!('safeExtend' in params)) throw new Error('"params" must be a z.object({ ... }).');
  const own = params as z.ZodObject;
  return own.safeExtend(Object.fromEntries(Object.entries(faults.shape).filter(([name]) => !(name in own.shape))));
}

export function programModel(definition: Definition, load: Loader): Model {
  const { name, description, presets, view = viewOf, describe, fromLog } = definition as Definition & Partial<Model>;
  try {
    refuseUnknown('field', Object.keys(definition), FIELDS);
    checkBounds(definition.bounds);
    const program = programAt(definition.code, load);
    return {
      name,
      description,
      presets,
      view,
      fromLog,
      params: paramsOf(definition),
      prepare: program.prepare,
      system: (params) => systemOf(definition, program, params),
      properties: (params) => [
        ...(definition.verify === undefined ? [] : [verified]),
        noUncaughtError,
        ...(settled(definition.properties, params) ?? []),
      ],
      describe: (record, params) => describe?.(record, params) ?? describeStep(record),
    };
  } catch (error) {
    throw blameModel(`Model ${name}`, error);
  }
}
