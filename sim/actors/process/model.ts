// This folder runs ordinary Node code as actors. A process's code runs in a sandbox (sandbox/, builtins/) on an event loop
// of its own (runtime/), where all that it asks of the world becomes a pending operation. The scheduler picks which one
// happens next (rules.ts), a device carries it out (sim/devices), and the runner gives the code its answer. Code cannot be
// copied, so a process's state is the list of answers that it has had (histories.ts). This file makes a whole model from
// a program's exports.
import type { z } from 'zod';
import type { DeviceContext } from '../../devices/actor.ts';
import { type HostName, hostActors, hostOf, placedOn } from '../../devices/hosts.ts';
import { DEVICE_ACTORS, DEVICE_PARAMS, devicesOf } from '../../devices/registry.ts';
import type { CustomActor } from '../../model/actor.ts';
import { blameModel } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Model, Params, SystemSpec } from '../../model/model.ts';
import type { Network } from '../../model/network.ts';
import { always, never, type Property } from '../../model/properties.ts';
import type { SystemState } from '../../model/state.ts';
import { refuseUnknown } from '../../model/validate.ts';
import type { Workload } from '../../model/workload.ts';
import { type Entry, type Process, type ProcessEntry, processOf } from './entries.ts';
import { notesOn } from './notes.ts';
import { type Faults, paramsOf } from './params.ts';
import { checkBounds, type LoadedProgram, type Loader, programAt } from './program.ts';
import { RACE } from './races.ts';
import { describeStep } from './sentences.ts';
import { type Bounds, type ProcessContext, UNCAUGHT_SIGNAL, UNVERIFIED_SIGNAL } from './state.ts';

const FIELDS = `name description code setup processes verify params presets properties network bounds liveInstances
  view describe fromLog workload`.split(/\s+/);
/** A program's runs end by themselves, so faults may strike up to their last step. */
const WORKLOAD: Workload = { steps: LIMITS.steps / 2, spreadFaults: true };
const RESERVED_IDS = [...DEVICE_ACTORS, 'verify'];

type Each<TParams, TValue> = TValue | ((params: TParams) => TValue);

export interface ProgramDefinition<TParams, TInput>
  extends Pick<
    Model<TParams & Faults, TInput & Partial<Faults>>,
    'name' | 'description' | 'presets' | 'view' | 'describe' | 'fromLog' | 'workload'
  > {
  /** `new URL('./FILE', import.meta.url)`, spelled just so if the viewer is to show it. */
  code: URL;
  /** Runs alone first, with no faults. */
  setup?: Entry;
  /** By actor id. */
  processes: Each<TParams & Faults, Readonly<Record<string, ProcessEntry>>>;
  /** Runs at rest, once every export but a server's has returned or been killed. */
  verify?: Entry;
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
  description: 'At rest, verify neither throws nor returns false.',
});

/** Only a search can tell whether that step is called for. */
function withoutRaces(workload: Workload): Workload {
  const { weight = () => 1 } = workload;
  return { ...workload, weight: (action) => (action.kind === RACE ? 0 : weight.call(workload, action)) };
}

function settled<TValue extends object | undefined>(given: Each<Params & Faults, TValue>, params: Params): TValue {
  return typeof given === 'function' ? given(params as Params & Faults) : given;
}

function processesOf(definition: Definition, params: Params): [id: string, process: Process][] {
  const entries = Object.entries(settled(definition.processes, params) ?? {});
  if (entries.length === 0)
    throw new Error('"processes" must give at least one actor id with the export that it runs.');
  return entries.map(([id, given]) => {
    if (RESERVED_IDS.includes(id.split('@')[0])) throw new Error(`the id "${id}" is taken. Give that process another.`);
    return [id, processOf(`the process ${id}`, given, ['restart', 'server'])];
  });
}

function hasRestarts(definition: Definition, params: Params): boolean {
  const entries = Object.values(settled(definition.processes, params) ?? {});
  return entries.some((entry) => typeof entry === 'object' && entry?.restart);
}

function systemOf(definition: Definition, program: LoadedProgram, params: Params): SystemSpec {
  const { bounds, liveInstances } = definition;
  const [setup, verify] = (['setup', 'verify'] as const).map((name) =>
    definition[name] === undefined ? undefined : processOf(name, definition[name]),
  );
  const { kills, ioErrors, shortWrites, repeats, latencyMs } = params as Faults;
  const processes = processesOf(definition, params);
  const places = [...processes.map(([, { host }]) => host), ...(verify ? [verify.host] : [])];
  const hosts = [...new Set(places)];
  if (setup && !hosts.includes(setup.host))
    throw new Error('setup runs on a host that no process is on. Give it as { run, host }, with the host of one.');
  const seed = setup ? program.setup(setup.entry, params, { tab: setup.tab }) : {};
  const loop = { repeats, latencyMs: latencyMs ?? undefined };
  const common = { params, bounds, liveInstances, watched: true, ...loop };
  const budgets = { kills, ioErrors, shortWrites };
  const spent = Object.fromEntries(Object.entries(budgets).flatMap(([name, size]) => (size > 0 ? [[name, name]] : [])));
  const awaits = processes.map(([id]) => id);
  const options = Object.fromEntries(Object.keys(DEVICE_PARAMS).map((name) => [name, params[name]]));
  const actorOf = ({ host, ...process }: Process, more: object): CustomActor =>
    program.actor({
      ...common,
      ...placedOn(host),
      isAlone: places.indexOf(host) === places.lastIndexOf(host),
      ...process,
      ...more,
    });
  return {
    actors: {
      ...Object.fromEntries(processes.map(([id, process]) => [id, actorOf(process, spent)])),
      ...hostActors(hosts, options, seed, setup?.host),
      ...(verify && { verify: actorOf(verify, { awaits }) }),
    },
    network: settled(definition.network, params),
    budgets,
    // A process that makes no call has still run, as it started.
    intended: ['no steps'],
  };
}

/** How each process has ended so far, and what the devices hold. */
function viewOf(state: SystemState): unknown {
  const processes: Record<string, object> = {};
  const held = new Map<HostName, object>();
  for (const id of state.ids) {
    const { value: status, context } = state.actor(id);
    const { deviceActor, value, error } = context as Partial<DeviceContext & ProcessContext>;
    if (deviceActor === undefined) processes[id] = { status, value, error: error?.message };
    for (const { view } of devicesOf(deviceActor))
      held.set(hostOf(id), { ...held.get(hostOf(id)), ...view?.(context) });
  }
  const named = [...held].filter(([host]) => host !== undefined);
  return { processes, ...held.get(undefined), ...(named.length > 0 && { hosts: Object.fromEntries(named) }) };
}

export function programModel(definition: Definition, load: Loader): Model {
  const {
    name,
    description,
    presets,
    view = viewOf,
    describe,
    fromLog,
    workload,
  } = definition as Definition & Partial<Model>;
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
      workload: (params) => withoutRaces({ ...WORKLOAD, ...workload?.(params) }),
      params: paramsOf(definition.params, (params) => hasRestarts(definition, params)),
      prepare: program.prepare,
      system: (params) => systemOf(definition, program, params),
      properties: (params) => [
        ...(definition.verify === undefined ? [] : [verified]),
        noUncaughtError,
        ...(settled(definition.properties, params) ?? []),
      ],
      describe: (record, params) => describe?.(record, params) ?? describeStep(record),
      annotate: notesOn,
    };
  } catch (error) {
    throw blameModel(`Model ${name}`, error);
  }
}
