import { z } from 'weft-testbed';
import { defineProgramModel } from 'weft-testbed/programs';

export default defineProgramModel({
  name: 'outl',
  description: "outl's publish, survey and prune, as ordinary TypeScript.",
  code: new URL('./outl.app.ts', import.meta.url),
  params: z.object({
    sweepers: z.int().min(0).max(2).default(1),
    guarantee: z
      .enum(['deletes-only-what-it-judged', 'keeps-a-usable-snapshot'])
      .default('deletes-only-what-it-judged'),
  }),
  presets: {
    'two-sweepers': {
      description: 'Two sweeps race a writer',
      params: { sweepers: 2, guarantee: 'keeps-a-usable-snapshot' },
    },
  },
  setup: 'seed',
  processes: ({ sweepers }) => ({
    writer: 'write',
    ...Object.fromEntries(['sweeper', 'other'].slice(0, sweepers).map((id) => [id, 'sweep'])),
  }),
  verify: 'verify',
});
