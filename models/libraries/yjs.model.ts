import { yjsAdapter } from './adapters/yjs.ts';
import { defineBuiltInLibraryModel } from './define.ts';

export default defineBuiltInLibraryModel({
  name: 'yjs',
  description: 'Yjs rich text with garbage collection on, against a twin with it off.',
  package: 'yjs',
  load: async () => yjsAdapter(await import('yjs')),
});
