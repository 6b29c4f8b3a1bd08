import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { WeftError } from '../../sim/model/errors.ts';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));

// From source, so that a notebook shows today's code and needs no build.
const PRELUDE = `weft() { "$WEFT_NODE" "$WEFT_TSX" "$WEFT_MAIN" "$@"; }
npx() { if [ "$1" = weft ]; then "$@"; else command npx "$@"; fi; }`;

const environment = (): NodeJS.ProcessEnv => ({
  ...process.env,
  NO_COLOR: '1',
  FORCE_COLOR: undefined,
  WEFT_NODE: process.execPath,
  WEFT_TSX: `${PROJECT}node_modules/tsx/dist/cli.mjs`,
  WEFT_MAIN: `${PROJECT}sim/cli/main.ts`,
});

function guarded(command: string, index: number): string {
  const expected = /#\s*exits (\d+)/i.exec(command)?.[1] ?? '0';
  return `${command}\nstatus=$?; [ $status = ${expected} ] || { printf '%s' "${index} $status" >&3; exit 1; }`;
}

/** Runs a command a line. Each must exit with 0, or with the N of its closing `# exits N`. */
export function runShell(code: string, folder: string): { stdout: string; folder: string } {
  const commands = code.split(/(?<!\\)\n/).filter((line) => !/^\s*(#|$)/.test(line));
  const script = [PRELUDE, ...commands.map(guarded), `printf '%s' "$PWD" >&3`].join('\n');
  const { status, error, output } = spawnSync('bash', ['-c', script], {
    cwd: folder,
    env: environment(),
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  if (error) throw error;
  const [, stdout, stderr, last] = output.map((text) => text ?? '');
  if (status === 0) return { stdout, folder: last || folder };
  const [index, actual] = last.split(' ');
  const cause = last ? `"${commands[Number(index)]}" exited with ${actual}` : `The shell exited with ${status}`;
  throw new WeftError(`${cause}.\n${stdout}${stderr}`.trimEnd());
}
