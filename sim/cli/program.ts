import { Command } from 'commander';
import { VERSION } from '../node/package.ts';
import * as check from './check.ts';
import * as conform from './conform.ts';
import * as exportTrace from './export.ts';
import * as init from './init.ts';
import * as keep from './keep.ts';
import * as models from './models.ts';
import * as replay from './replay.ts';
import * as shrink from './shrink.ts';
import * as simulate from './simulate.ts';
import { usageError } from './support/usage.ts';
import * as view from './view.ts';
import * as worker from './worker.ts';

const EXIT_CODES = `
Exit codes:
  0  holds, not found, or every scenario as expected
  1  violated, or a scenario not as expected
  2  bad usage, input or model
  3  inconclusive`;

/** Commands import their work when they run, so that this stays quick. */
export function createProgram(): Command {
  const program = new Command('weft')
    .description('Checks and simulates systems of xstate machines.')
    .version(VERSION)
    .addHelpText('after', EXIT_CODES)
    .configureOutput({ outputError: () => {} });
  for (const command of [models, check, simulate, shrink, replay, keep, conform, view, exportTrace, init, worker]) {
    command.register(program);
  }
  for (const command of [program, ...program.commands]) {
    command.exitOverride((error) => {
      throw usageError(error, command);
    });
  }
  return program;
}
