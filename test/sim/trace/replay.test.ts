import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import twoPhase from '../../../models/two-phase/two-phase.model.ts';
import { actor, defineModel, each, eventually } from '../../../sim/index.ts';
import { replay } from '../../../sim/trace/replay.ts';
import { shrink } from '../../../sim/trace/shrink/shrink.ts';

const vote = [
  { actor: 'M1', do: 'prepare' },
  { actor: 'M2', do: 'giveUp' },
  { actor: 'C', do: 'deliver', with: { from: 'M1', message: 'Prepared' } },
];
const commit = [
  { actor: 'C', do: 'commit' },
  { actor: 'M1', do: 'deliver', with: { from: 'C', message: 'Commit' } },
];
const broken = { model: 'two-phase', params: { flaw: 'early-commit' }, steps: [...vote, ...commit] };
const expecting = (expectation) => replay(twoPhase, { ...broken, expect: expectation });

test('a scenario is ok only if what it expects happens', async () => {
  expect(await expecting({ violates: 'consistent' })).toMatchObject({ ok: true, violated: ['consistent'] });
  expect((await expecting(undefined)).problem).toBe('Expected no violation, but found consistent.');
  expect((await expecting({ violates: 'no-deadlock' })).ok).toBe(false);
  expect((await expecting({ violates: 'consistent', final: { M1: 'committed' } })).ok).toBe(true);
  expect((await expecting({ violates: 'consistent', final: { M9: null } })).problem).toMatch(/final\.M9/);
  expect((await expecting({ refused: 'managers' })).problem).toMatch(/were accepted/);
});

test('a step that is not enabled is named, with those that are', async () => {
  const { problem } = await replay(twoPhase, { ...broken, params: {} });
  expect(problem).toMatch(/^Step 4, C commit, is not enabled\. Enabled:\n {2}C abort/);
});

test('actors and actions may be in another letter case', async () => {
  const steps = broken.steps.map((step) => ({ ...step, actor: step.actor.toLowerCase(), do: step.do.toUpperCase() }));
  const scenario = { ...broken, steps, expect: { violates: 'consistent' } };
  expect((await replay(twoPhase, scenario)).ok).toBe(true);
  expect((await shrink(twoPhase, scenario)).steps).toContainEqual({ actor: 'C', do: 'commit' });
});

test("a step's causes are its actor's last step and the sending of its message", async () => {
  const { trace } = await expecting({ violates: 'consistent' });
  expect(trace.frames.map(({ causes }) => causes)).toEqual([[], [], [], [1], [3], [1, 4]]);
});

test('a loop must close, and be fair', async () => {
  const machine = createMachine({
    initial: 'a',
    states: { a: { on: { spin: 'b', finish: 'done' } }, b: { on: { spin: 'a', finish: 'done' } }, done: {} },
  });
  const done = each(machine, (one) => one.matches('done'));
  const spinning = (role, count) => {
    const system = () => ({ actors: { A: actor(machine, { choices: { spin: {}, finish: { role } } }) } });
    const model = defineModel({ name: 'm', system, properties: [eventually('done', done)] });
    const steps = Array(count).fill({ actor: 'A', do: 'spin' });
    return replay(model, { model: 'm', steps, loop: 0, expect: { violates: 'done' } });
  };
  expect((await spinning('optional', 2)).ok).toBe(true);
  expect((await spinning('optional', 1)).problem).toMatch(/does not return/);
  expect((await spinning('progress', 2)).problem).toMatch(/not fair: A finish/);
});
