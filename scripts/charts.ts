import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { drawCharts } from './charts/draw.ts';

for (const [file, svg] of Object.entries(drawCharts())) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, svg);
  console.log(`Wrote ${file}`);
}
