// Builds on install and on pack. npm also runs this for every `npx weft` in a checkout, where a current build must do.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function isBuildCurrent() {
  // The viewer is built last.
  const builtAt = changedAt('dist/viewer/index.html');
  return ['sim', 'models', 'viz'].every((folder) =>
    readdirSync(folder, { recursive: true }).every((file) => changedAt(join(folder, file)) < builtAt),
  );
}

if (process.env.npm_command !== 'exec' || !isBuildCurrent()) {
  process.exitCode = spawnSync('npm run build', { stdio: 'inherit', shell: true }).status ?? 1;
}
