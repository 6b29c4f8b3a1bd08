import * as xstate from 'xstate';
import { z } from 'zod';
import type { AnyModel, ParamShape, Params } from '../../sim/viewer.ts';
import {
  type Configuration,
  configure,
  defaultsOf,
  messageOf,
  needsNaming,
  resolveName,
  SCENARIO_FORMAT,
  type Scenario,
  SHARED_GLOBAL,
  type SHARED_MODULES,
  WeftError,
  publicApi as weft,
} from '../../sim/viewer.ts';
import type { CheckRequest, PropertyInfo } from '../check-request.ts';

export interface ModelInfo {
  /** What scenarios in the page call it. */
  readonly key: string;
  readonly name: string;
  readonly description?: string;
  readonly fields: Readonly<Record<string, ParamShape>>;
  readonly defaults: Params;
  readonly presets: readonly { readonly name: string; readonly description: string }[];
}

/** A request, settled. */
export interface Setup {
  readonly properties: readonly PropertyInfo[];
  /** The ticked properties, if they are not those that the preset or the model judges. */
  readonly only?: readonly string[];
  /** The same request as a run of no steps. */
  readonly scenario: Scenario;
}

export const builtIns: readonly AnyModel[] = Object.values(
  import.meta.glob<AnyModel>('../../models/*/*.model.ts', { eager: true, import: 'default' }),
);

const shared: Record<(typeof SHARED_MODULES)[number], unknown> = { 'weft-testbed': weft, xstate, zod: { ...z, z } };
Object.assign(globalThis, { [SHARED_GLOBAL]: shared });

async function evaluate(key: string, code: string): Promise<AnyModel> {
  const url = URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
  try {
    const { default: model } = await import(/* @vite-ignore */ url);
    if (typeof model?.system !== 'function') throw new Error('Expected "export default defineModel({ ... })".');
    return model;
  } catch (error) {
    throw new WeftError(`${key}: Cannot load this model: ${messageOf(error)}`);
  } finally {
    URL.revokeObjectURL(url);
  }
}

function builtIn(key: string): AnyModel {
  if (/[/\\]|\.[cm]?[jt]s$/i.test(key)) {
    throw new WeftError(
      `This scenario's model is the file "${key.slice(0, 200)}", and the page never loads code that a file or link names. If you trust it, run: npx weft view SCENARIO`,
    );
  }
  const names = builtIns.map(({ name }) => name);
  const model = builtIns[names.indexOf(resolveName('model', key, names))];
  if (!model.prepare) return model;
  throw new WeftError(`The ${model.name} model needs its library, which this page does not carry. Run: npx weft view`);
}

/** `code` comes from the host alone. */
export async function loadModel(key: string, code: string | undefined): Promise<AnyModel> {
  const model = code === undefined ? builtIn(key) : await evaluate(key, code);
  await model.prepare?.();
  return model;
}

export function infoOf(model: AnyModel, key = model.name): ModelInfo {
  const { properties = {} } = z.toJSONSchema(model.params, { io: 'input', unrepresentable: 'any' });
  return {
    key,
    name: model.name,
    description: model.description,
    fields: properties as Record<string, ParamShape>,
    defaults: defaultsOf(model),
    presets: Object.entries(model.presets ?? {}).map(([name, { description }]) => ({ name, description })),
  };
}

export function propertiesOf({ properties, judged }: Configuration): PropertyInfo[] {
  return properties.map((property) => {
    const { name, kind, description } = property;
    return { name, kind, description, optIn: needsNaming(property), judged: judged.includes(property) };
  });
}

export function setupOf(model: AnyModel, { model: key, preset, params, ticks }: CheckRequest): Setup {
  const configuration = configure(model, { preset, params });
  const usual = propertiesOf(configuration);
  const properties = usual.map((it) => (Object.hasOwn(ticks, it.name) ? { ...it, judged: ticks[it.name] } : it));
  const ticked = properties.filter(({ judged }) => judged);
  const isUsual = properties.every(({ judged }, at) => judged === usual[at].judged);
  const judge = ticked.flatMap(({ name, kind, optIn }) => (optIn && kind !== 'sometimes' ? name : []));
  return {
    properties,
    only: isUsual ? undefined : ticked.map(({ name }) => name),
    scenario: { format: SCENARIO_FORMAT, model: key, params: configuration.params, steps: [], judge },
  };
}
