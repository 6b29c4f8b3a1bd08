import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { type Configuration, configure, type Selection } from '../sim/model/configure.ts';
import { loadModel } from '../sim/node/models.ts';
import { readScenario } from '../sim/node/scenarios.ts';
import { printTrace } from '../sim/report/print.ts';
import { replay } from '../sim/trace/replay.ts';
import { markdown, print } from './runner/output.ts';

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

/** Replays a scenario file, prints its steps, and says how to open it. */
export async function counterexample(file: string, { steps = true } = {}): Promise<void> {
  const { trace } = await replayed(file);
  if (steps && trace) print(printTrace(trace, { color: false }));
  markdown(`Scenario ${scenarioLink(file)}. Open it with \`npx weft view ${file}\`.`);
}
