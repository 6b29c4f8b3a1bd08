import { z } from 'weft-testbed';
import { defineProgramModel } from 'weft-testbed/programs';

export default defineProgramModel({
  name: 'tinybase',
  description: 'Two clients of TinyBase 10.0.1 each edit a store, and connect again when they must.',
  code: new URL('./tinybase.app.js', import.meta.url),
  params: z.object({
    tab: z.boolean().default(false),
    reconnects: z.boolean().default(true),
    latencyMs: z.int().min(1).nullable().default(100),
  }),
  processes: ({ tab, kills }) => ({
    server: { run: 'serve', server: true, restart: kills > 0 },
    a: { run: 'edit', tab, host: 'laptop' },
    b: { run: 'edit', tab, host: tab ? 'laptop' : 'phone' },
  }),
  verify: 'verify',
});
