import { type Configuration, configure } from '../../model/configure.ts';
import { WeftError } from '../../model/errors.ts';
import { InputError } from '../../model/input.ts';
import type { AnyModel, Params } from '../../model/model.ts';
import { respellParams } from '../../model/params.ts';
import { parseJson, placeOf } from '../../trace/json.ts';
import type { ModelFlags } from '../support/options.ts';

function parseSetting(setting: string): Params {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(setting) ?? [];
  if (key === undefined) throw new WeftError(`--set ${setting}: Expected key=value.`);
  try {
    return { [key.trim()]: JSON.parse(value) };
  } catch {
    return { [key.trim()]: value };
  }
}

/** Names the setting in full if a shell seems to have mangled it: cmd passes ' on, and every shell takes a bare " away. */
function placeOfSetting(settings: readonly string[]): string {
  const mangled = settings.find((setting) => /^'|=\s*('|[[{](?!.*").*(?!true|false|null)\b[a-z])/is.test(setting));
  return mangled === undefined ? '--set' : `--set ${mangled} (as the shell passed it; --params FILE needs no quotes)`;
}

function placed<TResult>(place: (error: InputError) => string, work: () => TResult): TResult {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new WeftError(`${place(error)}: ${error.message}`) : error;
  }
}

export function settingsFrom(model: AnyModel, set: readonly string[]): Params[] {
  return set.map((setting) =>
    placed(
      () => placeOfSetting([setting]),
      () => respellParams(model, parseSetting(setting)),
    ),
  );
}

/** The preset, then the file, then each `--set`. A message names the one at fault. */
export function configureFrom(model: AnyModel, flags: ModelFlags, paramsText = '{}'): Configuration {
  const { preset, only, params: file = '', set = [] } = flags;
  const inFile = ({ path }: InputError): string => placeOf(paramsText, file, path);
  const fromFile = placed(inFile, () => respellParams(model, parseJson(paramsText, file) as Params));
  const settings = settingsFrom(model, set);
  const fromSet: Params = Object.assign({}, ...settings);
  const source = (error: InputError): string => {
    const name = String(error.path[0]);
    if (Object.hasOwn(fromSet, name)) return placeOfSetting(set.filter((_, at) => Object.hasOwn(settings[at], name)));
    return Object.hasOwn(fromFile, name) ? inFile(error) : `The parameters of ${model.name}`;
  };
  return placed(source, () => configure(model, { preset, only, params: { ...fromFile, ...fromSet } }));
}
