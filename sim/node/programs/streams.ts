import { createRequire } from 'node:module';
import { build } from 'esbuild';

let port: Promise<string> | undefined;

/** readable-stream, Node's own port of `node:stream`, as one CommonJS file. It runs inside a process, on its queues. */
export function streamsPort(): Promise<string> {
  port ??= build({
    entryPoints: [createRequire(import.meta.url).resolve('readable-stream/lib/stream.js')],
    bundle: true,
    write: false,
    platform: 'node',
    packages: 'external',
    minifyWhitespace: true,
    logLevel: 'silent',
  }).then(({ outputFiles }) => outputFiles[0].text);
  return port;
}
