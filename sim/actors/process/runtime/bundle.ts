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
}

/** A program with all that it imports, ready to run in a sandbox. It is plain data, so a page can carry it. */
export interface Bundle {
  /** The name of the entry's file. */
  readonly entry: string;
  /** Statements that declare `$main`, an async function that evaluates the modules. */
  readonly text: string;
  /** The lines of the user's own files, by the number that `$weft.at` is given. */
  readonly places: readonly Place[];
  /** The text of the user's own files. */
  readonly sources: Readonly<Record<string, string>>;
  /** WebAssembly files that modules read from beside themselves, in base64, by path. */
  readonly assets: Readonly<Record<string, string>>;
  /** Of the Node modules that it may ask for. */
  readonly shapes: Readonly<Record<string, Shape | null>>;
}

/** Where a program's modules believe that they are. It is the same on every machine. */
export const PROGRAM_FOLDER = '/program';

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

export interface Code {
  readonly bundle: Bundle;
  /** How many instances of each process this host can afford to keep. */
  readonly liveInstances: number;
  readonly borrowed: Readonly<Partial<Record<(typeof BORROWED_MODULES)[number], Exports>>>;
}
