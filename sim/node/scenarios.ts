import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { isWeftError, WeftError } from '../model/errors.ts';
import type { Scenario } from '../model/scenario.ts';
import { migrate } from '../trace/migrations/migrate.ts';
import { formatForSaving, parseScenario } from '../trace/parse.ts';
import { onFile, readText, writeNewText, writeText } from './files.ts';
import { type LoadedModel, loadModel } from './models.ts';

const FAILURES_FOLDER = 'weft-failures';

export interface ScenarioFile {
  scenario: Scenario;
  loaded: LoadedModel;
}

export function filesUnder(folder: string, wanted = /(?<!\.itf)\.jsonc?$/i): string[] {
  return onFile(folder, 'read', () => readdirSync(folder, { withFileTypes: true }))
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .sort((first, second) => (first.name < second.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return filesUnder(path, wanted);
      return wanted.test(entry.name) ? [path] : [];
    });
}

/** Files as given, and folders opened to any depth. A missing file or an empty folder stays, to fail when read. */
export function scenarioFiles(paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    const inside = existsSync(path) && statSync(path).isDirectory() ? filesUnder(path) : [];
    return inside.length > 0 ? inside : [path];
  });
}

/** Puts the file's name before whatever is wrong with it. */
export async function inFile<TResult>(file: string, work: () => TResult | Promise<TResult>): Promise<TResult> {
  try {
    return await work();
  } catch (error) {
    if (isWeftError(error)) error.message = `${file}: ${error.message}`;
    throw error;
  }
}

/** Reads a scenario into today's format, and loads the model that it names. Every message names the file. */
export async function readScenario(file: string): Promise<ScenarioFile> {
  if (existsSync(file) && statSync(file).isDirectory()) {
    const cause = filesUnder(file).length > 0 ? 'This is a folder. Name a file' : 'No scenario (.json) in this folder';
    throw new WeftError(`${file}: ${cause}.`);
  }
  const scenario = parseScenario(readText(file), file);
  return inFile(file, async () => {
    const loaded = await loadModel(scenario.model, dirname(file));
    return { scenario: migrate(scenario, loaded.model), loaded };
  });
}

export type Origin = Pick<LoadedModel, 'model' | 'builtIn'> & { path?: string };

/** A model's path as a scenario in `folder` writes it. */
export function pathFrom(folder: string, path: string): string {
  const route = relative(resolve(folder), path).split(sep).join('/');
  // On Windows, no relative path leads to another drive.
  return route.startsWith('../') || isAbsolute(route) ? route : `./${route}`;
}

/** The scenario as a file in `folder` must have it: a user's model is named by its path from there. */
export function placedIn(folder: string, scenario: Scenario, { model, path, builtIn }: Origin): Scenario {
  return { ...scenario, model: builtIn || path === undefined ? model.name : pathFrom(folder, path) };
}

/** Saves to `out`, or else under a name in `folder` that holds nothing different. Returns the file. */
export function saveScenario(scenario: Scenario, origin: Origin, out?: string, folder = FAILURES_FOLDER): string {
  const text = formatForSaving(placedIn(out === undefined ? folder : dirname(out), scenario, origin));
  if (out !== undefined) {
    writeText(out, text);
    return out;
  }
  const stem = `${origin.model.name}-${scenario.expect?.violates ?? 'run'}`
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .slice(0, 60);
  const holdsSame = (file: string): boolean =>
    statSync(file, { throwIfNoEntry: false })?.size === Buffer.byteLength(text) && readText(file) === text;
  for (let copy = 1; ; copy++) {
    const file = join(folder, `${stem}${copy === 1 ? '' : `-${copy}`}.json`);
    if (writeNewText(file, text) || holdsSame(file)) return file;
  }
}
