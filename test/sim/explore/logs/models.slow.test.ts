// What scenarios, logs and driven runs promise, on every kind of actor.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { assign, fromCallback, fromPromise, sendParent, setup } from 'xstate';
import { actor, always, check, defineModel, each, replay, start } from '../../../../sim/api.ts';
import { conform } from '../../../../sim/check/conform.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { loadModel } from '../../../../sim/node/models.ts';
import { readScenario, scenarioFiles } from '../../../../sim/node/scenarios.ts';
import { formatScenario } from '../../../../sim/trace/parse.ts';
import { repair } from '../../../../sim/trace/repair.ts';

const logOf = (steps) => [steps.map((step) => JSON.stringify(step)).join('\n')];

function family(names = { tap: 'tap', sending: 'sending' }) {
  const attempt = setup({ actors: { put: fromPromise(async () => 0) } }).createMachine({
    id: 'attempt',
    initial: 'idle',
    states: {
      idle: { on: { [names.tap]: names.sending } },
      [names.sending]: { invoke: { src: 'put', onDone: 'sent' } },
      sent: { after: { 5: { actions: sendParent(() => ({ type: 'stored', luck: Math.random() })) } } },
    },
  });
  const parent = setup({ actors: { attempt, edits: fromCallback(() => {}) } }).createMachine({
    context: ({ input }) => ({ base: input, tags: new Set(), luck: 0 }),
    invoke: [{ src: 'attempt' }, { src: 'edits' }],
    on: {
      edit: { actions: assign({ tags: ({ event }) => event.tags }) },
      stored: { actions: assign({ luck: ({ event }) => event.luck }) },
    },
  });
  const invokes = {
    attempt: { choices: { [names.tap]: {} } },
    put: { outputs: [200] },
    edits: { sends: [{ type: 'edit', tags: new Set([1n]) }] },
  };
  return defineModel({
    name: 'family',
    system: () => ({ actors: { P: actor(parent, { invokes, random: [0, 0.5] }) }, starts: [{ P: 0 }, { P: 1 }] }),
    properties: [
      always(
        'calm',
        each(parent, ({ context: { base, tags, luck } }) => base * tags.size * luck === 0),
      ),
    ],
  });
}

const cases = [['children', family(), (await check(family())).counterexample]];
for (const folder of ['marks', 'snapshots', 'workspace', 'loro', 'programs', 'two-phase']) {
  const files = scenarioFiles([join('scenarios', folder)]);
  const file = files.find((one) =>
    /"steps"(?![\s\S]*"loop")[\s\S]*"violates": "(?!eventually)/.test(readFileSync(one, 'utf8')),
  );
  const { scenario } = await readScenario(file);
  cases.push([folder, (await loadModel(scenario.model, dirname(file))).model, scenario]);
}

describe.each(cases)('a counterexample of %s', (_, model, { params, steps, expect: { violates } }) => {
  const only = [violates];
  const checking = (log, options) => conform(configure(model, { params, only }), logOf(log), 'log', options);

  test('can be driven, and fails if it is kept as fixed', async () => {
    const run = await start(model, { params, only });
    for (const step of steps) run.take(step);
    expect(run.violated).toEqual(only);
    expect((await replay(model, { model: 'm', params, steps, expect: { fixed: only } })).violated).toEqual(only);
  });

  test('is a log that breaks the property, even without its data, and its first step one that fits', async () => {
    const bare = steps.map((step) =>
      step.do === 'deliver' || step.with?.$random ? { actor: step.actor, do: step.do } : step,
    );
    for (const log of [steps, bare]) expect((await checking(log)).reason).toContain(`violates ${violates}`);
    expect((await checking(steps.slice(0, 1))).verdict).toBe('holds');
    expect((await checking([steps[0], { do: 'nothing' }])).reason).toMatch(/^No run of the model fits line 2/);
  });
});

test('a log need not say how the system started', async () => {
  const log = logOf([{ do: 'tap', view: { P: { context: { base: 1, tags: { $set: [] } } } } }]);
  expect((await conform(configure(family()), log, 'log')).verdict).toBe('holds');
});

test("a child's renamed choice and state are repaired", async () => {
  const { changes } = await repair(family({ tap: 'press', sending: 'putting' }), formatScenario(cases[0][2]));
  expect(changes).toEqual(['the action "tap" is now "press"', expect.stringMatching(/^the invoke .*putting"$/)]);
});
