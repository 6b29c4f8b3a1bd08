// One instance's modules. Each is loaded when it is first asked for, as Node loads it: CommonJS at once, and an ES module
// by linking all that it imports and then evaluating them, deepest first.
import { ws } from '../../builtins/network/web-socket-server.ts';
import { afterWork } from '../../builtins/thread-pool.ts';
import type { Bundle, Exports, Module, Target } from '../../runtime/bundle.ts';
import { type Compiled, evaluate, loading } from '../../runtime/helpers.ts';
import { SimulatedPromise } from '../../runtime/promise.ts';
import { nodeError, type Realm } from '../../runtime/realm.ts';
import { share } from '../../runtime/shared.ts';
import { complete, refusing, unsupported } from '../../runtime/support.ts';
import { EsModule, ForeignModule, type Importable } from './records.ts';

type Kind = 'import' | 'require';

const OF_REQUIRE = { resolve: 'function', cache: 'object', extensions: 'object' } as const;
const OF_MODULE = { paths: 'object', children: 'object' } as const;

const compiledBundles = new WeakMap<Bundle, readonly Compiled[]>();

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/')) || '/';
const urlOf = (path: string): string => `file://${encodeURI(path)}`;

export class Loader {
  readonly #realm: Realm;
  readonly #modules: readonly Module[];
  readonly #compiled: readonly Compiled[];
  readonly #commonJs: Map<number, Exports> = new Map();
  /** By number, or by specifier if it is not in the bundle. */
  readonly #records: Map<number | string, Importable> = new Map();
  readonly #readings: Map<Target, Promise<void>> = new Map();

  constructor(realm: Realm) {
    const { bundle } = realm.code;
    this.#realm = realm;
    this.#modules = bundle.modules;
    this.#compiled = compiledBundles.get(bundle) ?? evaluate(bundle.text);
    compiledBundles.set(bundle, this.#compiled);
  }

  /** The namespace of the program's entry. */
  importEntry(): Promise<Exports> {
    return this.#load(this.#recordOf(0, '', 'import'));
  }

  /** `module.createRequire`. It finds what the module at that place requires by a literal name. */
  requireAt(place: unknown): (specifier: string) => unknown {
    return this.#requireOf(this.#modules.find(({ path }) => place === path || String(place) === urlOf(path)));
  }

  #load(record: Importable): Promise<Exports> {
    return new SimulatedPromise((resolve) => {
      record.link();
      resolve(record.evaluate()?.then(() => record.namespace) ?? record.namespace);
    });
  }

  /** `import()`. Node reads a new file on its thread pool, so whatever else is under way may come first. */
  #importLater(from: Module, specifier: string): Promise<Exports> {
    const target = this.#targetOf(from, 'import', specifier);
    if (typeof target === 'number' && !this.#records.has(target) && !this.#readings.has(target)) {
      this.#readings.set(
        target,
        afterWork(() => {}),
      );
    }
    const reading = this.#readings.get(target) ?? SimulatedPromise.resolve();
    return reading.then(() => this.#load(this.#recordOf(target, specifier, 'import')));
  }

  /** A name that is worked out while the code runs can only be of one of Node's modules. */
  #targetOf(from: Module | undefined, kind: Kind, specifier: string): Target {
    return from && Object.hasOwn(from.targets[kind], specifier) ? from.targets[kind][specifier] : 'builtin';
  }

  #recordOf(target: Target, specifier: string, kind: Kind): Importable {
    const key = typeof target === 'number' ? target : specifier.replace(/^node:/, '');
    let record = this.#records.get(key);
    if (record) return record;
    const module = this.#modules[target as number] as Module | undefined;
    if (module?.linkage) {
      const imported = (name: string): Importable =>
        this.#recordOf(this.#targetOf(module, 'import', name), name, 'import');
      const given = module.becomesCommonJs ? this.#commonJsNames(module, { exports: {} }) : [];
      record = new EsModule(module, this.#compiled[target as number](this.#facilitiesOf(module), ...given), imported);
    } else record = new ForeignModule(specifier, () => this.#exportsOf(target, specifier, kind));
    this.#records.set(key, record);
    return record;
  }

  #exportsOf(target: Target, specifier: string, kind: Kind, parent?: Exports): unknown {
    if (target === 'builtin') return this.#realm.require(specifier);
    if (target === 'ws') return share(ws);
    if (target === 'addon') return refusing(`the native addon ${specifier}`);
    if (target === 'binary') return unsupported(`${specifier} as a module`);
    if (target === 'missing') {
      throw nodeError(
        Error,
        kind === 'import' ? 'ERR_MODULE_NOT_FOUND' : 'MODULE_NOT_FOUND',
        `Cannot find module '${specifier}'`,
      );
    }
    if (!this.#modules[target].linkage) return this.#runCommonJs(target, parent).exports;
    const record = this.#recordOf(target, specifier, kind);
    record.link();
    if (record.evaluate()) unsupported(`${specifier}, an ES module with a top-level await,`, 'requires');
    return record.namespace;
  }

  #runCommonJs(number: number, parent?: Exports): Exports {
    const known = this.#commonJs.get(number);
    if (known) return known;
    const module = this.#modules[number];
    const { path } = module;
    const own: Exports = complete(
      'module',
      { id: path, path: folderOf(path), filename: path, exports: {}, loaded: false, parent },
      OF_MODULE,
    );
    this.#commonJs.set(number, own);
    const given = this.#commonJsNames(module, own);
    try {
      const body = this.#compiled[number](this.#facilitiesOf(module), ...given);
      loading(module, () => body.apply(own.exports, given));
      own.loaded = true;
    } finally {
      if (!own.loaded) this.#commonJs.delete(number);
    }
    return own;
  }

  #commonJsNames(module: Module, own: Exports): unknown[] {
    own.require = this.#requireOf(module, own);
    return [own.exports, own.require, own, module.path, folderOf(module.path)];
  }

  #requireOf(from: Module | undefined, parent?: Exports): (specifier: string) => unknown {
    const require = (specifier: string): unknown =>
      this.#exportsOf(this.#targetOf(from, 'require', specifier), specifier, 'require', parent);
    return complete('require', require, OF_REQUIRE);
  }

  /** `$weftModule`, which stands for `import()` and `import.meta`. */
  #facilitiesOf(module: Module): object {
    const { path } = module;
    let meta: object | undefined;
    return {
      import: (name: unknown) => this.#importLater(module, `${name}`),
      get meta(): object {
        meta ??= {
          dirname: folderOf(path),
          filename: path,
          resolve: refusing('import.meta.resolve'),
          url: urlOf(path),
        };
        return meta;
      },
    };
  }
}
