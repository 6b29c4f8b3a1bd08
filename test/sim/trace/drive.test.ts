import fc from 'fast-check';
import { expect, test } from 'vitest';
import { replay, schedules, start } from '../../../sim/api.ts';
import { edited, REJOIN } from '../../cases/users/sync.ts';

const sync = await edited();

test('a run tells what is enabled, sent and violated', async () => {
  const run = await start(sync, { params: REJOIN.params });
  expect(run.enabled()).toContainEqual({ actor: 'A', do: 'edit', with: { key: 'x', del: true } });
  for (const step of REJOIN.steps.slice(0, 3)) run.take(step);
  expect(run.sent).toMatchObject([{ from: 'B', to: 'server', message: { type: 'hello' } }]);
  expect(run.state.actor('B').value).toBe('online');
  expect(run.take({ actor: 'server', do: 'deliver' }).step).toEqual(REJOIN.steps[3]);
  for (const step of REJOIN.steps.slice(4, -1)) run.take(step);
  expect(run.violated).toEqual([]);
  run.take(REJOIN.steps.at(-1));
  const { ok, final, violated } = await replay(sync, run.scenario());
  expect([ok, final, violated]).toEqual([true, run.view, run.violated]);
  expect(violated).toContain('convergence');
});

test('a step that cannot be taken throws, and leaves the run as it was', async () => {
  const run = await start(sync);
  expect(() => run.take({ actor: 'A', do: 'edit' })).toThrow('fits 2 enabled steps');
  expect(() => run.take({ actor: 'A', do: 'jion' })).toThrow('Did you mean "join"?');
  expect(() => run.take({ actor: 'A', do: 'join', data: {} })).toThrow('Unknown key "data"');
  expect(run.scenario().steps).toEqual([]);
  await expect(start(sync, { only: ['catches-up'] })).rejects.toThrow('no "always" property');
});

test('an implementation that differs from the model shrinks to the step that shows it', async () => {
  const agrees = async ({ params, steps }) => {
    const run = await start(sync, { params });
    let edits = 0;
    return steps.every((step) => {
      run.take(step);
      if (step.actor === 'A' && step.do === 'edit' && !step.with.del) edits++;
      return run.state.actor('A').context.n === edits;
    });
  };
  const { counterexample } = await fc.check(fc.asyncProperty(await schedules(sync), agrees), { seed: 1 });
  expect(counterexample[0].steps).toEqual([{ actor: 'A', do: 'edit', with: { key: 'x', del: true } }]);
});
