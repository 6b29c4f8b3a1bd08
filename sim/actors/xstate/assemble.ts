// Turns a model's xstate machines into a System, whose kernel knows only pure functions from a local state and an event
// to a reaction. This file checks what the model declares, and builds two such behaviours for each actor.
//
// One is the actor's machine with its children (behaviour.ts). For each event, step.ts puts a stand-in for xstate's
// running actor (member.ts) round each snapshot and lets them talk, and settle.ts turns what is left into a local state.
// Timers, invokes and choices do not happen by themselves: rules.ts offers them to the scheduler as steps.
//
// The other is the actor's inbox (inbox.ts), a machine of Weft's own that holds the messages on their way to it.
// network.ts offers its deliveries and faults as steps.
import { distance } from 'fastest-levenshtein';
import type { Behaviour, Creator } from '../../kernel/behaviour.ts';
import { type Parts, System } from '../../kernel/system.ts';
import type { Choice } from '../../model/actor.ts';
import type { Configuration } from '../../model/configure.ts';
import { blameModel, isWeftError } from '../../model/errors.ts';
import { inFormatOf } from '../../model/format-1.ts';
import type { SystemSpec } from '../../model/model.ts';
import { fifo } from '../../model/network.ts';
import { isMachine, refuseUnknown, SYSTEM_FIELDS } from '../../model/validate.ts';
import { machineBehaviour } from './behaviour.ts';
import { checkXstate } from './canary.ts';
import { childMachinesOf, covers, descriptorsOf, hasAsyncRule, nodesOf } from './chart.ts';
import type { MachineSpec } from './family.ts';
import { faultBudgets, inboxBehaviour, inboxRules } from './network.ts';
import { actorRules } from './rules.ts';

const MAX_BUDGET = 1_000_000_000;
const ROLES = ['progress', 'optional', 'fault', 'tick'];
const ACTOR_OPTIONS = [
  'machine',
  'input',
  'choices',
  'accepts',
  'invokes',
  'ignoreActions',
  'canonical',
  'random',
  'crash',
  'mutates',
  'byValue',
];
const CHOICE_OPTIONS = ['options', 'allows', 'budget', 'role'];
const INVOKE_OPTIONS = ['outputs', 'errors', 'sends', 'choices', 'role', 'budget'];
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

/** A chart may lack a choice that others share. But it may not handle a near miss of it, which is no choice. */
function refuseMistyped(id: string, name: string, { machine, choices = {} }: MachineSpec): void {
  const descriptors = descriptorsOf(nodesOf(machine.root));
  if (covers(descriptors, name)) return;
  const letters = (text: string): string => [...text.toLowerCase().replace(/[\W_]/g, '')].sort().join('');
  const meant = descriptors.find(
    (type) =>
      !(type in choices) && (letters(type) === letters(name) || (name.length > 3 && distance(type, name) === 1)),
  );
  if (meant) throw new Error(`no state of ${id} handles its choice "${name}". Did you mean "${meant}"?`);
}

function checkActor(id: string, actor: MachineSpec, { network, budgets }: Pick<Parts, 'network' | 'budgets'>): void {
  if (!isMachine(actor?.machine)) throw new Error(`actor ${id} is neither an xstate machine nor actor(machine).`);
  refuseUnknown(`option of actor ${id}`, Object.keys(actor), ACTOR_OPTIONS);
  checkXstate(actor.machine);
  if ([actor.machine, ...childMachinesOf(actor.machine)].some(hasAsyncRule))
    throw new Error(`${id} has an async guard or assign, which xstate does not await.`);
  const reserved = [...inboxRules(network).map(({ name }) => name), 'after'];
  if (actor.invokes) reserved.push('resolve', 'reject', 'sendBack');
  if (actor.crash) reserved.push('crash');
  for (const [name, choice] of Object.entries(actor.choices ?? {})) {
    if (!choice) continue;
    if (reserved.includes(name)) throw new Error(`the choice "${name}" of ${id} has the name of a built-in step.`);
    checkChoice(id, name, choice, budgets);
    refuseMistyped(id, name, actor);
  }
  for (const [name, entry] of Object.entries(actor.invokes ?? {})) {
    refuseUnknown(`option of the invoke "${name}"`, Object.keys(entry), INVOKE_OPTIONS);
    const { outputs, errors, sends, choices, role, budget } = entry;
    if (!outputs && !errors && !sends && !choices)
      throw new Error(`the invoke "${name}" lists no outputs and no errors.`);
    checkChoice(id, name, { role, budget }, budgets);
    for (const [event, choice] of Object.entries(choices ?? {})) if (choice) checkChoice(name, event, choice, budgets);
  }
  const { random, crash } = actor;
  if (random && !(Array.isArray(random) && random.length > 0 && random.every((draw) => draw >= 0 && draw < 1))) {
    throw new Error(`"random" of ${id} must list numbers from 0 up to, but not including, 1.`);
  }
  if (!crash) return;
  refuseUnknown(`option of the crash of ${id}`, Object.keys(crash), ['keeps', 'budget', 'inbox']);
  if (!Array.isArray(crash.keeps)) throw new Error(`the crash of ${id} needs "keeps": the fields that survive it.`);
  refuseUnknown('fate of the inbox', [crash.inbox ?? 'kept'], ['kept', 'lost']);
  checkChoice(id, 'crash', { budget: crash.budget }, budgets);
}

function checkStarts({ starts, actors }: SystemSpec): void {
  if (starts === undefined) return;
  if (!Array.isArray(starts) || starts.length === 0) throw new Error('"starts" must list at least one set of inputs.');
  for (const inputs of starts) refuseUnknown('actor in "starts"', Object.keys(inputs), Object.keys(actors));
}

function partsOf(spec: SystemSpec, { arrivals, skips = [] }: Merging): Parts {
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
  checkStarts(spec);
  if (!Array.isArray(spec.intended ?? [])) throw new Error('"intended" must be a list, such as ["field error"].');
  const behaviourOf = (id: string, given: SystemSpec['actors'][string]): Behaviour => {
    if (given && 'behaviour' in given) return (given.behaviour as Creator)(id, ids, skips);
    const actor = (isMachine(given) ? { machine: given } : given) as MachineSpec;
    checkActor(id, actor, { network, budgets });
    return machineBehaviour(id, { byValue: spec.byValue, ...actor }, actorRules(actor), ids);
  };
  const behaviours = ids.map((id) => behaviourOf(id, spec.actors[id]));
  // A survey has to tell a message that is under way from one that has arrived and may come again.
  const isSurveyed = behaviours.some(({ listens }) => listens);
  const actors = ids.map((id, index) => ({
    id,
    behaviour: behaviours[index],
    inbox: inboxBehaviour(id, network, !arrivals || isSurveyed),
  }));
  return { spec, actors, network, budgets };
}

/** What a search may leave out of its states, as long as it shows that this changes nothing. */
export interface Merging {
  readonly representations?: boolean;
  readonly arrivals?: boolean;
  /** Kinds of step that seldom change anything. */
  readonly skips?: readonly string[];
}

export function systemOf({ model, params, parsed }: Configuration, merges: Merging = {}): System {
  try {
    return new System(
      inFormatOf(params, () => partsOf(model.system(parsed), merges)),
      merges.representations,
    );
  } catch (error) {
    throw isWeftError(error) ? error : blameModel(`The system of model ${model.name}`, error);
  }
}
