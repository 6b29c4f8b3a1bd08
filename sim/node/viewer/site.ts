import { unwatchFile, watchFile } from 'node:fs';
import { messageOf, WeftError } from '../../model/errors.ts';
import type { Scenario } from '../../model/scenario.ts';
import { builtInModels, type LoadedModel, loadModel } from '../models.ts';
import { readScenario, scenarioFiles } from '../scenarios.ts';
import { bundleModel, watchModel } from './bundle.ts';
import type { Change, Host } from './host.ts';

const MODEL_FILE = /\.[cm]?[jt]s$/i;
const POLL_MILLISECONDS = 400;

/** The scenarios and models that one `weft view` offers, kept up to date with their files. */
export class Site {
  readonly #scenarios = new Map<string, Scenario>();
  /** Paths by key. */
  readonly #models = new Map<string, string>();
  readonly #stops: (() => unknown)[] = [];
  readonly #onChange: (change: Change) => void;

  constructor(onChange: (change: Change) => void) {
    this.#onChange = onChange;
  }

  /** Takes scenario files, folders of them, and model files. */
  async add(paths: readonly string[]): Promise<void> {
    for (const file of scenarioFiles(paths)) {
      if (MODEL_FILE.test(file)) await this.#keyOf(file, await loadModel(file));
      else await this.#follow(file);
    }
    for (const [name, path] of builtInModels()) {
      // What a model prepares is a library, which the page does not carry.
      if ((await loadModel(name)).model.prepare) this.#models.set(name, path);
    }
  }

  get host(): Host {
    return {
      scenarios: [...this.#scenarios].map(([file, scenario]) => ({ file, scenario })),
      models: [...this.#models.keys()].map((key) => ({ key })),
      served: true,
    };
  }

  async code(key: string): Promise<string> {
    const path = this.#models.get(key);
    if (path === undefined) throw new WeftError('This server was not started with that model.');
    return bundleModel(path);
  }

  async close(): Promise<void> {
    await Promise.all(this.#stops.map((stop) => stop()));
  }

  async #follow(file: string): Promise<void> {
    await this.#read(file);
    const reread = (): Promise<void> =>
      this.#read(file).then(
        () => this.#onChange({ host: this.host, file }),
        (error) => this.#onChange({ host: this.host, problem: messageOf(error) }),
      );
    // Polling, because editors save by renaming over the file.
    watchFile(file, { interval: POLL_MILLISECONDS }, reread);
    this.#stops.push(() => unwatchFile(file, reread));
  }

  async #read(file: string): Promise<void> {
    const { scenario, loaded } = await readScenario(file);
    this.#scenarios.set(file, { ...scenario, model: await this.#keyOf(scenario.model, loaded) });
  }

  /** A user's model keeps the path that its scenario gives it, unless another model has that one. */
  async #keyOf(written: string, { model, path, builtIn }: LoadedModel): Promise<string> {
    if (builtIn) return model.name;
    const key = (this.#models.get(written) ?? path) === path ? written : path;
    if (!this.#models.has(key)) {
      await bundleModel(path);
      this.#models.set(key, path);
      this.#stops.push(await watchModel(path, () => this.#onChange({ host: this.host, model: key })));
    }
    return key;
  }
}
