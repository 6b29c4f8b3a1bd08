// check --set n=16 => 0
// Each process saves a file of its own. Today: 5^n + 2 states.
import { defineProgramModel } from 'weft-testbed/programs';
import { z } from 'zod';
export default defineProgramModel({
  name: 'apart',
  code: new URL('./apart.app.mjs', import.meta.url),
  params: z.object({ n: z.number().default(2) }),
  setup: 'seed',
  processes: ({ n }) => Object.fromEntries(Array.from({ length: n }, (_, i) => [`p${i}`, 'save'])),
  verify: 'verify',
});
