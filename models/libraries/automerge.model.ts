import { automergeAdapter } from './adapters/automerge.ts';
import { defineBuiltInLibraryModel } from './define.ts';

export default defineBuiltInLibraryModel({
  name: 'automerge',
  description: 'Automerge rich text that is saved and loaded, against a twin that never is.',
  package: '@automerge/automerge',
  load: async () => automergeAdapter(await import('@automerge/automerge')),
});
