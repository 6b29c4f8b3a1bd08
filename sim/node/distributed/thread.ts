import type { RunSummary } from '../../explore/random/tally.ts';
import { type LoadedModel, loadModel } from '../models.ts';
import { perform, type Task } from './task.ts';

let loaded: Promise<LoadedModel> | undefined;

/** A pool's thread. It serves one model all its life. */
export default async function serve({
  path,
  task,
}: {
  path: string;
  task: Task;
}): Promise<{ outcomes: RunSummary[]; milliseconds: number }> {
  loaded ??= loadModel(path);
  const { model } = await loaded;
  const started = performance.now();
  const outcomes = await perform(model, task);
  return { outcomes, milliseconds: performance.now() - started };
}
