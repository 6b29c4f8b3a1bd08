import { type ProgramDefinition, programModel } from './actors/process/model.ts';
import type { Faults } from './actors/process/params.ts';
import { type Program, programAt } from './actors/process/program.ts';
import { deviceActor } from './devices/actor.ts';
import type { ConnectionsOptions } from './devices/connections/connections.ts';
import type { DiskCall } from './devices/disk/calls.ts';
import type { DiskOptions } from './devices/disk/disk.ts';
import type { HostOptions, Probe } from './devices/host/host.ts';
import type { StoreContext } from './devices/store/store.ts';
import type { CustomActor } from './model/actor.ts';
import type { Model, Params } from './model/model.ts';
import { loadCode } from './node/programs/load.ts';

export { noUncaughtError } from './actors/process/model.ts';
export type { ProcessArgument, Store, VerifyArgument } from './actors/process/sandbox/facilities.ts';
export { describeStep } from './actors/process/sentences.ts';
export type { StoreCall } from './devices/store/store.ts';
export type { Program };
export type Syscall = DiskCall | Probe;

/** A file system, with the clock and the power of the computer that it is in. */
export const disk = (options: DiskOptions & HostOptions = {}): CustomActor => deviceActor('disk', options);

/** An ordered key-value store. `records` is what it holds at first, from a program's `setup`. */
export const store = (options: Partial<StoreContext> = {}): CustomActor => deviceActor('store', options);

/** The network of `node:http`, `fetch` and WebSockets. */
export const connections = (options: ConnectionsOptions = {}): CustomActor => deviceActor('connections', options);

/** A model whose processes are exports of ordinary Node code, on one simulated disk and store. */
export function defineProgramModel<TParams extends Params = Params, TInput extends Params = Params>(
  definition: ProgramDefinition<TParams, TInput>,
): Model<TParams & Faults, TInput & Partial<Faults>> {
  const model = programModel(definition as unknown as ProgramDefinition<Params, Params>, loadCode);
  return model as unknown as Model<TParams & Faults, TInput & Partial<Faults>>;
}

/** For a `defineModel` that has processes beside machines. `code` is `new URL('./FILE', import.meta.url)`. */
export function program(code: URL): Program {
  return programAt(code, loadCode);
}
