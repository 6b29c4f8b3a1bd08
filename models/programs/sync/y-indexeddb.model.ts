import { z } from 'weft-testbed';
import { defineProgramModel } from 'weft-testbed/programs';

export default defineProgramModel({
  name: 'y-indexeddb',
  description: 'Tabs each edit a Yjs document that y-indexeddb 9.0.12 stores.',
  code: new URL('./y-indexeddb.app.js', import.meta.url),
  params: z.object({ tabs: z.int().min(1).max(2).default(2) }),
  processes: ({ tabs }) => Object.fromEntries(['a', 'b'].slice(0, tabs).map((id) => [id, { run: 'edit', tab: true }])),
  verify: { run: 'verify', tab: true },
});
