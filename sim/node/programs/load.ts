// In the viewer, sim/node/viewer/programs.ts stands in for this file.
import { BORROWED_MODULES, type Code } from '../../actors/process/runtime/bundle.ts';

const LIVE_INSTANCES = 256;
/** An instance of a small program takes about 100 kB, and a breadth-first search has a use for many. */
const SMALL = { characters: 100_000, liveInstances: 1024 };

export async function loadCode(file: URL): Promise<Code> {
  const [{ bundleProgram }, { compileScript }, { streamSources }] = await Promise.all([
    import('./bundle.ts'),
    import('./compile/compile.ts'),
    import('./streams.ts'),
  ]);
  const bundle = await bundleProgram(process.getBuiltinModule('node:url').fileURLToPath(file));
  const size = Object.values(bundle.assets).reduce((sum, { length }) => sum + length, bundle.text.length);
  return {
    bundle,
    compile: compileScript,
    streams: streamSources(),
    liveInstances: size < SMALL.characters ? SMALL.liveInstances : LIVE_INSTANCES,
    borrowed: Object.fromEntries(BORROWED_MODULES.map((name) => [name, process.getBuiltinModule(name)])),
  };
}
