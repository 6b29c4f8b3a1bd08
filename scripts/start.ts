// `npm start`: find the counterexample to early re-anchoring, explain it, and serve the viewer on it.
// Arguments go to `weft view`, as in `npm start -- --no-open`.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const MAIN = new URL('../sim/cli/main.ts', import.meta.url);
const CHECK = ['check', 'marks', '--set', 'policy=reanchor'];
const VIOLATED = 1;

console.log(`\nIs it safe to move a mark off a deleted character at a cut?\n\n$ weft ${CHECK.join(' ')}\n`);
const { status, stdout } = spawnSync(process.execPath, [...process.execArgv, fileURLToPath(MAIN), ...CHECK], {
  stdio: ['inherit', 'pipe', 'inherit'],
  encoding: 'utf8',
});
process.stdout.write(stdout);
const saved = /weft view (\S+)\n$/.exec(stdout)?.[1];

if (status === VIOLATED && saved) {
  console.log(`\n$ weft view ${saved}\n`);
  process.argv.splice(2, 0, 'view', saved);
  await import(MAIN.href);
} else {
  process.exitCode = status || 1;
}
