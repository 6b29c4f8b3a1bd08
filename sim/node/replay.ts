import { showingSteps } from '../trace/print-error.ts';
import { type Replay, replay } from '../trace/replay.ts';
import { inFile, readScenario, type ScenarioFile } from './scenarios.ts';

export type ReplayedFile = ScenarioFile & Replay;

/** Replays a scenario file on the model that it names. Throws if the file cannot be used. */
export async function replayFile(file: string): Promise<ReplayedFile> {
  const { scenario, loaded } = await readScenario(file);
  const result = await inFile(file, () =>
    showingSteps(loaded.model, scenario.params, () => replay(loaded.model, scenario)),
  );
  return { ...result, scenario, loaded };
}
