#!/usr/bin/env node
// The `weft` command. Each subcommand has a file in this folder, which declares its flags and imports its work only when
// it runs. Long work goes to a child process (jobs/), and support/ has what the commands share for reading flags and for
// printing. This file turns whatever is thrown into a message and exit code 2.
import { CommanderError } from 'commander';
import { WeftError } from '../model/errors.ts';
import { createProgram } from './program.ts';
import { EXIT, printFailure } from './support/output.ts';

// Read here, so that a mistake in the other arguments is answered in JSON too.
const json = process.argv.includes('--json');

function fail(error: unknown): void {
  printFailure(error, json);
  process.exitCode = EXIT.unusable;
}

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader that has seen enough, such as `head`, changes no verdict.
  if (error.code === 'EPIPE') return;
  printFailure(new WeftError(`Cannot write the output: ${error.message}`), false);
  process.exit(EXIT.unusable);
});
process.stderr.on('error', () => {});
// Node's own exit code for this is 1, which would read as "violated".
process.on('uncaughtException', (error) => {
  fail(error);
  process.exit();
});

try {
  await createProgram().parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) fail(error);
  else if (error.exitCode !== 0) process.exitCode = EXIT.unusable;
}
