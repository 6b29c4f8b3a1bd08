// The files in `released` and the links in `links.json` were written by the releases that they are named after, and
// each pins the last state that its release reached.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { defineReplicatedModel } from '../../../../models/kit/index.ts';
import { defineLibraryModel } from '../../../../models/libraries/index.ts';
import { defineMarksModel } from '../../../../models/marks/index.ts';
import snapshots from '../../../../models/snapshots/snapshots.model.ts';
import workspace from '../../../../models/workspace/workspace.model.ts';
import { replay, shrink, z } from '../../../../sim/api.ts';
import { SCENARIO_FORMAT } from '../../../../sim/model/scenario.ts';
import { loadModel } from '../../../../sim/node/models.ts';
import { readScenario } from '../../../../sim/node/scenarios.ts';
import { migrate } from '../../../../sim/trace/migrations/migrate.ts';
import { formatScenario, parseScenario } from '../../../../sim/trace/parse.ts';
import { repair } from '../../../../sim/trace/repair.ts';
import { testScenarios } from '../../../../sim/vitest.ts';
import { fromFragment } from '../../../../viz/link.ts';
import { replayStory } from '../../../../viz/worker/story.ts';

const folder = join(import.meta.dirname, 'released');
const links = JSON.parse(readFileSync(join(import.meta.dirname, 'links.json'), 'utf8'));
const textOf = (name) => readFileSync(join(folder, `${name}.json`), 'utf8');
const paramsOf = (model, params, more = {}) => migrate({ model: './mine.ts', params, ...more }, model).params;

describe('the vitest helpers', () => testScenarios(folder));

describe.each(readdirSync(folder).map((file) => basename(file, '.json')))('%s', (name) => {
  const written = JSON.parse(textOf(name));

  test('replays through the API, with or without its format, but not as format 2', async () => {
    const { model } = await loadModel(written.model);
    expect(await replay(model, written)).toMatchObject({ ok: true });
    expect(await replay(model, { ...written, format: undefined })).toMatchObject({ ok: true });
    expect(await replay(model, { ...written, format: 2 }).catch(() => ({ ok: false }))).toMatchObject({ ok: false });
  });

  test("opens whole from its link, and is saved from the viewer in today's format", async () => {
    const { scenario } = fromFragment(links[name]);
    const { model } = await loadModel(scenario.model);
    const { story } = await replayStory(model, scenario);
    expect([story.taken.length, story.problem]).toEqual([written.steps.length, undefined]);
    const saved = parseScenario(formatScenario(story.scenario), 'saved');
    expect(saved.format).toBe(SCENARIO_FORMAT);
    expect(await replay(model, saved)).toMatchObject({ ok: true });
  });
});

test('an old counterexample shrinks', async () => {
  const { scenario } = await readScenario('scenarios/snapshots/flaw-rank-own.json');
  const { coverageBoot, scratchOnError, ...params } = scenario.params;
  const small = await shrink(snapshots, { ...scenario, format: 1, params: { ...params, revision: 1 } });
  expect(small).toMatchObject({ format: 2, params: { coverageBoot: 'survey' } });
  expect(small.expect.violates).toBe('own-never-superseded');
});

test('a repair does not take an old parameter for a renamed one', async () => {
  const text = textOf('9717985-snapshots-revision-1');
  const repaired = await repair(snapshots, text.replace('"faults"', '"failures"'));
  expect(repaired.text).toBe(text);
});

describe('parameters', () => {
  test('match in any letter case', () => {
    expect(paramsOf(snapshots, { Revision: 1 })).toEqual({
      coverageBoot: 'survey',
      scratchOnError: 'leave',
      unstampedOwn: 'keep',
    });
    expect(paramsOf(workspace, { SELECTOR: 'Coverage' })).toEqual({ SELECTOR: 'Coverage', coverageBoot: 'survey' });
  });

  test('that are given stay', () => {
    const params = { selector: 'coverage', coverageboot: 'headers' };
    expect(paramsOf(workspace, params)).toEqual(params);
  });

  test('of snapshots that leave some out, and name no revision, had the second', () => {
    expect(paramsOf(snapshots, { selector: 'coverage' })).toEqual({ selector: 'coverage', unstampedOwn: 'keep' });
  });

  test('with a revision that never was are refused', async () => {
    await expect(replay(snapshots, { model: 'snapshots', params: { revision: 3 } })).rejects.toThrow('revision');
  });
});

describe("a user's model", () => {
  const COUNTER = {
    name: 'snapshots',
    create: () => ({ count: 0 }),
    operations: () => ['add'],
    edit: (counter) => ++counter.count,
    receive: (counter) => void counter.count++,
    read: ({ count }) => count,
    save: ({ count }) => count,
    load: (count) => ({ count }),
  };
  const counter = defineReplicatedModel(COUNTER);

  test("keeps the kit's old defaults in format 1", async () => {
    const countIn = async (format) => (await replay(counter, { format, model: './mine.ts' })).final.A.subject;
    expect([await countIn(1), await countIn(undefined), await countIn(2)]).toEqual([2, 2, 3]);
    expect(paramsOf(counter, {})).toEqual({ edits: 2, faults: [] });
    expect(paramsOf(defineLibraryModel({ name: 'mine', load() {} }), {})).toEqual({ faults: [] });
  });

  test("has today's defaults if its steps need them", async () => {
    const edit = { actor: 'A', do: 'edit' };
    const steps = [edit, edit, edit, { actor: 'A', do: 'crash' }];
    expect(await replay(counter, { model: './mine.ts', steps })).toMatchObject({ ok: true });
  });

  test("keeps its own parameters, even under a built-in model's names", () => {
    const own = {
      edits: z.int().default(5),
      faults: z.array(z.string()).default(['drop']),
      revision: z.int().default(1),
      workload: z.string().default(''),
    };
    const params = { revision: 1, workload: 'note-no-prepend' };
    expect(paramsOf(defineReplicatedModel({ ...COUNTER, params: own }), params)).toEqual(params);
  });

  test('from defineMarksModel is migrated like marks', () => {
    expect(paramsOf(defineMarksModel({ name: 'mine' }), { workload: 'note-no-prepend' })).toEqual({ workload: 'note' });
  });
});
