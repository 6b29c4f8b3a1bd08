// simulate --set kills=1 --runs 300 => 1
// The torn writes begin at step 241, and no simulated fault strikes after step 200.
import { defineProgramModel } from 'weft-testbed/programs';
export default defineProgramModel({
  name: 'late-crash',
  code: new URL('./late-crash.app.mjs', import.meta.url),
  setup: 'seed',
  processes: { a: 'main' },
  verify: 'verify',
});
