// check => 1
// The first pending job is 'erase', so Node deletes the file and verify fails; under Weft yield* gives an internal object, so the bug is skipped and the check holds.
import { defineProgramModel } from 'weft-testbed/programs';
export default defineProgramModel({
  name: 'sync-yield-star',
  code: new URL('./sync-yield-star.app.mjs', import.meta.url),
  setup: 'seed',
  processes: { a: 'main' },
  verify: 'verify',
});
