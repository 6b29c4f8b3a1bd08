// `Function` and its kin. The host's would give code the host's globals and promises, so these compile it first.
import { ASYNC_FUNCTION_PROTOTYPE, ASYNC_GENERATOR_FUNCTION_PROTOTYPE } from './async-function.ts';
import { compiledScript } from './helpers.ts';
import type { Callable } from './realm.ts';
import { refusing } from './support.ts';

function constructorOf(sample: object, keywords: string, prototype: object): Callable {
  const Native = sample.constructor as FunctionConstructor;
  function Constructor(...values: unknown[]): object {
    const parts = values.map((value) => `${value}`);
    // For its SyntaxError. What it makes is never run.
    Native(...parts);
    const text = `return ${keywords}(${parts.slice(0, -1)}\n) {\n${parts.at(-1) ?? ''}\n}`;
    const made = compiledScript(text, [])({ import: refusing('import() in code made from a string') })() as object;
    Object.defineProperty(made, 'name', { value: 'anonymous' });
    return Object.setPrototypeOf(made, new.target?.prototype ?? prototype);
  }
  return Object.defineProperties(Constructor, {
    length: { value: 1 },
    name: { value: Native.name },
    prototype: { value: prototype, writable: false },
  });
}

export const GENERATOR_FUNCTION_PROTOTYPE: object = Object.getPrototypeOf(function* () {});

export const SimulatedFunction: Callable = constructorOf(() => {}, 'function', Function.prototype);

const derived = (...given: Parameters<typeof constructorOf>): Callable =>
  Object.setPrototypeOf(constructorOf(...given), SimulatedFunction);

export const SimulatedGeneratorFunction: Callable = derived(function* () {}, 'function*', GENERATOR_FUNCTION_PROTOTYPE);

for (const Constructor of [
  derived(async () => {}, 'async function', ASYNC_FUNCTION_PROTOTYPE),
  derived(async function* () {}, 'async function*', ASYNC_GENERATOR_FUNCTION_PROTOTYPE),
]) {
  Object.defineProperty(Constructor.prototype, 'constructor', { value: Constructor, configurable: true });
}
