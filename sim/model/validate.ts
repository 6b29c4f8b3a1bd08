// Models are loaded without a type check, and a mistake that was ignored could turn into a false "holds".

import { unknownName } from './errors.ts';
import type { Machine } from './machine.ts';
import type { AnyModel } from './model.ts';
import type { Property } from './properties.ts';

const HOOKS = [
  'prepare',
  'system',
  'view',
  'describe',
  'spell',
  'picture',
  'inspect',
  'annotate',
  'names',
  'fromLog',
  'simpler',
  'workload',
  'stats',
] as const;
const MODEL_FIELDS = ['name', 'description', 'params', 'presets', 'properties', ...HOOKS];
export const SYSTEM_FIELDS = [
  'actors',
  'network',
  'budgets',
  'symmetric',
  'starts',
  'constraints',
  'keyOf',
  'byValue',
  'intended',
];

export function refuseUnknown(what: string, names: readonly string[], valid: readonly string[]): void {
  const unknown = names.find((name) => !valid.includes(name));
  if (unknown !== undefined) throw new Error(unknownName(what, unknown, valid));
}

export function isMachine<TMachine extends Machine = Machine>(value: unknown): value is TMachine {
  return typeof (value as { getStateNodeById?: unknown } | undefined)?.getStateNodeById === 'function';
}

export function validateModel(model: AnyModel): void {
  const misplaced = Object.keys(model).find((key) => SYSTEM_FIELDS.includes(key));
  if (misplaced) throw new Error(`"${misplaced}" belongs in what system() returns.`);
  refuseUnknown('field', Object.keys(model), MODEL_FIELDS);
  for (const hook of HOOKS) {
    const optional = hook !== 'system' && model[hook] === undefined;
    if (!optional && typeof model[hook] !== 'function') throw new Error(`"${hook}" must be a function.`);
  }
  for (const [name, preset] of Object.entries(model.presets ?? {})) {
    refuseUnknown(`field of the preset "${name}"`, Object.keys(preset), ['description', 'params', 'only', 'also']);
  }
}

export function validateProperties(properties: readonly Property[]): void {
  if (!Array.isArray(properties)) throw new Error('"properties" must be a list, or a function that returns one.');
  const names = new Set<string>();
  for (const [index, property] of (properties as readonly Property[]).entries()) {
    if (typeof property?.name !== 'string' || !property.kind) {
      throw new Error(`property ${index + 1} is not always, sometimes, eventually or leadsTo with a name first.`);
    }
    const { name } = property;
    if (names.has(name)) throw new Error(`two properties are named "${name}".`);
    names.add(name);
    const conditions =
      'condition' in property ? [property.condition] : [property.goal, property.trigger ?? property.goal];
    for (const condition of conditions) {
      if (!condition?.scope) throw new Error(`the property "${name}" has no condition.`);
      if ('machine' in condition && !(isMachine(condition.machine) && typeof condition.test === 'function')) {
        throw new Error(`the property "${name}": each, some and eachPair take a machine, then a function.`);
      }
    }
  }
}
