import { z } from 'weft-testbed';
import { defineProgramModel } from 'weft-testbed/programs';

export default defineProgramModel({
  name: 'failed-write',
  description: 'One process saves a document twice with automerge-repo 2.5.6, on a store that may fail.',
  code: new URL('./failed-write.app.ts', import.meta.url),
  params: z.object({ adapter: z.literal('store').default('store'), ioErrors: z.int().min(0).max(3).default(1) }),
  setup: 'seed',
  processes: { writer: 'saveTwice' },
  verify: 'verify',
});
