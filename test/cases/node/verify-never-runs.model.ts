// check --only verified => 1|3
// A server loop never returns, so verify (which always throws) never runs; 'verified' must not be reported as holding.
import { defineProgramModel } from 'weft-testbed/programs';
export default defineProgramModel({
  name: 'verify-never-runs',
  code: new URL('./verify-never-runs.app.mjs', import.meta.url),
  processes: { server: 'server', a: 'client' },
  verify: 'verify',
});
