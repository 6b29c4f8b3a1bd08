import type { Behaviour, customActor } from '../kernel/behaviour.ts';
import { type Parts, System } from '../kernel/system.ts';
import type { ActorSpec, Choice } from '../model/actor.ts';
import type { Configuration } from '../model/configure.ts';
import { blameModel, isWeftError } from '../model/errors.ts';
import type { SystemSpec } from '../model/model.ts';
import { fifo, isLasting, type Network } from '../model/network.ts';
import { isMachine, refuseUnknown, SYSTEM_FIELDS } from '../model/validate.ts';
import { machineBehaviour } from './behaviour.ts';
import { hasAsyncRule } from './chart.ts';
import { type InboxContext, inbox, tidy } from './inbox.ts';
import { actorRules, faultBudgets, inboxRules } from './rules.ts';

const MAX_BUDGET = 1_000_000_000;
const ROLES = ['progress', 'optional', 'fault', 'tick'];
const ACTOR_OPTIONS = ['machine', 'input', 'choices', 'accepts', 'invokes', 'ignoreActions', 'canonical'];
const CHOICE_OPTIONS = ['options', 'allows', 'budget', 'role'];
const NETWORK_OPTIONS = ['order', 'drop', 'resend', 'duplicate', 'partition', 'label'];

function checkChoice(id: string, name: string, choice: Choice, budgets: Parts['budgets']): void {
  const what = `the choice "${name}" of ${id}`;
  const listed = typeof choice.options === 'function';
  if (typeof choice !== 'object' || Array.isArray(choice) || (!listed && (choice.options || choice.allows))) {
    throw new Error(`${what} must be {} or, if its event carries data, { options: (state) => [...] }.`);
  }
  refuseUnknown(`option of ${what}`, Object.keys(choice), CHOICE_OPTIONS);
  if (choice.role !== undefined) refuseUnknown('role', [choice.role], ROLES);
  if (choice.budget !== undefined) refuseUnknown('budget', [choice.budget], [...budgets.keys()]);
}

function checkActor(id: string, actor: ActorSpec, { network, budgets }: Pick<Parts, 'network' | 'budgets'>): void {
  if (!isMachine(actor?.machine)) throw new Error(`actor ${id} is neither an xstate machine nor actor(machine).`);
  refuseUnknown(`option of actor ${id}`, Object.keys(actor), ACTOR_OPTIONS);
  if (hasAsyncRule(actor.machine)) throw new Error(`${id} has an async guard or assign, which xstate does not await.`);
  const reserved = [...inboxRules(network).map(({ name }) => name), 'after'];
  if (actor.invokes) reserved.push('resolve', 'reject');
  for (const [name, choice] of Object.entries(actor.choices ?? {})) {
    if (!choice) continue;
    if (reserved.includes(name)) throw new Error(`the choice "${name}" of ${id} has the name of a built-in step.`);
    checkChoice(id, name, choice, budgets);
  }
  for (const [name, outcomes] of Object.entries(actor.invokes ?? {})) {
    refuseUnknown(`option of the invoke "${name}"`, Object.keys(outcomes), ['outputs', 'errors']);
    if (!outcomes.outputs && !outcomes.errors) throw new Error(`the invoke "${name}" lists no outputs and no errors.`);
  }
}

function inboxOf(self: string, network: Network): Behaviour {
  const input = { self, order: network.order, lasting: isLasting(network), resend: network.resend === true };
  const canonical = (context: InboxContext): InboxContext => ({
    ...context,
    queue: tidy(context, context.queue),
    down: context.down.toSorted(),
  });
  return machineBehaviour(self, { machine: inbox, input, canonical }, inboxRules(network), []);
}

function partsOf(spec: SystemSpec): Parts {
  refuseUnknown('system option', Object.keys(spec), SYSTEM_FIELDS);
  const network = spec.network ?? fifo();
  if (!['fifo', 'unordered', 'causal'].includes(network.order)) {
    throw new Error('its network must be fifo(), unordered() or causal().');
  }
  refuseUnknown('network option', Object.keys(network), NETWORK_OPTIONS);
  const budgets = new Map([...Object.entries(spec.budgets ?? {}), ...faultBudgets(network)]);
  for (const [name, limit] of budgets) {
    if (!Number.isInteger(limit) || limit < 0 || limit > MAX_BUDGET) {
      throw new Error(`the budget "${name}" is ${limit}, not a whole number up to ${MAX_BUDGET}.`);
    }
  }
  const ids = Object.keys(spec.actors ?? {});
  if (ids.length === 0) throw new Error('it has no actors.');
  refuseUnknown('symmetric actor', spec.symmetric?.flat() ?? [], ids);
  const behaviourOf = (id: string, given: SystemSpec['actors'][string]): Behaviour => {
    if (given && 'behaviour' in given) return (given.behaviour as Parameters<typeof customActor>[0])(id, ids);
    const actor = isMachine(given) ? { machine: given } : given;
    checkActor(id, actor, { network, budgets });
    return machineBehaviour(id, actor, actorRules(actor), ids);
  };
  const actors = ids.map((id) => ({ id, behaviour: behaviourOf(id, spec.actors[id]), inbox: inboxOf(id, network) }));
  return { spec, actors, network, budgets };
}

export function systemOf({ model, params }: Configuration): System {
  try {
    return new System(partsOf(model.system(params)));
  } catch (error) {
    throw isWeftError(error) ? error : blameModel(`The system of model ${model.name}`, error);
  }
}
