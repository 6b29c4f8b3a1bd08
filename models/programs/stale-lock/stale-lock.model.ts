import { z } from 'weft-testbed';
import { defineProgramModel } from 'weft-testbed/programs';

export default defineProgramModel({
  name: 'stale-lock',
  description: 'Two processes take a lock with proper-lockfile 4.1.2.',
  code: new URL('./stale-lock.app.ts', import.meta.url),
  params: z.object({
    stale: z.boolean().default(true).describe('Whether a dead process has left the lock behind'),
    repeats: z.int().min(0).max(2).default(0).describe('How many more turns the timer that refreshes a lock has'),
    latencyMs: z
      .int()
      .min(1)
      .nullable()
      .default(1000)
      .describe('Calls take less than this, so a live lock does not go stale'),
  }),
  setup: 'leaveLock',
  processes: { first: 'take', second: 'take' },
  verify: 'verify',
});
