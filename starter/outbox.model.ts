import { z } from 'weft-testbed';
import { defineProgramModel } from 'weft-testbed/programs';

export default defineProgramModel({
  name: 'outbox',
  code: new URL('./outbox.app.ts', import.meta.url),
  // The server starts first, and need not end. These race, one message at a time.
  processes: { server: { run: 'serve', server: true }, phone: { run: 'add', host: 'phone' } },
  // Runs last, once nothing is in flight.
  verify: 'read',
  // Every such model has disconnects and kills, which are 0 unless it says otherwise.
  params: z.object({ disconnects: z.int().min(0).max(3).default(1) }),
});
