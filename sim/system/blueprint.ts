import type { AnyStateMachine } from 'xstate';
import { blameModel, isWeftError, unknownName } from '../errors.ts';
import type { ActorSpec } from '../model/actor.ts';
import type { Configuration } from '../model/configure.ts';
import type { SystemSpec } from '../model/model.ts';
import { fifo, type Network } from '../model/network.ts';
import { faultBudgets, inboxKinds } from './kinds.ts';

const MAX_BUDGET = 1_000_000_000;
const ROLES = ['progress', 'optional', 'fault', 'tick'];
const ACTOR_OPTIONS = ['machine', 'input', 'choices', 'accepts', 'invokes', 'ignoreActions', 'canonical'];
const CHOICE_OPTIONS = ['options', 'allows', 'budget', 'role'];
const NETWORK_OPTIONS = ['order', 'drop', 'resend', 'duplicate', 'partition', 'label'];
const SYSTEM_OPTIONS = ['actors', 'network', 'budgets', 'symmetric'];

/** A model's system, checked and with its defaults filled in. */
export interface Blueprint {
  readonly spec: SystemSpec;
  readonly actors: readonly (ActorSpec & { readonly id: string })[];
  readonly network: Network;
  readonly budgets: ReadonlyMap<string, number>;
}

// Models are loaded without a type check, and a mistyped option that was ignored could turn into a false "holds".
function refuseUnknown(what: string, names: readonly string[], valid: readonly string[]): void {
  const unknown = names.find((name) => !valid.includes(name));
  if (unknown !== undefined) throw new Error(unknownName(what, unknown, valid));
}

function isMachine(value: unknown): value is AnyStateMachine {
  return typeof (value as AnyStateMachine | undefined)?.getStateNodeById === 'function';
}

function checkActor(id: string, actor: ActorSpec, { network, budgets }: Omit<Blueprint, 'actors' | 'spec'>): void {
  if (!isMachine(actor?.machine)) throw new Error(`actor ${id} is neither an xstate machine nor actor(machine).`);
  refuseUnknown(`option of actor ${id}`, Object.keys(actor), ACTOR_OPTIONS);
  const reserved = [...inboxKinds(network).map(({ name }) => name), 'after'];
  if (actor.invokes) reserved.push('resolve', 'reject');
  for (const [name, choice] of Object.entries(actor.choices ?? {})) {
    if (!choice) continue;
    if (reserved.includes(name)) throw new Error(`the choice "${name}" of ${id} has the name of a built-in step.`);
    refuseUnknown(`option of the choice "${name}"`, Object.keys(choice), CHOICE_OPTIONS);
    if (choice.role !== undefined) refuseUnknown('role', [choice.role], ROLES);
    if (choice.budget !== undefined) refuseUnknown('budget', [choice.budget], [...budgets.keys()]);
  }
  for (const [name, outcomes] of Object.entries(actor.invokes ?? {})) {
    refuseUnknown(`option of the invoke "${name}"`, Object.keys(outcomes), ['outputs', 'errors']);
  }
}

function draw(spec: SystemSpec): Blueprint {
  refuseUnknown('system option', Object.keys(spec), SYSTEM_OPTIONS);
  const network = spec.network ?? fifo();
  refuseUnknown('network order', [String(network.order)], ['fifo', 'unordered', 'causal']);
  refuseUnknown('network option', Object.keys(network), NETWORK_OPTIONS);
  const budgets = new Map([...Object.entries(spec.budgets ?? {}), ...faultBudgets(network)]);
  for (const [name, limit] of budgets) {
    if (!Number.isInteger(limit) || limit < 0 || limit > MAX_BUDGET) {
      throw new Error(`the budget "${name}" is ${limit}, not a whole number up to ${MAX_BUDGET}.`);
    }
  }
  const actors = Object.entries(spec.actors ?? {}).map(([id, given]) => {
    const actor = isMachine(given) ? { machine: given } : given;
    checkActor(id, actor, { network, budgets });
    return { ...actor, id };
  });
  if (actors.length === 0) throw new Error('it has no actors.');
  refuseUnknown('symmetric actor', spec.symmetric?.flat() ?? [], Object.keys(spec.actors));
  return { spec, actors, network, budgets };
}

export function blueprintOf({ model, params }: Configuration): Blueprint {
  try {
    return draw(model.system(params));
  } catch (error) {
    throw isWeftError(error) ? error : blameModel(`The system of model ${model.name}`, error);
  }
}
