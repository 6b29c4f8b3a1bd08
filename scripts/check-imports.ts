// Part of `npm run lint`. Biome checks imports against package.json; this checks them against the architecture.
import { readdirSync, readFileSync } from 'node:fs';
import { CHECKED_FOLDERS, problemsIn } from './imports/rules.ts';

const files = CHECKED_FOLDERS.flatMap((folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => `${folder}/${name.replaceAll('\\', '/')}`)
    .filter((file) => file.endsWith('.ts') && !/\/(\.|node_modules\/)/.test(file)),
);
const problems = problemsIn(Object.fromEntries(files.map((file) => [file, readFileSync(file, 'utf8')])));
console.log(problems.length > 0 ? problems.join('\n\n') : `The imports of ${files.length} files follow the arrows.`);
process.exitCode = problems.length > 0 ? 1 : 0;
