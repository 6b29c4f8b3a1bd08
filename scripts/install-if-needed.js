// Runs before `npm start` and `npm test`, when nothing may be installed: so plain JavaScript, and Node's modules only.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const { dependencies, devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const needed = Object.keys({ ...dependencies, ...devDependencies });

if (!needed.every((name) => existsSync(`node_modules/${name}/package.json`))) {
  console.error('Installing dependencies and building Weft. This happens once.');
  // A shell, because npm is a .cmd file on Windows.
  process.exitCode = spawnSync('npm install --include=dev --no-save', { stdio: 'inherit', shell: true }).status ?? 1;
}
