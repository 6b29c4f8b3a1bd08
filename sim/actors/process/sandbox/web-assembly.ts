// The members of `WebAssembly` that are not the host's own.
import { afterWork } from '../builtins/thread-pool.ts';
import type { Exports } from '../runtime/bundle.ts';
import { pick } from '../runtime/realm.ts';
import { refusing } from '../runtime/support.ts';

/** Compiling is the costly part, and its result has no state. */
const compiled = new WeakMap<object, WebAssembly.Module>();

function Module(bytes: BufferSource): WebAssembly.Module {
  const module = compiled.get(bytes) ?? new WebAssembly.Module(bytes);
  compiled.set(bytes, module);
  return module;
}

export const webAssembly: Exports = {
  Module: Object.assign(Module, pick(WebAssembly.Module, 'prototype imports exports customSections')),
  compile: (bytes: BufferSource) => afterWork(() => Module(bytes)),
  instantiate: (source: BufferSource | WebAssembly.Module, imports?: WebAssembly.Imports) =>
    afterWork(() => {
      if (source instanceof WebAssembly.Module) return new WebAssembly.Instance(source, imports);
      const module = Module(source);
      return { module, instance: new WebAssembly.Instance(module, imports) };
    }),
  compileStreaming: refusing('WebAssembly.compileStreaming'),
  instantiateStreaming: refusing('WebAssembly.instantiateStreaming'),
};
