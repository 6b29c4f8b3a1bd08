import { expect, test } from 'vitest';
import { buildWeft, folderWith, run } from '../../sim/cli/harness.ts';

const WHOLE_STATES = 405_136;

test('weft check marks holds at its default scope, in parts that hardly overlap', { timeout: 900_000 }, async () => {
  const { status, stdout } = await run(process.execPath, [buildWeft(), 'check', 'marks', '--json'], folderWith());
  const { verdict, parts, states } = JSON.parse(stdout);
  expect([status, verdict]).toEqual([0, 'holds']);
  expect(parts).toBeGreaterThan(1);
  expect(states).toBeGreaterThanOrEqual(WHOLE_STATES);
  expect(states).toBeLessThan(WHOLE_STATES * 1.1);
});
