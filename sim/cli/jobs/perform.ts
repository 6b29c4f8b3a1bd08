import { resolve } from 'node:path';
import { ModelError, messageOf, WeftError } from '../../model/errors.ts';
import type { AnyModel, Params } from '../../model/model.ts';
import type { Control, Report } from '../../model/report.ts';
import type { Scenario } from '../../model/scenario.ts';
import { checkOutput } from '../../node/files.ts';
import { type LoadedModel, loadModel } from '../../node/models.ts';
import { replayFile } from '../../node/replay.ts';
import { inFile, placedIn, saveScenario } from '../../node/scenarios.ts';
import type { Watchdog } from '../../node/watchdog.ts';
import { printReport } from '../../report/print-report.ts';
import { showingSteps } from '../../trace/print-error.ts';
import { replay } from '../../trace/replay.ts';
import type { Assignment, Job, JobReport } from './job.ts';
import { allowances } from './overrun.ts';
import { configureFrom } from './parameters.ts';

interface Result {
  loaded: LoadedModel;
  report: Report;
}

type Allow = Watchdog['allow'];

function checkResumeFile(file: string | undefined, out: string | undefined, inputs: (string | undefined)[]): void {
  checkOutput(file, inputs);
  if (file !== undefined && out !== undefined && resolve(file) === resolve(out)) {
    throw new WeftError(`${file}: --resume and --out name the same file.`);
  }
}

async function explore(
  job: Exclude<Job, { command: 'shrink' | 'conform' }>,
  { paramsText, found }: Assignment,
  control: Control,
  allow: Allow,
): Promise<Result> {
  const seconds = allowances(job.command === 'check' ? job.options.maxSeconds : undefined);
  allow(seconds.around);
  const loaded = await loadModel(job.model);
  checkOutput(job.flags.out, [loaded.path]);
  if (job.command === 'check') checkResumeFile(job.options.resume, job.flags.out, [loaded.path, job.flags.params]);
  const configuration = configureFrom(loaded.model, job.flags, paramsText);
  if (found) return { loaded, report: await reportOn(loaded.model, configuration.params, found.scenario) };
  const report = await inFile(job.model, () =>
    showingSteps(loaded.model, configuration.params, async () => {
      if (job.command === 'check') {
        const { checkModel } = await import('./check.ts');
        // Before the clock starts, as it does in the check.
        await loaded.model.prepare?.();
        allow(seconds.check);
        return checkModel(loaded.path, configuration, { ...job.options, ...control }).finally(() =>
          allow(seconds.around),
        );
      }
      const { simulateModel } = await import('./distribute.ts');
      return simulateModel(loaded.path, configuration, { ...job.options, ...control });
    }),
  );
  return { loaded, report };
}

/** A report that has only a counterexample to go by. */
async function reportOn(model: AnyModel, params: Params, counterexample: Scenario): Promise<Report> {
  const { trace } = await replay(model, counterexample);
  const name = counterexample.expect?.violates;
  const violation = trace?.violations.find(({ property }) => property === name);
  const property = trace?.configuration.properties.find((candidate) => candidate.name === name);
  if (!violation || !property) throw new ModelError(`A run violated ${name}, but its replay did not.`);
  const { explanation } = violation;
  const properties: Report['properties'] = [
    { name: property.name, kind: property.kind, verdict: 'violated', explanation },
  ];
  return { verdict: 'violated', model: model.name, params, properties, counterexample, stats: {}, seconds: 0 };
}

async function shrinkFile(file: string, out: string | undefined, control: Control): Promise<Result> {
  const started = performance.now();
  const { shrink } = await import('../../trace/shrink/shrink.ts');
  const { scenario, loaded, trace } = await replayFile(file);
  checkOutput(out, [loaded.path]);
  const counterexample = await inFile(file, () => shrink(loaded.model, scenario, control));
  const report = await reportOn(loaded.model, trace?.configuration.params ?? {}, counterexample);
  const shrunkFrom = trace && trace.frames.length - 1;
  return { loaded, report: { ...report, shrunkFrom, seconds: (performance.now() - started) / 1000 } };
}

export async function perform(assignment: Assignment, control: Control, allow: Allow): Promise<JobReport> {
  const { job, color, found } = assignment;
  if (job.command === 'conform') return (await import('./conform.ts')).performConform(job, assignment, control, allow);
  const { loaded, report } =
    job.command === 'shrink'
      ? await shrinkFile(job.file, job.flags.out, control)
      : await explore(job, assignment, control, allow);
  if (found) report.notes = [found.note];
  const { counterexample } = report;
  if (!counterexample) return { report, text: printReport(report, loaded.model, undefined, { color }) };
  const { trace } = await replay(loaded.model, counterexample);
  const outcome = {
    report: { ...report, counterexample: placedIn('.', counterexample, loaded) },
    text: printReport(report, loaded.model, trace, { color }),
  };
  // Ending the process now could leave half a file.
  allow(Number.POSITIVE_INFINITY);
  try {
    return { ...outcome, file: saveScenario(counterexample, loaded, job.flags.out) };
  } catch (error) {
    // What may have taken hours to find is still shown.
    return { ...outcome, saveError: messageOf(error) };
  }
}
