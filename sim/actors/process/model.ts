// This folder runs ordinary Node code as actors. A process's code runs in a sandbox (sandbox/, builtins/) on an event loop
// of its own (runtime/), where all that it asks of the world becomes a pending operation. The scheduler picks which one
// happens next (rules.ts), a device carries it out (sim/devices), and the runner gives the code its answer. Code cannot be
// copied, so a process's state is the list of answers that it has had (histories.ts). This file makes a whole model from
// a program's exports.
import { z } from 'zod';
import { deviceActor, firstContext } from '../../devices/actor.ts';
import { budget } from '../../devices/budget.ts';
import { DEVICE_ACTORS, DEVICE_PARAMS, DEVICES } from '../../devices/registry.ts';
import { blameModel } from '../../model/errors.ts';
import type { Model, Params, SystemSpec } from '../../model/model.ts';
import type { Network } from '../../model/network.ts';
import { always, never, type Property } from '../../model/properties.ts';
import type { SystemState } from '../../model/state.ts';
import { refuseUnknown } from '../../model/validate.ts';
import { checkBounds, type LoadedProgram, type Loader, programAt } from './program.ts';
import { describeStep } from './sentences.ts';
import { type Bounds, type ProcessContext, UNCAUGHT_SIGNAL, UNVERIFIED_SIGNAL } from './state.ts';

const FIELDS = `name description code setup processes verify params presets properties network bounds liveInstances
  view describe fromLog`.split(/\s+/);
const RESERVED_IDS = [...DEVICE_ACTORS, 'verify'];

const faults = z.object({
  kills: budget('How many times a process may be killed between two steps'),
  ...DEVICE_PARAMS,
  ioErrors: budget('How many calls on the disk or the store may fail with EIO or ENOSPC'),
  shortWrites: budget('How many calls of write may take only half of their bytes, and return that count'),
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
  const { kills, powerLosses, ioErrors, shortWrites } = params as Faults;
  const seed = setup === undefined ? {} : program.setup(setup, params);
  const { text } = program.code().bundle;
  const endShows = kills + powerLosses > 0 || /\bkill\b/.test(text);
  const common = { params, bounds, liveInstances, watched: true, endShows };
  const budgets = { kills, ioErrors, shortWrites };
  const spent = Object.fromEntries(Object.entries(budgets).flatMap(([name, size]) => (size > 0 ? [[name, name]] : [])));
  const processes = processesOf(definition, params);
  const awaits = processes.map(([id]) => id);
  const options = { ...seed, ...Object.fromEntries(Object.keys(DEVICE_PARAMS).map((name) => [name, params[name]])) };
  const used = DEVICES.filter(({ namedBy }) => namedBy?.test(text) ?? true);
  return {
    actors: {
      ...Object.fromEntries(
        processes.map(([id, entry, restart]) => [id, program.actor({ ...common, ...spent, entry, restart })]),
      ),
      ...Object.fromEntries(used.map(({ actor }) => [actor, deviceActor(actor, options)])),
      ...(verify !== undefined && { verify: program.actor({ ...common, entry: verify, awaits }) }),
    },
    network: settled(definition.network, params),
    budgets,
    // A process that makes no call has still run, as it started.
    intended: ['no steps'],
  };
}

/** How each process has ended so far, and what the devices hold. */
function viewOf(state: SystemState): unknown {
  const processes = state.ids
    .filter((id) => !DEVICE_ACTORS.includes(id))
    .map((id) => {
      const { value, error } = state.actor(id).context as ProcessContext;
      return [id, { status: state.actor(id).value, value, error: error?.message }];
    });
  const contextOf = (id: string): object => (state.ids.includes(id) ? state.actor(id).context : firstContext(id, {}));
  const views = DEVICES.map((device) => device.view?.(contextOf(device.actor)));
  return Object.assign({ processes: Object.fromEntries(processes) }, ...views);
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
