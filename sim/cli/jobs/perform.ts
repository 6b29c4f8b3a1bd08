import { resolve } from 'node:path';
import { ModelError, messageOf, WeftError } from '../../model/errors.ts';
import type { AnyModel } from '../../model/model.ts';
import type { Control, Report } from '../../model/report.ts';
import type { Scenario } from '../../model/scenario.ts';
import { checkOutput, streamText } from '../../node/files.ts';
import { Fingerprint } from '../../node/fingerprint/fingerprint.ts';
import { observe } from '../../node/fingerprint/observe.ts';
import { type LoadedModel, loadModel } from '../../node/models.ts';
import { replayFile } from '../../node/replay.ts';
import { inFile, placedIn, saveScenario } from '../../node/scenarios.ts';
import type { Watchdog } from '../../node/watchdog.ts';
import { printConformance } from '../../report/print-conformance.ts';
import { printReport } from '../../report/print-report.ts';
import { showingSteps } from '../../trace/print-error.ts';
import { replay } from '../../trace/replay.ts';
import type { Assignment, JobReport } from './job.ts';
import { allowances } from './overrun.ts';
import { configureFrom } from './parameters.ts';

interface Result {
  loaded: LoadedModel;
  report: Report;
  /** If it is not told as a check's report is. */
  text?: string;
}

type Allow = Watchdog['allow'];

async function explore(job: Assignment, control: Control, allow: Allow): Promise<Result> {
  const { command, target, flags, log, found, color } = job;
  const { out, resume, maxTime: maxSeconds, maxMemory: maxMemoryMB } = flags;
  const seconds = allowances(maxSeconds);
  allow(seconds.around);
  const readBefore = observe();
  const loaded = await loadModel(target);
  const { model, path } = loaded;
  checkOutput(out, [path]);
  checkOutput(resume, [path, flags.params]);
  if (resume !== undefined && out !== undefined && resolve(resume) === resolve(out)) {
    throw new WeftError(`${resume}: --resume and --out name the same file.`);
  }
  const configuration = configureFrom(model, flags, job.paramsText);
  if (found) return { loaded, report: { ...(await reportOn(model, found.scenario)), notes: [found.note] } };
  // Before the clock starts.
  await inFile(target, () => model.prepare?.());
  const options = { ...flags, ...control, maxSeconds, maxMemoryMB, fingerprint: new Fingerprint(path, readBefore) };
  const timed = <TReport>(work: () => Promise<TReport>): Promise<TReport> => {
    allow(seconds.check);
    return showingSteps(model, configuration.params, work).finally(() => allow(seconds.around));
  };
  if (log) {
    const { conform } = await import('../../check/conform.ts');
    const lines = streamText(process.stdin, log.name, control.signal);
    const report = await timed(() => conform(configuration, lines, log.name, options));
    return { loaded, report, text: printConformance(report, log.name, { color, anyRun: flags.anyRun }) };
  }
  const { checkModel, simulateModel } = await import('./spread.ts');
  const work = command === 'check' ? checkModel : simulateModel;
  return { loaded, report: await inFile(target, () => timed(() => work(path, configuration, options))) };
}

/** A report that has only a counterexample to go by. */
async function reportOn(model: AnyModel, counterexample: Scenario): Promise<Report> {
  const { trace } = await replay(model, counterexample);
  const name = counterexample.expect?.violates;
  const violation = trace?.violations.find(({ property }) => property === name);
  const property = trace?.configuration.properties.find((candidate) => candidate.name === name);
  if (!trace || !violation || !property) throw new ModelError(`A run violated ${name}, but its replay did not.`);
  const { explanation } = violation;
  const properties: Report['properties'] = [
    { name: property.name, kind: property.kind, verdict: 'violated', explanation },
  ];
  const { params } = trace.configuration;
  return { verdict: 'violated', model: model.name, params, properties, counterexample, stats: {}, seconds: 0 };
}

async function shrinkFile({ target: file, flags }: Assignment, control: Control): Promise<Result> {
  const started = performance.now();
  const { shrink } = await import('../../trace/shrink/shrink.ts');
  const { scenario, loaded, trace } = await replayFile(file);
  checkOutput(flags.out, [loaded.path]);
  const report = await reportOn(loaded.model, await inFile(file, () => shrink(loaded.model, scenario, control)));
  const shrunkFrom = trace && trace.frames.length - 1;
  return { loaded, report: { ...report, shrunkFrom, seconds: (performance.now() - started) / 1000 } };
}

export async function perform(job: Assignment, control: Control, allow: Allow): Promise<JobReport> {
  const result = await (job.command === 'shrink' ? shrinkFile(job, control) : explore(job, control, allow));
  const { loaded, report } = result;
  const { counterexample } = report;
  const trace = counterexample && !result.text ? (await replay(loaded.model, counterexample)).trace : undefined;
  const text = result.text ?? printReport(report, loaded.model, trace, { color: job.color });
  if (!counterexample) return { report, text };
  const outcome = { report: { ...report, counterexample: placedIn('.', counterexample, loaded) }, text };
  // Ending the process now could leave half a file.
  allow(Number.POSITIVE_INFINITY);
  try {
    return { ...outcome, file: saveScenario(counterexample, loaded, job.flags.out) };
  } catch (error) {
    // What may have taken hours to find is still shown.
    return { ...outcome, saveError: messageOf(error) };
  }
}
