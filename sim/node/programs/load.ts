// In the viewer, sim/node/viewer/programs.ts stands in for this file.
import { BORROWED_MODULES, type Code } from '../../actors/process/runtime/bundle.ts';

const LIVE_INSTANCES = 256;

export async function loadCode(file: URL): Promise<Code> {
  const [{ bundleProgram }, { compileScript }, { streamSources }] = await Promise.all([
    import('./bundle.ts'),
    import('./compile/compile.ts'),
    import('./streams.ts'),
  ]);
  return {
    bundle: await bundleProgram(process.getBuiltinModule('node:url').fileURLToPath(file)),
    compile: compileScript,
    streams: streamSources(),
    liveInstances: LIVE_INSTANCES,
    borrowed: Object.fromEntries(BORROWED_MODULES.map((name) => [name, process.getBuiltinModule(name)])),
  };
}
