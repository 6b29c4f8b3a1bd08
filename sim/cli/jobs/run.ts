import { fork } from 'node:child_process';
import { extname } from 'node:path';
import type { Readable } from 'node:stream';
import { json as jsonOf } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { errorFrom, WeftError } from '../../model/errors.ts';
import { printable } from '../../model/printable.ts';
import type { Bound } from '../../model/report.ts';
import type { Scenario } from '../../model/scenario.ts';
import { checkOutput, readText } from '../../node/files.ts';
import { shellWord } from '../../node/shell-word.ts';
import { childEnvironment, LAST_WORDS_DESCRIPTOR, type LastWords } from '../../node/watchdog.ts';
import { EXIT, hasColor, print, printJson, warn } from '../support/output.ts';
import { describeProgress, progressLine } from '../support/progress.ts';
import type { Assignment, Job, JobReport, ToChild, ToParent } from './job.ts';
import { overrunReason } from './overrun.ts';

const CHILD = fileURLToPath(new URL(`child${extname(import.meta.url)}`, import.meta.url));
// npm and tsx pass a Ctrl-C on to a process that the terminal has already sent it to.
const SAME_PRESS_MILLISECONDS = 500;
/** Most of what a step allocates is garbage at once. A larger nursery is swept less often, and takes 150 MB more. */
const LARGE_NURSERY = '--max-semi-space-size=64';
const EXIT_OF = {
  holds: EXIT.passed,
  'not-found': EXIT.passed,
  violated: EXIT.failed,
  inconclusive: EXIT.inconclusive,
};

/** A job whose process was ended before it had a report. */
interface Ended {
  bound: Bound;
  reason: string;
  /** The smallest counterexample so far, if it was shrinking one. */
  found?: Scenario;
}

/**
 * A process of its own gets the heap that the job needs, which Node fixes at start-up. It also keeps a model's
 * logging off standard output, and lets a time limit or a second Ctrl-C end a model that loops.
 */
async function inChild(assignment: Assignment, nodeFlags: readonly string[]): Promise<JobReport | Ended> {
  const progress = await progressLine(process.stderr);
  const isFrugal = assignment.flags.maxMemory !== undefined;
  const child = fork(CHILD, {
    execArgv: [...(isFrugal ? [] : [LARGE_NURSERY]), ...process.execArgv, ...nodeFlags],
    env: childEnvironment(),
    stdio: [assignment.log?.descriptor ?? 'inherit', 2, 2, 'ipc', 'pipe'],
  });
  const lastWords = jsonOf(child.stdio[LAST_WORDS_DESCRIPTOR] as Readable).catch(() => {}) as Promise<
    LastWords | undefined
  >;
  // If the child is gone, its exit tells why.
  const tell = (message: ToChild): boolean => child.send(message, () => {});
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
  return new Promise<JobReport | Ended>((resolve, reject) => {
    child.on('error', reject);
    child.on('message', (message: ToParent) => {
      if ('progress' in message) progress.show(describeProgress(message.progress));
      else if ('outcome' in message) resolve(message.outcome);
      else reject(errorFrom(message.failure));
    });
    child.on('close', async (code, signal) => {
      const last = await lastWords;
      if (last) {
        const reason = overrunReason(assignment.flags.maxTime, last.stack);
        return resolve({ bound: 'max-time', reason, found: last.saved as Scenario | undefined });
      }
      if (interruptedAt !== undefined || signal === 'SIGINT') {
        return resolve({ bound: 'interrupt', reason: 'Interrupted before there was anything to report.' });
      }
      const cause = signal ? `by ${signal}, most likely for lack of memory` : `with code ${code}`;
      reject(
        new WeftError(`The process that runs the model ended ${cause}, before it had a verdict.`, {
          code: 'worker-failed',
        }),
      );
    });
  }).finally(() => {
    progress.clear();
    process.off('SIGTERM', terminate);
  });
}

/** Runs a job, prints its report and sets the exit code. */
export async function runJob(job: Job, nodeFlags: readonly string[] = []): Promise<void> {
  const { out, json, params } = job.flags;
  checkOutput(out, [params]);
  const paramsText = params === undefined ? undefined : readText(params);
  const assignment = { ...job, color: hasColor(), paramsText };
  const started = performance.now();
  let outcome = await inChild(assignment, nodeFlags);
  if ('found' in outcome && outcome.found) {
    const found = { scenario: outcome.found, note: `Shrinking did not finish. ${outcome.reason}` };
    outcome = await inChild({ ...assignment, found }, nodeFlags);
    if ('report' in outcome) outcome.report.seconds = (performance.now() - started) / 1000;
  }
  if ('bound' in outcome) {
    const { bound, reason } = outcome;
    const seconds = (performance.now() - started) / 1000;
    if (json) printJson({ verdict: 'inconclusive', bound, reason, properties: [], stats: {}, seconds });
    else print(printable(`inconclusive: ${reason}`));
    process.exitCode = EXIT.inconclusive;
    return;
  }
  const { report, text, file, saveError } = outcome;
  if (json) printJson({ ...report, file, error: saveError });
  else {
    print(text);
    if (file) print(printable(`Saved. To watch it: npx weft view ${shellWord(file)}`));
    warn(`Took ${report.seconds.toFixed(1)} s.`);
  }
  if (saveError) warn(`weft: The counterexample is not saved. ${saveError}`);
  process.exitCode = saveError && out !== undefined ? EXIT.unusable : EXIT_OF[report.verdict];
}
