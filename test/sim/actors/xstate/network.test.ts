import { describe, expect, test } from 'vitest';
import { assign, createMachine, emit } from 'xstate';
import { actor, causal, eventually, fifo, loseInbox, send, unordered } from '../../../../sim/index.ts';
import { recordTrace } from '../../../../sim/trace/record.ts';
import { configured, endings } from '../../helpers.ts';

const listener = createMachine({
  context: { heard: '' },
  on: {
    crash: { actions: emit(loseInbox()) },
    '*': { actions: assign(({ context, event }) => ({ heard: (context.heard + event.type).slice(0, 3) })) },
  },
});
const sender = createMachine({ entry: [emit(send('C', { type: 'x' })), emit(send('C', { type: 'y' }))] });
const heard = (state) => state.actor('C').context.heard;

test.each([
  [fifo(), ['xy']],
  [unordered(), ['xy', 'yx']],
  [fifo({ drop: 1 }), ['x', 'xy', 'y']],
  [fifo({ drop: true }), ['', 'x', 'xy', 'y']],
  [fifo({ drop: true, resend: true }), ['xy']],
  [fifo({ duplicate: 1 }), ['xxy', 'xy', 'xyx', 'xyy']],
  [causal({ duplicate: 1 }), ['xxy', 'xy', 'xyx', 'xyy']],
  [fifo({ duplicate: true }), ['xxx', 'xxy', 'xy', 'xyx', 'xyy']],
  [unordered({ duplicate: true }), ['xxx', 'xxy', 'xy', 'xyx', 'xyy', 'yx', 'yxx', 'yxy', 'yyx', 'yyy']],
  [fifo({ partition: 1 }), ['xy']],
])('%j delivers x and y as %j', (network, expected) => {
  expect(endings({ actors: { A: sender, C: listener }, network }, heard)).toEqual(expected);
});

test('causal order holds back a relayed message, and FIFO does not', () => {
  const A = createMachine({ entry: [emit(send('C', { type: 'x' })), emit(send('B', { type: 'go' }))] });
  const B = createMachine({ on: { go: { actions: emit(send('C', { type: 'y' })) } } });
  expect(endings({ actors: { A, B, C: listener }, network: causal() }, heard)).toEqual(['xy']);
  expect(endings({ actors: { A, B, C: listener }, network: fifo() }, heard)).toEqual(['xy', 'yx']);
});

describe('a late duplicate', () => {
  const step = (name, type) => ({ actor: 'C', do: name, with: { from: 'A', message: { type } } });
  const network = fifo({ duplicate: true });

  test('belongs to the journey of the copy that was delivered', () => {
    const A = createMachine({ entry: ['x', 'y', 'x'].map((type) => emit(send('C', { type }))) });
    const steps = [step('deliver', 'x'), step('duplicate', 'x'), step('deliver', 'y'), step('duplicate', 'x')];
    const { journeys } = recordTrace(configured({ actors: { A, C: listener }, network }), steps);
    expect(journeys.map(({ fates }) => fates.map(({ at, fate }) => `${at} ${fate}`))).toEqual([
      ['1 delivered', '2 duplicated'],
      ['3 delivered'],
      ['4 duplicated'],
    ]);
  });

  test('may have the label of another message', () => {
    const spec = { actors: { A: sender, C: listener }, network: fifo({ duplicate: 1, label: () => 'same' }) };
    expect(endings(spec, heard)).toContain('xyx');
  });

  test('does not keep a loop from closing in its first round', () => {
    const C = createMachine({
      entry: emit(send('A', { type: 'x' })),
      on: { x: { actions: emit(send('A', { type: 'x' })) } },
    });
    const A = createMachine({ on: { x: { actions: emit(send('C', { type: 'x' })) } } });
    const configuration = configured({ actors: { A, C }, network }, [eventually('never', () => false)]);
    const steps = [{ actor: 'A', do: 'deliver', with: { from: 'C', message: { type: 'x' } } }, step('deliver', 'x')];
    const { failure, violations } = recordTrace(configuration, steps, { loop: 0 });
    expect([failure, violations.map(({ property }) => property)]).toEqual([undefined, ['never']]);
  });
});

test('a partition holds a link up until it heals', () => {
  const configuration = configured({ actors: { A: sender, C: listener }, network: fifo({ partition: 1 }) });
  const link = (name) => ({ actor: 'C', do: name, with: { from: 'A' } });
  const deliver = { actor: 'C', do: 'deliver', with: { from: 'A', message: { type: 'x' } } };
  expect(recordTrace(configuration, [link('partition'), deliver]).failure).toMatch(/Step 2.*not enabled.*\n {2}C heal/);
  expect(recordTrace(configuration, [link('partition'), link('heal'), deliver]).failure).toBeUndefined();
});

test('a crash loses the inbox, for good unless the network sends again', () => {
  const C = actor(listener, { choices: { crash: { role: 'fault', budget: 'crashes' } } });
  const spec = { actors: { A: sender, C }, budgets: { crashes: 1 } };
  expect(endings(spec, heard)).toEqual(['', 'x', 'xy']);
  expect(endings({ ...spec, network: fifo({ resend: true }) }, heard)).toEqual(['xy']);
  const { journeys } = recordTrace(configured(spec), [{ actor: 'C', do: 'crash' }]);
  expect(journeys.map(({ fates }) => fates)).toEqual([[{ at: 1, fate: 'dropped' }], [{ at: 1, fate: 'dropped' }]]);
});

test('two messages with one label are refused, as a scenario could not tell them apart', () => {
  const network = unordered({ label: () => 'same' });
  expect(() => endings({ actors: { A: sender, C: listener }, network }, heard)).toThrow('have the label "same"');
});
