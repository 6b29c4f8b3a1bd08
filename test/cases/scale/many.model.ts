// check --set n=16 => 0
// One process writes n files side by side, then reads them. Today: 66, 891 and 19,572 states for 2, 3 and 4; 5 does not end in 40 s.
import { defineProgramModel } from 'weft-testbed/programs';
import { z } from 'zod';
export default defineProgramModel({
  name: 'many',
  code: new URL('./apart.app.mjs', import.meta.url),
  params: z.object({ n: z.number().default(2) }),
  setup: 'seed',
  processes: { a: 'many' },
  verify: 'verify',
});
