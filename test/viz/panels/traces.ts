import { readFileSync } from 'node:fs';
import { loadModel } from '../../../sim/node/models.ts';
import { replay } from '../../../sim/trace/replay.ts';

export const shipped = (name) => JSON.parse(readFileSync(`scenarios/${name}.json`, 'utf8'));

export async function traceOf(scenario) {
  const { model } = await loadModel(scenario.model);
  return (await replay(model, scenario)).trace;
}
