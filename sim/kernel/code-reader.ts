// JavaScript hides the variables that a function closes over. Node's inspector shows them, and is handed in as a
// `CodeReader`. A browser has none.
import { hasParts, partsOf, speciesOf } from './codec.ts';

const MAX_SOURCE_PARTS = 5000;

export type Code = (...given: never[]) => unknown;
export type Variables = Readonly<Record<string, unknown>>;

/** What a function does with the variables around it. */
export interface Reading {
  /** Whether it comes from an installed package, and not from one of the model's own files. */
  readonly isPackage: boolean;
  /** Every name that it uses, each with the members that it takes of it by name. */
  readonly names: ReadonlyMap<string, ReadonlySet<string>>;
  /** The names whose values it uses. `calls++` alone uses none. */
  readonly reads: ReadonlySet<string>;
  readonly writes: ReadonlySet<string>;
  readonly hasForIn: boolean;
  /** Its variables as they were when it was first read. */
  readonly variables: Variables;
}

export interface CodeReader {
  /** Undefined for the code of Node, xstate and Weft, and for code that cannot be read. */
  read(code: Code): Reading | undefined;
  /** As they are now. */
  variablesOf(code: Code): Variables;
  privateFieldsOf(instance: object): Variables;
}

export let reader: CodeReader | undefined;

export function useCodeReader(given: CodeReader): void {
  reader = given;
}

/** The functions and constants in `roots` as source text, with the helpers and constants of the model that they use. */
export function sourceOf(roots: readonly unknown[]): string {
  const met = new Set(roots);
  const texts: string[] = [];
  for (const value of met) {
    if (typeof value === 'string') texts.push(`'${value}'`);
    if (typeof value === 'function') texts.push(Function.prototype.toString.call(value));
    if (met.size > MAX_SOURCE_PARTS) continue;
    if (hasParts(value) && speciesOf(value) !== 'unknown') {
      texts.push(`{${Object.keys(value).map((key) => `'${key}':`)}}`);
      for (const part of partsOf(value)) met.add(part);
    }
    const reading = typeof value === 'function' ? reader?.read(value as Code) : undefined;
    for (const [name, members] of reading && !reading.isPackage ? reading.names : []) {
      const used = Object(reading?.variables[name]);
      // Of a module, only the exports that the function names.
      const isModule = used.__esModule || used[Symbol.toStringTag] === 'Module';
      for (const part of isModule ? [...members].map((key) => used[key]) : [reading?.variables[name]]) met.add(part);
    }
  }
  return texts.join('\n');
}
