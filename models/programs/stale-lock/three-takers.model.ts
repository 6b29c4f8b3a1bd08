import { z } from 'weft-testbed';
import { defineProgramModel } from 'weft-testbed/programs';

const TAKERS = ['first', 'second', 'third'];

export default defineProgramModel({
  name: 'three-takers',
  description: 'Processes take over a stale lock with @bybrave/proper-lockfile2 5.0.0, a fork of proper-lockfile.',
  code: new URL('./three-takers.app.ts', import.meta.url),
  params: z.object({
    takers: z.int().min(1).max(TAKERS.length).default(3).describe('How many processes want the lock'),
    stale: z.boolean().default(true).describe('Whether a dead process has left the lock behind'),
    repeats: z.int().min(0).default(0).describe('How many turns a heartbeat has. The race needs none'),
    latencyMs: z
      .int()
      .min(1)
      .nullable()
      .default(1000)
      .describe('Calls take less than this, so a live lock does not go stale'),
  }),
  setup: 'leaveLock',
  processes: ({ takers }) => Object.fromEntries(TAKERS.slice(0, takers).map((id) => [id, 'take'])),
  verify: 'verify',
});
