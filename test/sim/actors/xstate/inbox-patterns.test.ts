import fc from 'fast-check';
import { expect, test } from 'vitest';
import { machineBehaviour } from '../../../../sim/actors/xstate/behaviour.ts';
import { inbox } from '../../../../sim/actors/xstate/inbox.ts';
import { byPattern } from '../../../../sim/actors/xstate/inbox-patterns.ts';
import { Values } from '../../../../sim/kernel/values.ts';

const KINDS = ['accept', 'accept', 'accept', 'deliver', 'deliver', 'drop', 'resend', 'partition', 'heal'];
const LETTERS = [{ n: 1 }, { n: 2 }, { n: 10 }, { n: 1, more: undefined }].flatMap((data) =>
  [{}, { representation: [{}] }].map((rest) => ({ message: { type: 'm', ...data }, ...rest })),
);
const steps = fc.array(
  fc.tuple(fc.constantFrom(...KINDS), fc.constantFrom('a', 'b', 'c'), fc.constantFrom(...LETTERS), fc.nat(50)),
  { minLength: 5, maxLength: 20 },
);

test.each([
  ['fifo', false, false],
  ['unordered', false, false],
  ['unordered', true, false],
  ['unordered', true, true],
])(
  'an inbox by patterns does as its machine does (%s, duplicating: %s, marks: %s)',
  (order, duplicating, marksArrivals) => {
    const input = { self: 'z', order, duplicating, marksArrivals, resend: true };
    const { start, react } = machineBehaviour('z', { machine: inbox, input, byValue: true }, [], []);
    const values = new Values();
    let [spared, runs] = [0, 0];
    const quick = byPattern((...given) => ++runs && react(...given));
    const interned = (reaction) => reaction && values.intern({ ...reaction }, 'A reaction');
    const agrees = fc.property(steps, (run) => {
      let local = interned(start());
      for (const [type, from, letter, pick] of run) {
        const fitting = local.context.queue.filter(({ lost }) => lost === (type === 'resend'));
        const envelope = type === 'accept' ? { from, ...letter } : fitting[pick % fitting.length]?.envelope;
        if (!envelope) continue;
        const event = values.intern(type === 'partition' || type === 'heal' ? { type, from } : { type, envelope }, '');
        const [before, expected] = [runs, interned(react(local, event))];
        expect(interned(quick(local, event))).toBe(expected);
        if (runs === before) spared++;
        local = expected ?? local;
      }
    });
    fc.assert(agrees, { seed: 1, numRuns: 400 });
    expect(spared).toBeGreaterThan(300);
  },
);
