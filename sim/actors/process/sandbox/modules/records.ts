// What an ES module can import from. An imported name is bound to a reader: a function that gives its present value.
import { drive } from '../../runtime/async-function.ts';
import type { Effect, Steps } from '../../runtime/async-iteration.ts';
import { type Binding, type Exports, type Linkage, type Module, NAMESPACE } from '../../runtime/bundle.ts';
import { loading } from '../../runtime/helpers.ts';
import { caught, SimulatedPromise } from '../../runtime/promise.ts';
import type { Callable } from '../../runtime/realm.ts';
import { running } from '../../runtime/running.ts';

type Reader = () => unknown;

export interface Importable {
  readonly namespace: Exports;
  /** `seen` are the modules whose `export *` have led here. */
  names(seen: Set<Importable>): string[];
  readerOf(name: string, seen?: Set<Importable>): Reader | undefined;
  link(): void;
  /** Gives a promise if a top-level `await` keeps it from ending at once. */
  evaluate(): Promise<unknown> | undefined;
}

function namespaceOf(module: Importable): Exports {
  const namespace = Object.create(null, { [Symbol.toStringTag]: { value: 'Module' } });
  for (const name of [...new Set(module.names(new Set()))].sort()) {
    Object.defineProperty(namespace, name, { get: module.readerOf(name), enumerable: true });
  }
  return Object.preventExtensions(namespace);
}

/** CommonJS, JSON or one of Node's modules. Its named exports are the values that it had when it was first imported. */
export class ForeignModule implements Importable {
  readonly #specifier: string;
  readonly #load: () => unknown;
  readonly #wanted: Set<string> = new Set();
  #exports: unknown;
  #values: Exports | undefined;
  #namespace: Exports | undefined;

  constructor(specifier: string, load: () => unknown) {
    this.#specifier = specifier;
    this.#load = load;
  }

  get namespace(): Exports {
    this.#namespace ??= namespaceOf(this);
    return this.#namespace;
  }

  names(): string[] {
    return ['default', ...Object.keys(this.#values ?? {})];
  }

  readerOf(name: string, seen?: Set<Importable>): Reader {
    if (name === 'default') return () => this.#exports;
    // Through `export *`, another module may be the one that has it.
    if (!seen) this.#wanted.add(name);
    // What is not among the values is either not enumerable, or refused by name.
    return () => this.#values?.[name] ?? (this.#exports as Exports | undefined)?.[name];
  }

  link(): void {}

  evaluate(): undefined {
    if (!this.#values) {
      this.#exports = this.#load();
      this.#values = { ...(this.#exports as object) };
    }
    const exports = Object(this.#exports);
    for (const name of this.#wanted) {
      this.#wanted.delete(name);
      if (name in exports || exports[name] !== undefined) continue;
      throw new SyntaxError(`The requested module '${this.#specifier}' does not provide an export named '${name}'`);
    }
  }
}

const exportTables = new WeakMap<Linkage, ReadonlyMap<string, number | Binding>>();

export class EsModule implements Importable {
  readonly #module: Module;
  readonly #linkage: Linkage;
  readonly #exports: ReadonlyMap<string, number | Binding>;
  readonly #imported: (specifier: string) => Importable;
  readonly #body: Steps;
  readonly #readers: readonly Reader[];
  #state: 'new' | 'linked' | 'started' = 'new';
  #pending: Promise<unknown> | undefined;
  #failure: { readonly error: unknown } | undefined;
  #namespace: Exports | undefined;

  constructor(module: Module, body: Callable, imported: (specifier: string) => Importable) {
    this.#module = module;
    this.#linkage = module.linkage as Linkage;
    this.#exports = exportTables.get(this.#linkage) ?? new Map(this.#linkage.exports);
    exportTables.set(this.#linkage, this.#exports);
    this.#imported = imported;
    this.#body = body() as Steps;
    this.#readers = this.#body.next().value as Reader[];
  }

  get namespace(): Exports {
    this.#namespace ??= namespaceOf(this);
    return this.#namespace;
  }

  names(seen: Set<Importable>): string[] {
    if (seen.has(this)) return [];
    seen.add(this);
    const passed = this.#linkage.stars.flatMap((specifier) => this.#imported(specifier).names(seen));
    return [...this.#exports.keys(), ...passed.filter((name) => name !== 'default')];
  }

  readerOf(name: string, seen?: Set<Importable>): Reader | undefined {
    const from = this.#exports.get(name);
    if (from !== undefined) return typeof from === 'number' ? this.#readers[from] : this.#bind(from);
    if (name === 'default' || seen?.has(this)) return undefined;
    const visited = (seen ?? new Set<Importable>()).add(this);
    const readers = this.#linkage.stars.flatMap((specifier) => this.#imported(specifier).readerOf(name, visited) ?? []);
    // A foreign module's names are not known before it has run, so it offers a reader for any.
    return readers.length > 1 ? () => readers.reduce<unknown>((value, read) => value ?? read(), undefined) : readers[0];
  }

  link(): void {
    if (this.#state !== 'new') return;
    this.#state = 'linked';
    for (const { specifier } of this.#linkage.requests) this.#imported(specifier).link();
    this.#body.next(this.#linkage.imports.map((binding) => this.#bind(binding)));
  }

  evaluate(): Promise<unknown> | undefined {
    if (this.#failure) throw this.#failure.error;
    if (this.#state === 'started') return this.#pending;
    this.#state = 'started';
    try {
      const waits = this.#linkage.requests.flatMap(({ specifier, line }) => {
        if (line !== undefined) running().loop.at(line);
        return this.#imported(specifier).evaluate() ?? [];
      });
      const pending = waits.length > 0 ? SimulatedPromise.all(waits).then(() => this.#run()) : this.#run();
      this.#pending = pending?.then(() => {
        this.#pending = undefined;
      });
      return this.#pending;
    } catch (error) {
      this.#failure = { error: caught(error) };
      throw error;
    }
  }

  #run(): Promise<unknown> | undefined {
    const { done, value } = loading(this.#module, () => this.#body.next());
    return done ? undefined : drive(this.#body, value as Effect);
  }

  #bind([specifier, name]: Binding): Reader {
    const from = this.#imported(specifier);
    if (name === NAMESPACE) return () => from.namespace;
    const reader =
      from.readerOf(name) ??
      running().loop.refuse(`cannot load ${this.#module.path}: "${specifier}" has no export "${name}"`);
    if (name !== 'default' || !this.#module.becomesCommonJs) return reader;
    // As compilers to CommonJS have it.
    return () => {
      const whole = reader() as Exports | undefined;
      return from instanceof ForeignModule && whole?.__esModule ? whole.default : whole;
    };
  }
}
