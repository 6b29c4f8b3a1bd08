import { z } from 'weft-testbed';
import { defineProgramModel } from 'weft-testbed/programs';

export default defineProgramModel({
  name: 'released-lock',
  description: 'One process takes a lock with proper-lockfile 4.1.2, and releases it.',
  code: new URL('./released-lock.app.ts', import.meta.url),
  params: z.object({ holdMs: z.int().min(1).default(5000).describe('How long it holds the lock') }),
  processes: { holder: 'hold' },
});
