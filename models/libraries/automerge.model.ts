import { automergeAdapter } from './adapters/automerge.ts';
import { defineLibraryModel } from './define.ts';

export default defineLibraryModel({
  name: 'automerge',
  description: 'Automerge rich text that is saved and loaded, against a twin that never is.',
  package: '@automerge/automerge',
  load: async () => automergeAdapter(await import('@automerge/automerge')),
});
