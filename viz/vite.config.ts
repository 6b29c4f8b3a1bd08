import { fileURLToPath } from 'node:url';
import { defineConfig, normalizePath } from 'vite';
import { viteSingleFile } from 'vite-plugin-singlefile';

// Megabytes of WebAssembly that few pages need. `weft view` and exports bundle one with the model that uses it.
const OPTIONAL_PEERS = ['yjs', 'loro-crdt', '@automerge/automerge'];

// Both bundles import sim/viewer.ts. Each is to get only those of sim's modules whose exports it uses.
const SIM = normalizePath(fileURLToPath(new URL('../sim/', import.meta.url)));
const treeshake = {
  moduleSideEffects: (id: string): boolean | undefined => (normalizePath(id).startsWith(SIM) ? false : undefined),
};

export default defineConfig({
  plugins: [viteSingleFile()],
  // A classic script, because a page opened from file:// cannot start a module worker.
  worker: { format: 'iife', rolldownOptions: { external: OPTIONAL_PEERS, treeshake } },
  build: {
    rolldownOptions: { treeshake },
    outDir: '../dist/viewer',
    emptyOutDir: true,
    target: 'es2023',
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    modulePreload: false,
    license: { fileName: 'licenses.md' },
    reportCompressedSize: false,
  },
});
