import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { messageOf, WeftError } from '../../model/errors.ts';
import type { Scenario } from '../../model/scenario.ts';
import { parseScenario } from '../../trace/parse.ts';
import { readText } from '../files.ts';
import { builtInModels, loadModel, locate } from '../models.ts';
import { PACKAGE_ROOT } from '../package.ts';
import { filesUnder, pathFrom, readScenario } from '../scenarios.ts';
import type { Build, Host } from './host.ts';
import { ServedModel } from './served-model.ts';

const MODEL_FILE = /\.[cm]?[jt]s$/i;
const WANTED_IN_FOLDER = /(?<!\.itf)\.jsonc?$|\.model\.[cm]?[jt]s$/i;
const SETTINGS_FILE = /(^|[/\\])(package(-lock)?|[jt]sconfig(\.\w+)?|biome)\.jsonc?$/i;
/** Only a checkout has these, with the packages that they run. */
const SHIPPED_PROGRAMS = join(PACKAGE_ROOT, 'scenarios', 'programs');
const POLL_MILLISECONDS = 400;

interface Reading {
  /** Tells whether the file has changed since. */
  readonly stamp?: string;
  readonly scenario?: Scenario;
  readonly problem?: string;
}

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** The nearest folder, from this one upwards, that is the root of a package or a repository. */
function projectOf(folder: string): string | undefined {
  if (folder === dirname(folder)) return undefined;
  return ['package.json', '.git'].some((name) => existsSync(join(folder, name))) ? folder : projectOf(dirname(folder));
}

function stampOf(file: string): string {
  const stats = existsSync(file) ? statSync(file) : undefined;
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}

/** The scenarios and models that one `weft view` offers, kept up to date with their files. */
export class ServedFiles {
  #readings = new Map<string, Reading>();
  readonly #shipped: Host['scenarios'][number][] = [];
  /** By real path. */
  readonly #models = new Map<string, ServedModel>();
  readonly #builtIns = new Map([...builtInModels()].map(([name, path]) => [realpathSync(path), name]));
  readonly #onChange: () => void;
  #timer: NodeJS.Timeout | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Takes scenario files, model files, and folders of both. A file that is named must be usable; one in a folder need not. */
  async follow(paths: readonly string[]): Promise<void> {
    for (const file of paths.filter((path) => !isFolder(path))) {
      const { path } = MODEL_FILE.test(file) ? await loadModel(file) : (await readScenario(file)).loaded;
      const { problem } = (await this.#served(this.#offer(path))?.build()) ?? {};
      if (problem) throw new WeftError(problem);
    }
    for (const [path, name] of this.#builtIns) {
      // What a model prepares is a library, which the page does not carry.
      if ((await loadModel(name)).model.prepare) this.#models.set(path, new ServedModel(name, path, this.#onChange));
    }
    for (const file of isFolder(SHIPPED_PROGRAMS) ? filesUnder(SHIPPED_PROGRAMS) : []) {
      const { scenario } = this.#read(file, true);
      const name = relative(PACKAGE_ROOT, file).replaceAll(sep, '/');
      if (scenario) this.#shipped.push({ file: name, scenario, shipped: true });
    }
    // Polling, because editors save by renaming over the file.
    const poll = (): void => {
      const started = performance.now();
      if (this.#scan(paths)) this.#onChange();
      // A large folder is looked through less often.
      this.#timer = setTimeout(poll, Math.max(POLL_MILLISECONDS, 10 * (performance.now() - started)));
    };
    poll();
  }

  get host(): Host {
    const readings = [...this.#readings];
    return {
      scenarios: [
        ...readings.flatMap(([file, { scenario }]) => (scenario ? { file, scenario } : [])),
        ...this.#shipped,
      ],
      models: [...this.#models.values()].map(({ hosted }) => hosted),
      unreadable: readings.flatMap(([file, { problem }]) => (problem ? { file, problem } : [])),
      served: true,
    };
  }

  async build(key: string): Promise<Build> {
    return this.#served(key)?.build() ?? { problem: 'This server was not started with that model.' };
  }

  async close(): Promise<void> {
    clearTimeout(this.#timer);
    await Promise.all([...this.#models.values()].map((model) => model.close()));
  }

  #served(key: string): ServedModel | undefined {
    return [...this.#models.values()].find((model) => model.key === key);
  }

  /** Says whether anything has changed. */
  #scan(paths: readonly string[]): boolean {
    const [before, modelsBefore] = [this.#readings, [...this.#models.keys()].join()];
    this.#readings = new Map();
    for (const path of paths) {
      try {
        const files = isFolder(path)
          ? filesUnder(path, WANTED_IN_FOLDER).filter((it) => !SETTINGS_FILE.test(it))
          : [path];
        for (const file of files) {
          const known = before.get(file);
          if (!MODEL_FILE.test(file))
            this.#readings.set(file, known?.stamp === stampOf(file) ? known : this.#read(file));
          else if (existsSync(file)) this.#offer(file);
        }
      } catch (error) {
        this.#readings.set(path, { problem: messageOf(error) });
      }
    }
    for (const [path, model] of this.#models) if (!model.isWatched && !existsSync(path)) this.#models.delete(path);
    const isNews = ([file, { scenario, problem }]: [string, Reading]): boolean =>
      scenario !== before.get(file)?.scenario || problem !== before.get(file)?.problem;
    return (
      before.size !== this.#readings.size ||
      [...this.#readings].some(isNews) ||
      modelsBefore !== [...this.#models.keys()].join()
    );
  }

  #read(file: string, shipped = false): Reading {
    const stamp = stampOf(file);
    let scenario: Scenario | undefined;
    try {
      scenario = parseScenario(readText(file), file);
      return { stamp, scenario: { ...scenario, model: this.#offer(locate(scenario.model, dirname(file)), shipped) } };
    } catch (error) {
      // A missing model may turn up while the scenario stays as it is.
      return scenario ? { problem: `${file}: ${messageOf(error)}` } : { stamp, problem: messageOf(error) };
    }
  }

  /** A path that tells nothing of where the project lies. It takes in a folder more for as long as another model has it. */
  #newKey(path: string): string {
    let folder = projectOf(dirname(path)) ?? dirname(path);
    while (this.#served(pathFrom(folder, path)) && folder !== dirname(folder)) folder = dirname(folder);
    return pathFrom(folder, path);
  }

  /** The model's key, which is the same however its path is spelled. */
  #offer(spelled: string, shipped = false): string {
    const path = realpathSync(spelled);
    const name = this.#builtIns.get(path);
    if (name !== undefined) return name;
    const model = this.#models.get(path) ?? new ServedModel(this.#newKey(path), path, this.#onChange);
    for (const spelling of [path, resolve(spelled)]) model.spellings.add(spelling.replaceAll(sep, '/'));
    model.shipped &&= shipped;
    this.#models.set(path, model);
    return model.key;
  }
}
