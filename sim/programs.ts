import type { Model, Params } from './model/model.ts';
import { loadCode } from './node/programs/load.ts';
import { type Faults, type ProgramDefinition, programModel } from './programs/model.ts';
import { type Program, programAt } from './programs/program.ts';

export type { StoreCall, Syscall } from './programs/calls/calls.ts';
export { disk } from './programs/disk/machine.ts';
export { noUncaughtError } from './programs/model.ts';
export type { ProcessArgument, Store, VerifyArgument } from './programs/sandbox/facilities.ts';
export { describeStep } from './programs/sentences.ts';
export { store } from './programs/store/machine.ts';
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
