// check --set n=16 --max-preemptions 2 => 0
// check --set n=8 => 0
// Each answer runs code, but that code touches nothing that the others do.
import { defineProgramModel } from 'weft-testbed/programs';
import { z } from 'zod';
export default defineProgramModel({
  name: 'mapped',
  code: new URL('./apart.app.mjs', import.meta.url),
  params: z.object({ n: z.number().default(2) }),
  setup: 'seed',
  processes: { a: 'mapped' },
  verify: 'verify',
});
