import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Command, Option } from 'commander';
import { isWeftError, resolveName } from '../../sim/model/errors.ts';
import { markStale, refresh, slowBlocksOf } from './notebook.ts';
import { PROJECT } from './shell.ts';

const FOLDER = join(PROJECT, 'notebooks-md');

function select(wanted: readonly string[]): string[] {
  const files = readdirSync(FOLDER).filter((file) => /^\d+-.*\.md$/.test(file));
  const find = (name: string): string =>
    files.find((file) => file.startsWith(`${name}-`)) ?? resolveName('notebook', basename(name), files);
  return (wanted.length > 0 ? wanted.map(find) : files).map((file) => join(FOLDER, file));
}

interface Flags {
  slow?: true | string[];
  check?: true;
  mark?: true;
}

async function run(wanted: string[], { slow, check, mark }: Flags): Promise<void> {
  const paths = select(wanted);
  const known = slow ? paths.flatMap(slowBlocksOf) : [];
  const names = Array.isArray(slow) ? slow.map((name) => resolveName('slow block', name, known)) : known;
  for (const path of paths) {
    const { changed, staleSlow, outdated } = mark
      ? markStale(path, check)
      : await refresh(path, {
          check,
          rerun: (name) => names.includes(name),
          onSlowBlock: (name) => console.error(`${basename(path)}: running the slow block ${name}`),
        });
    const difference = check ? `stale: ${changed.join(', ')}. Run: npm run notebooks` : `wrote ${changed.join(', ')}`;
    const same = mark ? 'nothing to mark' : 'quick blocks are up to date';
    console.log(`${basename(path)}: ${changed.length > 0 ? difference : same}`);
    if (outdated.length > 0) console.log(`  Slow blocks whose imports have changed: ${outdated.join(' ')}`);
    if (staleSlow.length > 0) {
      console.log(
        `  Slow blocks have no output for their code. Run: npm run notebooks -- --slow ${staleSlow.join(' ')}`,
      );
    }
    if (staleSlow.length > 0 || (check && changed.length > 0)) process.exitCode = 1;
  }
}

try {
  await new Command('npm run notebooks --')
    .description('Runs the blocks of the notebooks, and refreshes their outputs, figures and quoted values.')
    .argument('[notebooks...]', 'numbers or file names (default: all)')
    .option('--slow [names...]', 'also rerun these slow blocks, or all of them')
    .addOption(new Option('--mark', 'run no block, and only mark the slow ones that are stale').conflicts('slow'))
    .option('--check', 'change nothing, and fail if anything is stale')
    .action(run)
    .parseAsync();
} catch (error) {
  if (!isWeftError(error)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
