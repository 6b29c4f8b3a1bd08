// check => 2
// The code reaches for a platform that the process has not been given, and swallows the error.
import { defineProgramModel } from 'weft-testbed/programs';

export default defineProgramModel({
  name: 'missing-global',
  code: new URL('./missing-global.app.mjs', import.meta.url),
  processes: { a: 'flush' },
});
