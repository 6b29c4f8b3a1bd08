import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MEMBERSHIP_FLAWS } from '../../../models/kit/membership/rules.ts';
import { RECOVERY_FLAWS } from '../../../models/kit/protocol/recovery.ts';
import { COMPACTION_FLAWS } from '../../../models/marks/compaction/rules.ts';
import model from '../../../models/marks/marks.model.ts';
import { REPLICA_FLAWS } from '../../../models/marks/protocol/settings.ts';
import { replay } from '../../../sim/trace/replay.ts';

test.each([
  'reanchor-straggler',
  'no-retention',
  'undeclared',
  'lamport-horizon',
  'evict',
  'no-settled-guard',
  'no-shadow-guard',
  'no-window-guard',
  'settled-overlapping',
  'shadow-overlapping',
  'window-reached',
  'peritext-pair-drop',
  'peritext-reanchor-bold',
  'peritext-reanchor-link',
  ...COMPACTION_FLAWS,
  ...REPLICA_FLAWS,
  ...MEMBERSHIP_FLAWS,
  ...RECOVERY_FLAWS,
])('no step can be removed from the counterexample %s', async (name) => {
  const scenario = JSON.parse(readFileSync(`scenarios/marks/${name}.json`, 'utf8'));
  const fails = async (steps) =>
    (await replay(model, { ...scenario, steps, loop: scenario.loop && steps.length })).violated.includes(
      scenario.expect.violates,
    );
  expect(await fails(scenario.steps)).toBe(true);
  for (const index of scenario.steps.keys()) expect(await fails(scenario.steps.toSpliced(index, 1))).toBe(false);
});
