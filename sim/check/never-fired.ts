// A choice that the parameters switch off is meant not to fire, so a report does not list it.
import { z } from 'zod';
import { systemOf } from '../actors/xstate/assemble.ts';
import type { System } from '../kernel/system.ts';
import type { Configuration } from '../model/configure.ts';
import type { Params } from '../model/model.ts';
import { settleParams } from '../model/params.ts';

type Field = { type?: string; enum?: unknown[]; items?: Field };

/** The presets' parameters, and these ones with one of them switched on or over. */
function neighboursOf({ model, params }: Configuration): Params[] {
  const { properties = {} } = z.toJSONSchema(model.params, { io: 'input', unrepresentable: 'any' });
  const switched = Object.entries(properties as Record<string, Field>).flatMap(([name, field]) => {
    const value = params[name];
    const lists = field.items?.enum?.map((item) => [...new Set([value ?? [], item].flat())]);
    const others = field.enum ?? lists ?? (field.type === 'boolean' ? [!value] : value ? [] : [1]);
    return others.map((other) => ({ [name]: other }));
  });
  const presets = Object.values(model.presets ?? {}).map((preset) => preset.params ?? {});
  return [...presets, ...[params, {}].flatMap((base) => switched.map((change) => ({ ...base, ...change })))];
}

function choicesAt({ model }: Configuration, params: Params): string[] {
  try {
    const { actors } = model.system(settleParams(model, params).parsed);
    return Object.values(actors).flatMap((actor) =>
      Object.entries(('choices' in actor && actor.choices) || {}).flatMap(([name, choice]) => (choice ? name : [])),
    );
  } catch {
    // The model refuses these parameters, which nobody has asked for.
    return [];
  }
}

/** Leaves out the choices whose budget is 0, and the events that are choices only at other parameters. */
export function withoutSwitchedOff(neverFired: readonly string[], configuration: Configuration): string[] {
  if (neverFired.length === 0) return [];
  const system: System = systemOf(configuration);
  const actionsNamed = (name: string): System['actions'] => system.actions.filter(({ kind }) => kind === name);
  const isOffered = (name: string): boolean =>
    actionsNamed(name).some(({ budgetSlot }) => system.limits[budgetSlot] !== 0);
  const undeclared = neverFired.filter((name) => actionsNamed(name).length === 0);
  const elsewhere =
    undeclared.length > 0 ? neighboursOf(configuration).flatMap((params) => choicesAt(configuration, params)) : [];
  return neverFired.filter((name) => (undeclared.includes(name) ? !elsewhere.includes(name) : isOffered(name)));
}
