import { blameModel, isWeftError, resolveName } from './errors.ts';
import type { AnyModel, Params, Preset } from './model.ts';
import { settleParams } from './params.ts';
import { noDeadlock, type Property } from './properties.ts';
import { validateModel, validateProperties } from './validate.ts';

export interface Selection {
  preset?: string;
  /** Laid over the preset's. */
  params?: Params;
  only?: readonly string[];
}

/** A model with its parameters settled. */
export interface Configuration {
  readonly model: AnyModel;
  /** Every parameter, defaults included, as a file spells it. */
  readonly params: Params;
  /** The same as the model gets them: through its schema's transforms, if it has any. */
  readonly parsed: Params;
  /** All that the model has at these parameters. */
  readonly properties: readonly Property[];
  readonly judged: readonly Property[];
}

function inModel<TResult>(model: AnyModel, run: () => TResult): TResult {
  try {
    return run();
  } catch (error) {
    throw isWeftError(error) ? error : blameModel(`Model ${model.name}`, error);
  }
}

function propertiesOf(model: AnyModel, params: Params): Property[] {
  const own = typeof model.properties === 'function' ? model.properties(params) : model.properties;
  const all = Array.isArray(own) ? [...own, noDeadlock] : own;
  validateProperties(all);
  return [...all];
}

function presetOf(model: AnyModel, name: string | undefined): Preset | undefined {
  const presets = model.presets ?? {};
  return name === undefined ? undefined : presets[resolveName('preset', name, Object.keys(presets))];
}

export function configure(model: AnyModel, selection: Selection = {}): Configuration {
  inModel(model, () => validateModel(model));
  const preset = presetOf(model, selection.preset);
  const { params, parsed } = settleParams(model, preset?.params ?? {}, selection.params ?? {});
  const properties = inModel(model, () => propertiesOf(model, parsed));
  const names = properties.map(({ name }) => name);
  const resolve = (wanted: readonly string[] = []): string[] =>
    wanted.map((name) => resolveName('property', name, names));
  const only = resolve(selection.only?.length ? selection.only : preset?.only);
  const also = only.length > 0 ? [] : resolve(preset?.also);
  const judged = properties.filter(({ name, optIn }) =>
    only.length > 0 ? only.includes(name) : !optIn || also.includes(name),
  );
  return { model, params, parsed, properties, judged };
}
