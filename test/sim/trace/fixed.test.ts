import { expect, test } from 'vitest';
import { assign, createMachine } from 'xstate';
import { actor, always, defineModel, each, eventually, replay, shrink } from '../../../sim/api.ts';
import { keptAsFixed } from '../../../sim/trace/keep.ts';
import { parseScenario } from '../../../sim/trace/parse.ts';
import { EDITS, edited, REJOIN, textOf } from '../../cases/users/sync.ts';

const FIXED = parseScenario(keptAsFixed(textOf('sync-rejoin.json'), 'rejoin', {}), 'kept');

test('keeping changes the expectation alone', () => {
  expect(FIXED).toEqual({ ...REJOIN, expect: { fixed: ['convergence'] } });
  expect(() => keptAsFixed('{"model": "m", "steps": []}', 'f', {})).toThrow('Name a property with --only');
  const kept = keptAsFixed('{"model": "m", "steps": []}', 'f', { only: ['p'], params: { n: 1 }, follows: 2 });
  expect(JSON.parse(kept)).toEqual({ model: 'm', steps: [], params: { n: 1 }, expect: { fixed: ['p'], follows: 2 } });
});

test('it passes once the bug is fixed', async () => {
  expect(await replay(await edited(EDITS.fix), FIXED)).toMatchObject({ ok: true, violated: [] });
});

test.each(Object.keys(EDITS).filter((edit) => !['fix', 'parameter', 'value'].includes(edit)))(
  'it fails when the bug is back, even behind a changed %s',
  async (edit) => {
    expect(await replay(await edited(EDITS[edit]), FIXED)).toMatchObject({ ok: false, violated: ['convergence'] });
  },
);

test('a failing one shrinks like any counterexample', async () => {
  expect((await shrink(await edited(), FIXED)).expect).toEqual({ violates: 'convergence' });
});

const modelOf = (machine, choices, property, budgets) =>
  defineModel({
    name: 'm',
    system: () => ({ actors: { A: actor(machine, { choices }) }, budgets }),
    properties: [property],
  });
const keeping = (model, kinds, rest = {}, expected = {}) =>
  replay(model, {
    model: 'm',
    steps: kinds.map((kind) => ({ actor: 'A', do: kind })),
    ...rest,
    expect: { fixed: ['p'], ...expected },
  });

/** A chain of states, each left by the event of that name. The last one is bad. */
function chain(...events) {
  const states = Object.fromEntries(events.map((event, at) => [`s${at}`, { on: { [event]: `s${at + 1}` } }]));
  const machine = createMachine({ initial: 's0', states: { ...states, [`s${events.length}`]: { tags: 'bad' } } });
  const choices = Object.fromEntries(events.filter((event) => event !== 'never').map((event) => [event, {}]));
  return modelOf(
    machine,
    choices,
    always(
      'p',
      each(machine, (one) => !one.hasTag('bad')),
    ),
  );
}

test('a fix that only delays the bug is found out', async () => {
  expect((await keeping(chain('a', 'shake', 'b', 'c', 'later'), ['a', 'b', 'c'])).violated).toEqual(['p']);
  expect((await keeping(chain('a', 'shake', 'b', 'c', 'never'), ['a', 'b', 'c'], {}, { follows: 3 })).ok).toBe(true);
});

test('it says so if too little of the schedule is left', async () => {
  const model = chain('a', 'never', 'b', 'c');
  const { ok, problem } = await keeping(model, ['a', 'b', 'c']);
  expect(ok).toBe(false);
  expect(problem).toMatch(/^Too little .* takes 1 of its 3 steps, and 2 are needed. Step 2, A b, is not enabled/);
  expect((await keeping(model, ['a', 'b', 'c'], {}, { follows: 1 })).ok).toBe(true);
});

function retrying(states, choices, context) {
  const machine = createMachine({ context, initial: 'trying', states: { ...states, done: {} } });
  return modelOf(
    machine,
    choices,
    eventually(
      'p',
      each(machine, (one) => one.matches('done')),
    ),
  );
}

test('liveness stays fixed only if no fair loop or rest near the old one breaks it', async () => {
  const loop = (model) => keeping(model, ['fail', 'retry'], { loop: 0 });
  const choices = { fail: { role: 'fault' }, succeed: {}, retry: {} };
  const trying = { on: { fail: 'waiting', succeed: 'done' } };
  const broken = { ok: false, violated: ['p'] };
  expect(await loop(retrying({ trying, waiting: { on: { retry: 'trying' } } }, choices))).toMatchObject(broken);
  const longer = { trying, waiting: { on: { pause: 'paused' } }, paused: { on: { retry: 'trying' } } };
  expect(await loop(retrying(longer, { ...choices, pause: {} }))).toMatchObject(broken);
  expect(await loop(retrying({ trying, waiting: { on: { retry: 'stuck' } }, stuck: {} }, choices))).toMatchObject(
    broken,
  );
  expect((await loop(retrying({ trying, waiting: { on: { retry: 'done' } } }, choices))).ok).toBe(true);
  const counting = { trying, waiting: { on: { retry: { actions: assign({ n: ({ context }) => context.n + 1 }) } } } };
  expect((await loop(retrying(counting, choices, { n: 0 }))).problem).toMatch(/cannot be told.*still owed/);
});

test('it goes with no other expectation', async () => {
  await expect(keeping(chain('a'), ['a'], {}, { violates: 'p' })).rejects.toThrow('goes with no "violates"');
  await expect(keeping(chain('a'), ['a'], {}, { fixed: [] })).rejects.toThrow('expect.fixed');
  await expect(keeping(chain('a'), ['a'], {}, { fixed: ['q'] })).rejects.toThrow('Unknown property "q"');
});
