import { basename } from 'node:path';
import type { Scenario } from '../../model/scenario.ts';
import type { LoadedModel } from '../models.ts';
import { JsonTrimmer } from '../programs/json-trimmer.ts';
import { bundleModel } from './bundle.ts';
import { viewerPage, withHost } from './page.ts';

/** The viewer, open at this scenario, as one file that works offline. `onWhole` is told of each data file that it holds all of. */
export async function toHtml(
  scenario: Scenario,
  { model, path, builtIn }: LoadedModel,
  onWhole: (file: string) => void = () => {},
): Promise<string> {
  // The file is for passing on, so it does not tell where the model lies on this machine.
  const key = builtIn ? model.name : `./${basename(path)}`;
  const trimmer = new JsonTrimmer();
  const models = builtIn && !model.prepare ? [] : [{ key, shipped: builtIn, code: await bundleModel(path, trimmer) }];
  for (const file of trimmer.whole) onWhole(file);
  const scenarios = [{ file: 'scenario.json', scenario: { ...scenario, model: key } }];
  return withHost(await viewerPage(), { scenarios, models, unreadable: [], served: false });
}
