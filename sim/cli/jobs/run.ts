import { fork } from 'node:child_process';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { WeftError } from '../../model/errors.ts';
import { checkOutput, readText } from '../../node/files.ts';
import { printable } from '../../present/printable.ts';
import { EXIT, hasColor, print, printJson, shellWord, warn } from '../support/output.ts';
import { ProgressLine } from '../support/progress.ts';
import type { Assignment, Job, Outcome, ToChild, ToParent } from './job.ts';

const CHILD = fileURLToPath(new URL(`child${extname(import.meta.url)}`, import.meta.url));
// npm and tsx pass a Ctrl-C on to a process that the terminal has already sent it to.
const SAME_PRESS_MILLISECONDS = 500;
const EXIT_OF = {
  holds: EXIT.passed,
  'not-found': EXIT.passed,
  violated: EXIT.failed,
  inconclusive: EXIT.inconclusive,
};

/**
 * A process of its own gets the heap that the job needs, which Node fixes at start-up. It also keeps a model's
 * logging off standard output, and lets a second Ctrl-C end a model that loops. Undefined: interrupted with no report.
 */
function inChild(assignment: Assignment, nodeFlags: readonly string[]): Promise<Outcome | undefined> {
  const child = fork(CHILD, { execArgv: [...process.execArgv, ...nodeFlags], stdio: ['inherit', 2, 2, 'ipc'] });
  // If the child is gone, its exit tells why.
  const tell = (message: ToChild): boolean => child.send(message, () => {});
  const progress = new ProgressLine(process.stderr);
  let interruptedAt: number | undefined;
  const interrupt = (): void => {
    interruptedAt ??= performance.now();
    if (performance.now() - interruptedAt < SAME_PRESS_MILLISECONDS) tell('interrupt');
    else child.kill('SIGKILL');
  };
  const terminate = (signal: NodeJS.Signals): void => {
    child.kill('SIGKILL');
    process.kill(process.pid, signal);
  };
  process.on('SIGINT', interrupt).once('SIGTERM', terminate);
  tell(assignment);
  return new Promise<Outcome | undefined>((resolve, reject) => {
    child.on('error', reject);
    child.on('message', (message: ToParent) => {
      if ('progress' in message) progress.show(message.progress);
      else if ('outcome' in message) resolve(message.outcome);
      else reject(Object.assign(new WeftError(message.failure.error), { steps: message.failure.steps }));
    });
    child.on('close', (code, signal) => {
      if (interruptedAt !== undefined || signal === 'SIGINT') return resolve(undefined);
      const cause = signal ? `by ${signal}, most likely for lack of memory` : `with code ${code}`;
      reject(new WeftError(`The process that runs the model ended ${cause}, before it had a verdict.`));
    });
  }).finally(() => {
    progress.clear();
    process.off('SIGTERM', terminate);
  });
}

/** Runs a job, prints its report and sets the exit code. */
export async function runJob(job: Job, nodeFlags: readonly string[] = []): Promise<void> {
  const { out, json } = job.flags;
  const params = job.command === 'shrink' ? undefined : job.flags.params;
  checkOutput(out, [params]);
  const paramsText = params === undefined ? undefined : readText(params);
  const outcome = await inChild({ job, color: hasColor(), paramsText }, nodeFlags);
  if (!outcome) {
    const reason = 'Interrupted before there was anything to report.';
    if (json) printJson({ verdict: 'inconclusive', bound: 'interrupt', reason, properties: [], stats: {} });
    else print(`inconclusive: ${reason}`);
    process.exitCode = EXIT.inconclusive;
    return;
  }
  const { report, text, file, saveError } = outcome;
  if (json) printJson({ ...report, file, error: saveError });
  else {
    print(text);
    if (file) print(printable(`Saved. To watch it: weft view ${shellWord(file)}`));
    warn(`Took ${report.seconds.toFixed(1)} s.`);
  }
  if (saveError) warn(`weft: The counterexample is not saved. ${saveError}`);
  process.exitCode = saveError && out !== undefined ? EXIT.unusable : EXIT_OF[report.verdict];
}
