import { readScenario } from '../sim/node/scenarios.ts';
import { Stage } from '../test/viz/harness.ts';

const SCENARIO = 'scenarios/marks/reanchor-straggler.json';
const OUTPUT = 'docs/viewer.png';

const stage = await Stage.start();
try {
  const { scenario } = await readScenario(SCENARIO);
  const page = await stage.open(scenario, { viewport: { width: 1280, height: 780 }, deviceScaleFactor: 1.5 });
  await page.screenshot({ path: OUTPUT });
  console.log(`Wrote ${OUTPUT}`);
} finally {
  await stage.close();
}
