import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildOptions, buildSync } from 'esbuild';
import type { Block } from './parse.ts';
import { PROJECT } from './shell.ts';

const CODE = /\.[cm]?[jt]s$/;
/** It imports models by name, so whatever imports it may run any of them. */
const LOADER = 'sim/node/models.ts';

/** Minified, so that comments, types and layout make no difference. */
function bundle(entries: BuildOptions) {
  const options = { bundle: true, minify: true, packages: 'external', format: 'esm', platform: 'node' } as const;
  return buildSync({
    ...options,
    ...entries,
    absWorkingDir: PROJECT,
    outdir: '.',
    write: false,
    metafile: true,
    logLevel: 'silent',
  });
}

function versionOf(specifier: string): string {
  const manifest = join(PROJECT, 'node_modules', /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? '', 'package.json');
  return existsSync(manifest) ? JSON.parse(readFileSync(manifest, 'utf8')).version : '';
}

function allModels(): string[] {
  const files = readdirSync(join(PROJECT, 'models'), { recursive: true, encoding: 'utf8' });
  return files
    .filter((file) => /\.(model|app)\.\w+$/.test(file))
    .map((file) => join('models', file))
    .sort();
}

/** A hash of what a block runs: all that it imports, the project's files that it names, and the versions of packages. */
export function importsHash({ action, code }: Block, folder: string): string {
  const isFile = (path: string): boolean => statSync(join(PROJECT, path), { throwIfNoEntry: false })?.isFile() === true;
  const named = [...new Set(code.match(/(?<![\w./-])\w[\w./-]*\.\w+/g))].filter(isFile);
  const runsWeft = action.kind === 'shell' && /\bweft\b/.test(code);
  const entryPoints = [
    ...named.filter((path) => CODE.test(path)),
    ...(runsWeft ? ['sim/cli/main.ts', 'sim/cli/jobs/child.ts'] : []),
  ];
  const bundles = [
    ...(action.kind === 'script' ? [bundle({ stdin: { contents: code, loader: 'ts', resolveDir: folder } })] : []),
    ...entryPoints.map((entry) => bundle({ entryPoints: [entry] })),
  ];
  if (bundles.some(({ metafile }) => LOADER in metafile.inputs)) bundles.push(bundle({ entryPoints: allModels() }));
  const hash = createHash('sha256');
  for (const { outputFiles, metafile } of bundles) {
    for (const { text } of outputFiles) hash.update(text);
    for (const { imports } of Object.values(metafile.outputs))
      for (const { path } of imports) hash.update(versionOf(path));
  }
  for (const path of named.filter((file) => !CODE.test(file))) {
    hash.update(readFileSync(join(PROJECT, path), 'utf8').replaceAll('\r\n', '\n'));
  }
  return hash.digest('hex').slice(0, 12);
}
