import { yjsAdapter } from './adapters/yjs.ts';
import { defineLibraryModel } from './define.ts';

export default defineLibraryModel({
  name: 'yjs',
  description: 'Yjs rich text with garbage collection on, against a twin with it off.',
  package: 'yjs',
  load: async () => yjsAdapter(await import('yjs')),
});
