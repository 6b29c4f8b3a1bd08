import { expect, test } from 'vitest';
import { assign, createMachine } from 'xstate';
import { actor, always, each } from '../../../sim/index.ts';
import { checked } from '../helpers.ts';

const swallowing = (box) => {
  try {
    box.full = true;
  } catch {}
};

test.each([
  ['sloppy code', new Function('box', 'box.full = true')],
  ['Reflect.set', (box) => Reflect.set(box, 'full', true)],
  ['a catch', swallowing],
])('a change in place that %s hides is refused, or followed where it is declared', async (_, fill) => {
  const filling = assign(({ context }) => {
    fill(context.box);
    return {};
  });
  const machine = createMachine({ context: { box: { full: false } }, on: { fill: { actions: filling } } });
  const run = (mutates) =>
    checked({ actors: { A: actor(machine, { choices: { fill: {} }, mutates }) } }, [
      always(
        'empty',
        each(machine, ({ context }) => !context.box.full),
      ),
    ]);
  await expect(run(false)).rejects.toThrow(/on "fill", changes its context or the event in place/);
  expect((await run(true)).verdict).toBe('violated');
});
