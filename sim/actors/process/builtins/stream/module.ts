// `node:stream` is Node's own source, compiled as a program's code is, so that its ticks and promises are the running
// process's. The port on npm is of Node 18, and calls back in another order. What the source asks of the rest of Node
// is in internals.ts.
import type { Code, Exports } from '../../runtime/bundle.ts';
import { compiledScript } from '../../runtime/helpers.ts';
import { running } from '../../runtime/running.ts';
import { unsupported } from '../../runtime/support.ts';
import { internal, primordials } from './internals.ts';

const PUBLIC = ['buffer', 'events', 'string_decoder'];

export function stream({ streams: sources }: Code): Exports {
  const loaded = new Map<string, { exports: Exports }>();
  function load(name: string): unknown {
    if (!(name in sources)) return PUBLIC.includes(name) ? running().require(name) : internal(name);
    let module = loaded.get(name);
    if (!module) {
      module = { exports: {} };
      loaded.set(name, module);
      compiledScript(sources[name], ['module', 'require', 'primordials'])(undefined, module, load, primordials)();
    }
    return module.exports;
  }
  if (!('stream' in sources)) unsupported('node:stream under this version of Node');
  const exports = load('stream') as Record<string, Exports>;
  // The first sets a variable that all instances would share, and the others need web streams.
  delete exports.setDefaultHighWaterMark;
  for (const Class of ['Readable', 'Writable', 'Duplex']) {
    for (const name of ['fromWeb', 'toWeb']) delete exports[Class][name];
  }
  return exports;
}
