import { conform } from '../../check/conform.ts';
import { messageOf } from '../../model/errors.ts';
import type { Control } from '../../model/report.ts';
import { checkOutput, textIn } from '../../node/files.ts';
import { loadModel } from '../../node/models.ts';
import { placedIn, saveScenario } from '../../node/scenarios.ts';
import type { Watchdog } from '../../node/watchdog.ts';
import { printConformance } from '../../report/print-conformance.ts';
import { showingSteps } from '../../trace/print-error.ts';
import type { Assignment, Job, JobReport } from './job.ts';
import { allowances } from './overrun.ts';
import { configureFrom } from './parameters.ts';

/** The log is this process's standard input. */
export async function performConform(
  { model, log, flags, options }: Extract<Job, { command: 'conform' }>,
  { color, paramsText }: Assignment,
  control: Control,
  allow: Watchdog['allow'],
): Promise<JobReport> {
  const seconds = allowances(options.maxSeconds);
  allow(seconds.around);
  const loaded = await loadModel(model);
  checkOutput(flags.out, [loaded.path]);
  const configuration = configureFrom(loaded.model, flags, paramsText);
  await loaded.model.prepare?.();
  allow(seconds.check);
  const report = await showingSteps(loaded.model, configuration.params, () =>
    conform(configuration, textIn(process.stdin, log, control.signal), log, { ...options, ...control }),
  );
  allow(Number.POSITIVE_INFINITY);
  const text = printConformance(report, log, { color, anyRun: options.anyRun });
  const { counterexample } = report;
  if (!counterexample) return { report, text };
  const outcome = { report: { ...report, counterexample: placedIn('.', counterexample, loaded) }, text };
  try {
    return { ...outcome, file: saveScenario(counterexample, loaded, flags.out) };
  } catch (error) {
    return { ...outcome, saveError: messageOf(error) };
  }
}
