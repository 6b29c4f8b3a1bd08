import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { checkModel } from '../../../../../sim/cli/jobs/check.ts';
import { configure } from '../../../../../sim/model/configure.ts';
import { TINY } from '../../../check/parts/helpers.ts';
import picks from '../../../check/parts/picks.model.ts';
import { timeless } from '../../../explore/random/helpers.ts';

const path = fileURLToPath(new URL('../../../check/parts/picks.model.ts', import.meta.url));

test('two threads give the report that one gives, through a violation and beyond it', async () => {
  const configuration = configure(picks, { params: { bad: [4, 1] } });
  const options = { probe: false, keepGoing: true, parts: 'auto', sizes: TINY };
  const [one, two] = [1, 2].map((workers) => () => checkModel(path, configuration, { ...options, workers }));
  const report = timeless(await one());
  expect(report.properties.map(({ verdict }) => verdict)).toEqual(['violated', 'holds', 'holds']);
  expect(report.parts).toBeGreaterThan(1);
  expect(timeless(await two())).toEqual(report);
});
