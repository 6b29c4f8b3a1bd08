import { createHash } from 'node:crypto';
import { type Watcher, watchModel } from './bundle.ts';
import type { Build, HostedModel } from './host.ts';

/** A model that a server offers. It is built and watched from the first time that it is asked for. */
export class ServedModel {
  readonly key: string;
  /** Empty for a built-in model. */
  readonly spellings = new Set<string>();
  shipped = true;
  readonly #path: string;
  readonly #onChange: () => void;
  #watcher: Promise<Watcher> | undefined;
  #build: Build = {};

  constructor(key: string, path: string, onChange: () => void) {
    [this.key, this.#path, this.#onChange] = [key, path, onChange];
  }

  get hosted(): HostedModel {
    const { key, shipped, spellings } = this;
    return { key, shipped, paths: spellings.size > 0 ? [...spellings] : undefined, version: this.#build.version };
  }

  get isWatched(): boolean {
    return this.#watcher !== undefined;
  }

  /** From the files as they are now: a watcher takes a moment to notice a change. */
  async build(): Promise<Build> {
    this.#watcher ??= watchModel(this.#path, (built) => this.#note(built));
    await (await this.#watcher).rebuild();
    return this.#build;
  }

  async close(): Promise<void> {
    await (await this.#watcher)?.stop();
  }

  #note(built: Omit<Build, 'version'>): void {
    const version = createHash('sha256')
      .update(built.code ?? built.problem ?? '')
      .digest('base64url');
    if (version === this.#build.version) return;
    this.#build = { ...built, version };
    this.#onChange();
  }
}
