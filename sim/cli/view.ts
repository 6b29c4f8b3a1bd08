import { type Command, InvalidArgumentError } from 'commander';

function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('A port is from 0 to 65535.');
  return Number(text);
}

async function view(paths: string[], options: { port?: number; open: boolean }): Promise<void> {
  const { serveViewer } = await import('../node/viewer/server.ts');
  const viewer = await serveViewer(paths, options.port);
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => viewer.close());
  console.log(`The viewer is at ${viewer.url} (Ctrl-C ends it)`);
  if (!options.open) return;
  const { default: open } = await import('open');
  // Where there is no browser to start, the address above is all that is needed.
  await open(viewer.url).catch(() => {});
}

export function register(program: Command): void {
  program
    .command('view')
    .description('serve the viewer on loopback')
    .argument('[paths...]', 'scenario files, model files, or folders of both; all reload as they change')
    .option('--port <n>', 'the port to serve on (default: a free one)', portNumber)
    .option('--no-open', 'do not start a browser')
    .action(view);
}
