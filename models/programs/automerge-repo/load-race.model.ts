import { z } from 'weft-testbed';
import { defineProgramModel } from 'weft-testbed/programs';

export default defineProgramModel({
  name: 'load-race',
  description: 'A reader loads a document with automerge-repo 2.5.6 while writers save, and so compact, it.',
  code: new URL('./load-race.app.ts', import.meta.url),
  params: z.object({
    adapter: z.enum(['files', 'store']).default('files'),
    loader: z.enum(['shipped', 'repaired']).default('shipped'),
    large: z.boolean().default(false).describe('Whether the document has an incremental chunk'),
    writers: z.int().min(1).max(2).default(1),
  }),
  presets: {
    store: { description: 'On the key-value store', params: { adapter: 'store', large: true } },
    repaired: { description: 'The repaired loader', params: { loader: 'repaired', writers: 2, kills: 1 } },
  },
  setup: 'seed',
  processes: ({ writers }) => ({ writer: 'write', ...(writers > 1 && { other: 'write' }), reader: 'read' }),
  verify: 'verify',
});
