// check --set ops=3 --set files=20 => 0
// check --set ops=3 --set files=2 --set powerLosses=1 => 0
// check --set procs=2 --set files=1 => 0
// check --set procs=3 --set files=1 --max-preemptions 2 => 0
// A log with compaction and a lock file. Today ops=3 files=2 stops at 38,453 states after 60 s, and procs=2 files=1 at 443,144.
import { z } from 'weft-testbed';
import { defineProgramModel } from 'weft-testbed/programs';
export default defineProgramModel({
  name: 'engine',
  code: new URL('./engine.app.mjs', import.meta.url),
  params: z.object({
    procs: z.number().default(1),
    ops: z.number().default(1),
    files: z.number().default(1),
    serial: z.boolean().default(false),
  }),
  setup: 'seed',
  verify: 'verify',
  processes: ({ procs }) => Object.fromEntries([...'abc'.slice(0, procs)].map((id) => [id, 'work'])),
});
