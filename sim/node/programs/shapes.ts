import { builtinModules } from 'node:module';
import { SIMULATED_MODULES } from '../../actors/process/builtins/registry.ts';
import type { Shape } from '../../actors/process/runtime/bundle.ts';

/** Loading these warns, or changes the host. */
const UNTOUCHED = /^(_|node:|(domain|punycode|repl|sys|trace_events|wasi)$)/;
/** Its constants tell of the host. */
const ONLY_FUNCTIONS = ['process'];
/** The groups of exports that are worth spelling out. */
const GROUPS = ['promises', 'constants', 'signals', 'errno'];

function shapeOf(exports: object, withConstants: boolean): Shape {
  const parts = Object.entries(Object.getOwnPropertyDescriptors(exports)).flatMap(([key, descriptor]) => {
    if (!descriptor.enumerable && !GROUPS.includes(key)) return [];
    // Other getters load more of Node, or warn.
    if (descriptor.get && !GROUPS.includes(key)) return withConstants && !/^[A-Z]_OK$/.test(key) ? [[key, true]] : [];
    const value = Reflect.get(exports, key);
    if (typeof value === 'function') return [[key, true]];
    if (typeof value === 'object') return value && GROUPS.includes(key) ? [[key, shapeOf(value, withConstants)]] : [];
    return withConstants && ['string', 'number', 'boolean'].includes(typeof value) ? [[key, [value]]] : [];
  });
  return Object.fromEntries(parts);
}

/** The exports of each module that the sandbox has a part of, and of each other whose name the text passes to a function. */
export function shapesFor(text: string): Record<string, Shape> {
  const named = [...text.matchAll(/\("(node:)?([\w/]+)"[,)]/g)].flatMap(([, prefix, name]) =>
    prefix || builtinModules.includes(name) ? name : [],
  );
  const shapes = [...new Set([...SIMULATED_MODULES, ...named])].map((name) => {
    const exports = UNTOUCHED.test(name) ? undefined : process.getBuiltinModule(name);
    return [name, shapeOf(exports ?? {}, !ONLY_FUNCTIONS.includes(name))];
  });
  return Object.fromEntries(shapes);
}
