import { Command } from 'commander';
import { isWeftError } from '../../sim/model/errors.ts';
import { replayTrace, summarise } from './replay.ts';
import { readTrace } from './trace.ts';

const program = new Command('npx tsx notebooks-md/editing/main.ts')
  .description('Replays an editing trace through the marks compactor, and prints what it reclaimed as JSON.')
  .argument('<trace>', 'a .json or .json.gz file')
  .option('--cuts <n>', 'evenly spaced cuts', Number)
  .option('--density <n>', 'marks per 1,000 characters inserted', Number)
  .option('--placement <where>', 'anywhere or cursor')
  .option('--seed <n>', 'for the marks', Number)
  .parse();

try {
  console.log(JSON.stringify(summarise(replayTrace(readTrace(program.args[0]), program.opts())), null, 2));
} catch (error) {
  if (!isWeftError(error)) throw error;
  program.error(error.message, { exitCode: 2 });
}
