import { z } from 'weft-testbed';
import { defineProgramModel } from 'weft-testbed/programs';

export default defineProgramModel({
  name: 'torn-chunk',
  description: 'One process saves a document with automerge-repo-storage-nodefs 2.5.6, and crashes.',
  code: new URL('./torn-chunk.app.ts', import.meta.url),
  params: z.object({ claim: z.enum(['no-torn-chunk', 'document-loads']).default('no-torn-chunk') }),
  setup: 'seed',
  processes: { writer: 'write' },
  verify: 'verify',
});
