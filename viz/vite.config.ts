import { defineConfig } from 'vite';
import { viteSingleFile } from 'vite-plugin-singlefile';

// Megabytes of WebAssembly that few pages need. `weft view` and exports bundle one with the model that uses it.
const OPTIONAL_PEERS = ['yjs', 'loro-crdt', '@automerge/automerge'];

export default defineConfig({
  plugins: [viteSingleFile()],
  // A classic script, because a page opened from file:// cannot start a module worker.
  worker: { format: 'iife', rolldownOptions: { external: OPTIONAL_PEERS } },
  build: {
    outDir: '../dist/viewer',
    emptyOutDir: true,
    target: 'es2023',
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    modulePreload: false,
    license: { fileName: 'licenses.md' },
    reportCompressedSize: false,
  },
});
