import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { type Configuration, configure, type Selection } from '../sim/model/configure.ts';
import { loadModel } from '../sim/node/models.ts';
import { readScenario } from '../sim/node/scenarios.ts';
import { toSvg } from '../sim/report/export/svg.ts';
import { printTrace } from '../sim/report/print.ts';
import { replay } from '../sim/trace/replay.ts';
import { figure, markdown, print } from './runner/output.ts';

export async function configured(name: string, selection: Selection = {}): Promise<Configuration> {
  return configure((await loadModel(name)).model, selection);
}

/** Replays a scenario file, given by its path in the project, and fails unless it does what it expects. */
export async function replayed(file: string) {
  const { scenario, loaded } = await readScenario(file);
  const result = await replay(loaded.model, scenario);
  assert(result.ok, `${file}: ${result.problem}`);
  return { ...result, scenario };
}

export function scenarioLink(file: string): string {
  return `[${basename(file, '.json')}](../${file})`;
}

/** Replays a scenario file, prints its steps, and links to it. */
export async function counterexample(file: string, { steps = true } = {}): Promise<void> {
  const { trace } = await replayed(file);
  if (steps && trace) print(printTrace(trace, { color: false }));
  markdown(`Scenario ${scenarioLink(file)}.`);
}

/** Replays a scenario file, draws it as a sequence diagram with this title, and links to it. */
export async function sequence(file: string, name: string, title: string): Promise<void> {
  const { trace } = await replayed(file);
  assert(trace, `${file} has no steps to draw.`);
  figure(name, title, toSvg(trace, title));
  markdown(`Scenario ${scenarioLink(file)}.`);
}
