import { type Faults, type ProgramDefinition, programModel } from './actors/process/model.ts';
import { type Program, programAt } from './actors/process/program.ts';
import type { Model, Params } from './model/model.ts';
import { loadCode } from './node/programs/load.ts';

export type { StoreCall, Syscall } from './actors/process/calls/calls.ts';
export { noUncaughtError } from './actors/process/model.ts';
export type { ProcessArgument, Store, VerifyArgument } from './actors/process/sandbox/facilities.ts';
export { describeStep } from './actors/process/sentences.ts';
export { disk } from './devices/disk/machine.ts';
export { store } from './devices/store/machine.ts';
export type { Program };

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
