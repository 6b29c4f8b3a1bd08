import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { chainsFrom, cyclesIn, type Import, importsOf } from './graph.ts';

/** From the bottom up. A folder imports only from those in earlier rows. */
const TOP = [['sim'], ['models'], ['viz'], ['notebooks-md']];
const SIM = [
  ['model'],
  ['kernel'],
  ['devices'],
  ['actors'],
  ['audit'],
  ['trace'],
  ['explore'],
  ['check'],
  ['report'],
  ['node'],
  ['cli'],
];

export const CHECKED_FOLDERS = TOP.flat();

/** The package's entries: the files that lie directly in sim. */
const isEntry = (file: string): boolean => posix.dirname(file) === 'sim';

function pointsDown(order: readonly string[][], from: string, to: string): boolean {
  const row = (folder: string): number => order.findIndex((names) => names.includes(folder));
  return from === to || (row(to) >= 0 && row(to) < row(from));
}

function brokenArrow({ from, to, isLocal }: Import): string | undefined {
  const [[fromTop, fromFolder], [toTop, toFolder]] = [from.split('/'), to.split('/')];
  if (!isLocal) return from.startsWith('sim/kernel/') && toTop === 'xstate' ? 'The kernel knows no xstate' : undefined;
  // A worked program may reach a file that its package does not export.
  if (from.startsWith('models/programs/') && toTop === 'node_modules') return undefined;
  if (!pointsDown(TOP, fromTop, toTop)) return `${fromTop} may not import ${toTop}`;
  if (fromTop === 'models' && toTop === 'sim' && !isEntry(to)) return "A model imports only sim's public entries";
  if (fromTop !== 'sim' || isEntry(from)) return undefined;
  // An entry stands above the engine, and below what loads models and runs commands.
  const allowed = isEntry(to) ? pointsDown(SIM, fromFolder, 'node') : pointsDown(SIM, fromFolder, toFolder);
  return allowed ? undefined : `sim/${fromFolder} may not import sim/${toFolder}`;
}

/** Chains of imports by which some of the files load a forbidden module when they run. */
function loading(
  files: readonly string[],
  imports: readonly Import[],
  isForbidden: (name: string) => boolean,
): Import[][] {
  const loaded = imports.filter(({ isType }) => !isType);
  return [...chainsFrom(files, loaded)].flatMap(([name, chain]) => (isForbidden(name) ? [chain] : []));
}

/** Whatever breaks the rules in docs/architecture.md, given the source of each file by its path. */
export function problemsIn(sources: Readonly<Record<string, string>>): string[] {
  const files = Object.keys(sources);
  const imports = files.flatMap((file) => importsOf(file, sources[file]));
  const under = (folder: string): string[] => files.filter((file) => file.startsWith(folder));
  const problem = (rule: string) => (chain: readonly Import[]) =>
    [`${rule}:`, ...chain.map(({ from, to }) => `  ${from} -> ${to}`)].join('\n');
  // The viewer finds the built-in models by their names.
  const inViewer = files.filter((file) => /^viz\/|^models\/[^/]+\/[^/]+\.model\.ts$/.test(file));
  const indirect = (chain: readonly Import[]): boolean => chain.length > 1;
  return [
    ...imports.flatMap((one) => {
      const rule = brokenArrow(one);
      return rule ? problem(rule)([one]) : [];
    }),
    ...cyclesIn(imports, (file) => file).map(problem('A cycle of files')),
    ...cyclesIn(imports, (file) => (isEntry(file) ? file : posix.dirname(file))).map(problem('A cycle of folders')),
    ...loading(under('sim/kernel/'), imports, (name) => name === 'xstate')
      .filter(indirect)
      .map(problem('The kernel loads xstate')),
    ...loading(inViewer, imports, isBuiltin).map(problem("The viewer loads one of Node's modules")),
    ...under('sim/')
      .filter((file) => sources[file].includes('viz/panels'))
      .map((file) => `sim may not load a panel by its path either: ${file}`),
  ];
}
