import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { drawCharts } from '../../scripts/charts/draw.ts';

test.each(Object.entries(drawCharts()))('%s shows the machine as it is', (file, svg) => {
  expect(readFileSync(file, 'utf8').replaceAll('\r\n', '\n') === svg, 'Run: npm run charts').toBe(true);
});
