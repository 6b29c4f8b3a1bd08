import { loroAdapter } from './adapters/loro.ts';
import { defineBuiltInLibraryModel } from './define.ts';

export default defineBuiltInLibraryModel({
  name: 'loro',
  description: 'Loro rich text trimmed by shallow snapshots, against a twin with its full history.',
  package: 'loro-crdt',
  load: async () => loroAdapter(await import('loro-crdt')),
});
