import { z } from 'weft-testbed';
import { defineProgramModel } from 'weft-testbed/programs';

export default defineProgramModel({
  name: 'dirty-flag',
  description: 'An app inserts a note while LokiJS may be saving.',
  code: new URL('./dirty-flag.app.js', import.meta.url),
  params: z.object({ version: z.enum(['1.5.1', '1.5.2']).default('1.5.1') }),
  processes: { app: 'edit' },
  verify: 'verify',
});
