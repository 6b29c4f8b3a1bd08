/** Of a real module, object or class. A `value` is whatever a getter gives, or a fact about the host. */
export type Member =
  | 'function'
  | 'object'
  | 'value'
  | { readonly constant: unknown }
  | { readonly members: Shape; readonly callable: boolean };

export type Shape = { readonly [name: string]: Member };

export interface Place {
  /** From the folder of the program's entry. */
  readonly file: string;
  readonly line: number;
  /** The name of the function that the line is in. */
  readonly within?: string;
  /** The line of a package that this one has led to. */
  readonly inside?: Place;
}

/** What an import leads to: the number of one of the bundle's modules, or something that is not bundled. */
export type Target = number | 'builtin' | 'ws' | 'missing' | 'addon' | 'binary';

/** In place of an export's name, for `import * as`. */
export const NAMESPACE = '*';

export type Binding = readonly [specifier: string, name: string];

/** What an ES module imports and exports. */
export interface Linkage {
  /** Its `import` and `export ... from` statements in order, each with its place if the file is the user's own. */
  readonly requests: readonly { readonly specifier: string; readonly line?: number }[];
  readonly imports: readonly Binding[];
  /** Each name with the number of one of its own variables, or with what it passes on. */
  readonly exports: readonly (readonly [name: string, from: number | Binding])[];
  /** The specifiers of `export * from`. */
  readonly stars: readonly string[];
}

export interface Module {
  readonly path: string;
  /** By specifier. A package may give `import` and `require` different files. */
  readonly targets: Readonly<Record<'import' | 'require', Record<string, Target>>>;
  /** A CommonJS module has none. */
  readonly linkage?: Linkage;
  /** Whether it is written with `import`, and its package would have a compiler make CommonJS of it. */
  readonly becomesCommonJs: boolean;
}

/** A program with all that it imports, ready to run in a sandbox. It is plain data, so a page can carry it. */
export interface Bundle {
  /** The name of the entry's file. */
  readonly entry: string;
  /** An expression for the list of the modules' compiled functions. */
  readonly text: string;
  /** The entry is first. */
  readonly modules: readonly Module[];
  /** The lines of the user's own files and of the packages that those import, by the number that `$weft` is given. */
  readonly places: readonly Place[];
  /** The text of those files. */
  readonly sources: Readonly<Record<string, string>>;
  /** The files that modules read from beside themselves, in base64, by path. */
  readonly assets: Readonly<Record<string, string>>;
  /** The paths that modules spell out beside themselves, and at which there is nothing. */
  readonly absent: readonly string[];
  /** Of the Node modules that it may ask for. */
  readonly shapes: Readonly<Record<string, Shape | null>>;
}

export { PROGRAM_FOLDER } from '../../../devices/disk/volume.ts';

export const COMMONJS_NAMES: readonly string[] = ['exports', 'require', 'module', '__filename', '__dirname'];

/** The globals that hold no clock, no chance and no queue. Compiled code reads the host's own, which is fastest. */
export const INTRINSICS: ReadonlySet<string> = new Set(
  `undefined NaN Infinity Object Array String Number Boolean Symbol BigInt RegExp JSON Reflect Proxy Map Set WeakMap
  WeakSet Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError ArrayBuffer DataView
  Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float32Array Float64Array
  BigInt64Array BigUint64Array parseInt parseFloat isNaN isFinite encodeURI encodeURIComponent decodeURI
  decodeURIComponent escape unescape`.split(/\s+/),
);

/** The comments that end the bodies of generators which were written as async functions. */
export const ASYNC_MARKS = { function: '/*async*/', generator: '/*async generator*/' } as const;

/** A comment in each function that changes nothing. Any other compiled function says so when it is called. */
export const HARMLESS_MARK = '/*$weft.harmless*/';

/** The Node modules that the sandbox borrows pure functions from: Node's own, or in a page, ports of them. */
export const BORROWED_MODULES = [
  'assert',
  'buffer',
  'crypto',
  'path',
  'querystring',
  'string_decoder',
  'url',
  'util',
  'v8',
  'zlib',
] as const;

export type Exports = Record<string, unknown>;

/** Compiles a script as a module of a bundle is compiled. `given` are the names that are handed to it. */
export type Compile = (text: string, given: readonly string[]) => string;

export interface Code {
  readonly bundle: Bundle;
  readonly compile: Compile;
  /** The source of `node:stream`, by file. It is compiled if a process asks for it. */
  readonly streams: Readonly<Record<string, string>>;
  /** How many instances of each process this host can afford to keep. */
  readonly liveInstances: number;
  readonly borrowed: Readonly<Partial<Record<(typeof BORROWED_MODULES)[number], Exports>>>;
}
