import { messageOf } from '../../model/errors.ts';
import type { Control, Report } from '../../model/report.ts';
import { checkOutput } from '../../node/files.ts';
import { type LoadedModel, loadModel } from '../../node/models.ts';
import { replayFile } from '../../node/replay.ts';
import { inFile, placedIn, saveScenario } from '../../node/scenarios.ts';
import { printReport } from '../../present/print-report.ts';
import { showingSteps } from '../../scenario/print-error.ts';
import { replay } from '../../scenario/replay.ts';
import type { Assignment, Job, Outcome } from './job.ts';
import { configureFrom } from './parameters.ts';

interface Result {
  loaded: LoadedModel;
  report: Report;
}

async function explore(
  job: Exclude<Job, { command: 'shrink' }>,
  paramsText: string | undefined,
  control: Control,
): Promise<Result> {
  const loaded = await loadModel(job.model);
  checkOutput(job.flags.out, [loaded.path]);
  const configuration = configureFrom(loaded.model, job.flags, paramsText);
  const report = await inFile(job.model, () =>
    showingSteps(loaded.model, configuration.params, async () => {
      if (job.command === 'check') {
        const { check } = await import('../../search/check.ts');
        return check(configuration, { ...job.options, ...control });
      }
      const { simulateModel } = await import('../../node/distributed/distribute.ts');
      return simulateModel(loaded.path, configuration, { ...job.options, ...control });
    }),
  );
  return { loaded, report };
}

async function shrinkFile(file: string, out: string | undefined, control: Control): Promise<Result> {
  const started = performance.now();
  const { shrink } = await import('../../shrink/shrink.ts');
  const { scenario, loaded, trace } = await replayFile(file);
  checkOutput(out, [loaded.path]);
  const counterexample = await inFile(file, () => shrink(loaded.model, scenario, control));
  const shrunk = (await replay(loaded.model, counterexample)).trace;
  const name = counterexample.expect?.violates;
  const explanation = shrunk?.violations.find(({ property }) => property === name)?.explanation;
  const violated = shrunk?.configuration.properties.filter((property) => property.name === name) ?? [];
  const report: Report = {
    verdict: 'violated',
    model: loaded.model.name,
    params: trace?.configuration.params ?? {},
    properties: violated.map(({ name, kind }) => ({ name, kind, verdict: 'violated', explanation })),
    counterexample,
    stats: {},
    shrunkFrom: trace && trace.frames.length - 1,
    seconds: (performance.now() - started) / 1000,
  };
  return { loaded, report };
}

export async function perform({ job, color, paramsText }: Assignment, control: Control): Promise<Outcome> {
  const { loaded, report } =
    job.command === 'shrink'
      ? await shrinkFile(job.file, job.flags.out, control)
      : await explore(job, paramsText, control);
  const { counterexample } = report;
  if (!counterexample) return { report, text: printReport(report, loaded.model, undefined, { color }) };
  const { trace } = await replay(loaded.model, counterexample);
  const outcome = {
    report: { ...report, counterexample: placedIn('.', counterexample, loaded) },
    text: printReport(report, loaded.model, trace, { color }),
  };
  try {
    return { ...outcome, file: saveScenario(counterexample, loaded, job.flags.out) };
  } catch (error) {
    // What may have taken hours to find is still shown.
    return { ...outcome, saveError: messageOf(error) };
  }
}
