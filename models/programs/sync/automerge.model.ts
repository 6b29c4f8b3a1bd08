import { z } from 'weft-testbed';
import { defineProgramModel } from 'weft-testbed/programs';

export default defineProgramModel({
  name: 'automerge',
  description: 'Two clients of automerge-repo 2.5.6 each edit a document, over its WebSocket adapters.',
  code: new URL('./automerge.app.js', import.meta.url),
  params: z.object({
    tab: z.boolean().default(false),
    ignoresErrors: z.boolean().default(false),
    latencyMs: z.int().min(1).nullable().default(100),
  }),
  processes: ({ tab, kills }) => ({
    server: { run: 'serve', server: true, restart: kills > 0 },
    a: { run: 'edit', tab, host: 'laptop' },
    b: { run: 'edit', tab, host: tab ? 'laptop' : 'phone' },
  }),
  verify: 'verify',
});
