import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Plugin } from 'esbuild';

/** A module that imports what the WebAssembly needs, carries its bytes, and exports what it offers. */
function asModule(path: string): string {
  const compiled = new WebAssembly.Module(readFileSync(path));
  const needed = [...new Set(WebAssembly.Module.imports(compiled).map(({ module }) => JSON.stringify(module)))];
  const offered = WebAssembly.Module.exports(compiled).map(({ name }) => JSON.stringify(name));
  return [
    `import bytes from ${JSON.stringify(path)};`,
    ...needed.map((specifier, at) => `import * as needed${at} from ${specifier};`),
    `const imports = { ${needed.map((specifier, at) => `${specifier}: needed${at}`).join(', ')} };`,
    'const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), imports);',
    ...offered.map((name, at) => `const offered${at} = exports[${name}]; export { offered${at} as ${name} };`),
  ].join('\n');
}

/** Lets a library import a .wasm file, as those built by wasm-bindgen do. The page then has nothing to fetch. */
export const inlineWasm: Plugin = {
  name: 'wasm',
  setup(bundler) {
    bundler.onResolve({ filter: /\.wasm$/, namespace: 'file' }, ({ path, importer }) =>
      path === importer ? { path, namespace: 'wasm-bytes' } : undefined,
    );
    bundler.onLoad({ filter: /\.wasm$/, namespace: 'file' }, ({ path }) => ({
      contents: asModule(path),
      resolveDir: dirname(path),
    }));
    bundler.onLoad({ filter: /./, namespace: 'wasm-bytes' }, ({ path }) => ({
      contents: readFileSync(path),
      loader: 'binary',
    }));
  },
};
