import { z } from 'weft-testbed';
import { defineProgramModel } from 'weft-testbed/programs';

export default defineProgramModel({
  name: 'save',
  code: new URL('./save.app.ts', import.meta.url),
  // Runs alone first.
  setup: 'seed',
  // These race, one system call at a time.
  processes: { writer: 'write', reader: 'read' },
  // Runs alone last, on whatever a crash has left.
  verify: 'read',
  // Every such model has kills, powerLosses and ioErrors, which are 0 unless it says otherwise.
  params: z.object({ powerLosses: z.int().min(0).max(3).default(1) }),
});
