import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isWeftError } from '../../../sim/model/errors.ts';
import { loadModel } from '../../../sim/node/models.ts';
import { PACKAGE_ROOT } from '../../../sim/node/package.ts';
import { scenarioFiles } from '../../../sim/node/scenarios.ts';
import { printTrace } from '../../../sim/report/print.ts';
import { parseScenario } from '../../../sim/trace/parse.ts';
import { replay } from '../../../sim/trace/replay.ts';

// The first scenario of each model that has steps, or else its first. The programs count as one model.
const samples = new Map<string, string>();
const PROGRAMS = join(PACKAGE_ROOT, 'scenarios/programs');
for (const file of scenarioFiles([join(PACKAGE_ROOT, 'scenarios')])) {
  const text = readFileSync(file, 'utf8');
  const { model: name, steps } = parseScenario(text, file);
  const model = file.startsWith(PROGRAMS) ? 'a program' : name;
  if (!samples.has(model) || (steps && !samples.get(model)?.includes('"steps"'))) samples.set(model, text);
}

const odd = fc.oneof(
  fc.constantFrom<unknown>(null, true, -1, 0, 1, 3, 0.5, 1e9, '', 'constructor', '__proto__', '\x1b[2J', '😀', [], {}),
  fc.jsonValue({ maxDepth: 1 }),
);

function slotsOf(value: unknown): [parent: object, key: string][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [[value, key], ...slotsOf(inner)]);
}

const dataMutation = fc.tuple(fc.nat(), fc.nat(), odd, fc.nat(3)).map(([at, from, value, kind]) => (text: string) => {
  const scenario = parseScenario(text, 'sample');
  const slots = slotsOf(scenario);
  const [[parent, key], [donor, donorKey]] = [slots[at % slots.length], slots[from % slots.length]];
  if (kind === 0) parent[key] = value;
  else if (kind === 1) parent[key] = structuredClone(donor[donorKey]);
  else if (Array.isArray(parent)) parent.splice(Number(key), ...(kind === 2 ? [1] : [0, parent[Number(key)]]));
  else delete parent[key];
  return JSON.stringify(scenario);
});

const textMutation = fc
  .tuple(fc.nat(), fc.nat(8), fc.string({ unit: fc.constantFrom(...'{}[]",:\\/*-1e \n\0😀'), maxLength: 3 }))
  .map(
    ([at, length, insert]) =>
      (text: string) =>
        text.slice(0, at % text.length) + insert + text.slice((at % text.length) + length),
  );

test.each([...samples])('a mutated scenario of %s replays, or is refused with a message', async (_, text) => {
  const outcomes = new Set<string>();
  const mutations = fc.oneof({ arbitrary: dataMutation, weight: 4 }, { arbitrary: textMutation, weight: 1 });
  const property = fc.asyncProperty(fc.noBias(mutations.map((mutate) => mutate(text))), async (mutated) => {
    try {
      const scenario = parseScenario(mutated, 'mutated');
      const { ok, violated, trace } = await replay((await loadModel(scenario.model, PROGRAMS)).model, scenario);
      if (ok && trace) {
        const expected = scenario.expect?.violates?.toLowerCase();
        expect(trace.frames.length - 1).toBe(scenario.steps?.length ?? trace.frames.length - 1);
        if (expected) expect(violated).toContain(expected);
        else expect(violated).toEqual([]);
      }
      if (trace) expect(printTrace(trace)).not.toMatch(/[^\P{Cc}\n]/u);
      outcomes.add('replayed');
    } catch (error) {
      // A ModelError would be a built-in model that crashed on input which it should have refused.
      if (!isWeftError(error) || error.name === 'ModelError') throw error;
      outcomes.add('refused');
    }
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.MUTATIONS ?? 50) });
  expect([...outcomes].sort()).toEqual(['refused', 'replayed']);
});
