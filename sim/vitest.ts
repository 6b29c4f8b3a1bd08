import { existsSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, type TestContext, TestRunner, test } from 'vitest';
import { type CheckOptions, check } from './api.ts';
import type { Trace } from './kernel/trace.ts';
import { configure } from './model/configure.ts';
import { messageOf } from './model/errors.ts';
import type { AnyModel, Model, Params } from './model/model.ts';
import { printableLines } from './model/printable.ts';
import type { Report } from './model/report.ts';
import type { Scenario } from './model/scenario.ts';
import { loadModel } from './node/models.ts';
import { replayFile } from './node/replay.ts';
import { type Origin, saveScenario, scenarioFiles } from './node/scenarios.ts';
import { toSvg } from './report/export/svg.ts';
import { printTrace } from './report/print.ts';
import { printReport } from './report/print-report.ts';
import { showingSteps } from './trace/print-error.ts';
import { replay } from './trace/replay.ts';

export interface AssertOptions<TInput = Params> extends CheckOptions<TInput> {
  /** The model's file, from the test's folder, for a saved scenario to name. Defaults to `NAME.model.ts` there. */
  modelFile?: string | URL;
}

const currentTest = (): TestContext | undefined => TestRunner.getCurrentTest()?.context;

function besideTest(path: string | URL): string {
  return path instanceof URL ? fileURLToPath(path) : resolve(dirname(expect.getState().testPath ?? '.'), path);
}

// This and `save` return lines for the message. Neither throws, which would hide the counterexample.
async function attachDiagram(context: TestContext | undefined, trace: Trace, title: string): Promise<string[]> {
  try {
    const body = Buffer.from(toSvg(trace, title));
    await context?.annotate(title, { contentType: 'image/svg+xml', body });
    return [];
  } catch (error) {
    return [`It could not be drawn. ${messageOf(error)}`];
  }
}

function save(counterexample: Scenario, origin: Origin): string[] {
  try {
    const advice =
      origin.path === undefined ? ['It does not name the file of its model: pass the option modelFile.'] : [];
    return [`Saved as ${saveScenario(counterexample, origin)}`, ...advice];
  } catch (error) {
    return [`It is not saved. ${messageOf(error)}`];
  }
}

async function originOf(model: AnyModel, modelFile: string | URL | undefined): Promise<Origin> {
  const files = modelFile ? [modelFile] : ['ts', 'js', 'mts', 'mjs'].map((ending) => `${model.name}.model.${ending}`);
  return { model, builtIn: false, path: files.map(besideTest).find(existsSync) };
}

/** Checks the model. If `isExpected` refuses the report, throws it with its trace, saved and drawn. */
async function assertReport(
  target: AnyModel | string,
  options: AssertOptions,
  expectation: string,
  isExpected: (report: Report) => boolean,
): Promise<Report> {
  // Before any await: with concurrent tests, another may be the current one afterwards.
  const context = currentTest();
  const origin = await (typeof target === 'string'
    ? loadModel(target, besideTest('.'))
    : originOf(target, options.modelFile));
  const { model } = origin;
  const signal = options.signal ?? context?.signal;
  const { params } = configure(model, options);
  const report = await showingSteps(model, params, () => check(model as Model, { ...options, signal }));
  if (isExpected(report)) return report;

  const { counterexample } = report;
  const trace = counterexample && (await replay(model, counterexample)).trace;
  const lines = [
    `Expected ${model.name} ${expectation}, but the verdict is ${report.verdict}.`,
    '',
    printReport(report, model, trace),
  ];
  if (counterexample && trace) {
    const title = `${model.name} violates ${counterexample.expect?.violates}`;
    lines.push(...save(counterexample, origin), ...(await attachDiagram(context, trace, title)));
  }
  throw new Error(printableLines(lines.join('\n')));
}

/**
 * Passes only on a complete search with every witness found: of all runs, or of those within `maxPreemptions`. A string is
 * a built-in name, or a path from the test.
 */
export function assertHolds<TParams extends Params, TInput extends Params>(
  model: Model<TParams, TInput> | string,
  options: AssertOptions<NoInfer<TInput>> = {},
): Promise<Report> {
  const passes = ({ verdict }: Report): boolean => verdict === 'holds' || verdict === 'not-found';
  return assertReport(model as AnyModel | string, options, 'to hold', passes);
}

/** Judges just `property`, and passes if it is violated. */
export function assertViolates<TParams extends Params, TInput extends Params>(
  model: Model<TParams, TInput> | string,
  property: string,
  options: Omit<AssertOptions<NoInfer<TInput>>, 'only'> = {},
): Promise<Report> {
  const only = [property];
  return assertReport(
    model as AnyModel | string,
    { ...options, only },
    `to violate ${property}`,
    ({ verdict }) => verdict === 'violated',
  );
}

/** Declares a test for each scenario file in `folder`, at any depth. A relative path starts at the test's folder. */
export function testScenarios(folder: string | URL): void {
  const root = besideTest(folder);
  for (const path of scenarioFiles([root])) {
    test(relative(root, path) || root, async (context) => {
      const file = relative('.', path);
      const { ok, problem, trace, scenario } = await replayFile(file);
      if (ok) return;
      const notes = trace ? await attachDiagram(context, trace, scenario.title ?? file) : [];
      const steps = trace ? `\n\n${printTrace({ ...trace, failure: undefined })}` : '';
      throw new Error(printableLines([`${file}: ${problem}${steps}`, ...notes].join('\n')));
    });
  }
}
