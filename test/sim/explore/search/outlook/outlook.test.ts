import { expect, test } from 'vitest';
import { assign, createMachine, emit } from 'xstate';
import twoPhase from '../../../../../models/two-phase/two-phase.model.ts';
import { actor, send } from '../../../../../sim/index.ts';
import { configure } from '../../../../../sim/model/configure.ts';
import { effort, outlookSentences } from '../../../../../sim/report/wording.ts';
import { whole } from '../../../check/parts/helpers.ts';
import picks from '../../../check/parts/picks.model.ts';
import { checked } from '../../../helpers.ts';

const node = createMachine({
  context: { disk: { log: [], name: 'log' }, flag: false },
  on: {
    flip: { actions: assign({ flag: ({ context }) => !context.flag }) },
    append: { actions: assign({ disk: ({ context: { disk } }) => ({ ...disk, log: [...disk.log, 0] }) }) },
    beat: { actions: emit(send('peer', { type: 'beat' })) },
  },
});
const peer = createMachine({ on: { beat: {} } });
const cutOff = (choices, budgets?) =>
  checked({ actors: { node: actor(node, { choices: { flip: {}, ...choices } }), peer }, budgets }, [], {
    maxStates: 100,
    reduction: 'none',
  });

test('a field that keeps growing is named, with the choice that feeds it', async () => {
  const report = await cutOff({ append: {} });
  expect(outlookSentences(report)).toEqual([
    expect.stringMatching(
      /^Still growing: "disk.log" of node, with 5\d values so far, fed by node's "append" \(no budget\)\.$/,
    ),
    expect.stringContaining('Give those steps a budget'),
  ]);
});

test('so is an inbox', async () => {
  const { outlook } = await cutOff({ beat: {} });
  expect(outlook.growing).toEqual([
    { actor: 'peer', values: expect.any(Number), fedBy: [{ actor: 'node', do: 'beat' }] },
  ]);
});

test('and a budget that is merely huge', async () => {
  const report = await cutOff({ append: { budget: 'appends' } }, { appends: 1e6 });
  expect(outlookSentences(report).join(' ')).toMatch(/budget "appends".* Lower those budgets/);
});

test.each([
  ['by slices', configure(picks, { params: { numbers: 12, picks: 4, steps: 3 } }), 500, 22_621 * 4],
  ['by its levels', configure(twoPhase, { params: { managers: 7 } }), 150_000, 296_448],
])('a finite space is sized %s', async (_, configuration, maxStates, states) => {
  const report = await whole(configuration, { maxStates, reduction: 'none' });
  expect(outlookSentences(report)).toEqual([
    expect.stringMatching(/looks finite, with roughly [\d,]+ states.* Raise max-states/),
  ]);
  expect(Math.abs(Math.log2(report.outlook.states / states))).toBeLessThan(1);
});

test('a reduced search does not pass its groups off as states', async () => {
  const toggle = actor(createMachine({ initial: 'off', states: { off: { on: { go: 'on' } }, on: {} } }), {
    choices: { go: {} },
  });
  const report = await checked({ actors: { a: toggle, b: toggle, c: toggle, d: toggle } }, []);
  expect([report.states, effort(report)]).toEqual([1, ['Searched 16 states, and had to store only one.']]);
});
