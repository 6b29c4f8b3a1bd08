import { z } from 'weft-testbed';
import { defineProgramModel } from 'weft-testbed/programs';

export default defineProgramModel({
  name: 'atomic-writers',
  description: 'One process replaces a file with steno 4 or write-file-atomic 7.',
  code: new URL('./atomic-writers.app.ts', import.meta.url),
  params: z.object({
    library: z.enum(['steno', 'write-file-atomic']).default('steno'),
    durable: z.boolean().default(true).describe('Whether a write that was acknowledged must stay'),
  }),
  setup: 'seed',
  processes: { writer: 'save' },
  verify: 'verify',
});
