import { expect, test } from 'vitest';
import { assign, createMachine, emit } from 'xstate';
import { actor, defineModel, replay, send, unordered } from '../../../sim/api.ts';
import { EDITS, edited, REJOIN } from '../../cases/users/sync.ts';

const sync = await edited();
const playing = (model, ...steps) => replay(model, { model: 'm', steps });
const joins = ['A', 'B'].map((id) => ({ actor: id, do: 'join' }));

test.each(['field', 'label'])('a saved scenario outlives a new %s', async (edit) => {
  expect(await replay(await edited(EDITS[edit]), REJOIN)).toMatchObject({ ok: true });
});

test('a step may leave out whatever tells it from no other', async () => {
  const steps = REJOIN.steps.map((step) =>
    step.do === 'deliver' ? { ...step, with: { from: step.with.from } } : step,
  );
  expect((await replay(sync, { ...REJOIN, steps })).ok).toBe(true);
  for (const data of [undefined, { message: 'hello' }, { message: { version: 0 } }]) {
    expect((await playing(sync, joins[0], { actor: 'server', do: 'deliver', with: data })).ok).toBe(true);
  }
  const { final } = await playing(sync, { actor: 'A', do: 'edit', with: { del: true } });
  expect(final.A.context.pending).toEqual([{ by: 'A', n: 1, key: 'x', del: true }]);
});

test('what it gives must be so', async () => {
  const wrong = [
    { from: 'B' },
    { message: 'ack' },
    { message: { version: 1 } },
    { message: { pending: [{}] } },
    { to: null },
  ];
  for (const data of wrong) {
    expect((await playing(sync, joins[0], { actor: 'server', do: 'deliver', with: data })).problem).toMatch(
      /not enabled/,
    );
  }
});

test('two that fit are listed', async () => {
  const { problem } = await playing(sync, ...joins, { actor: 'server', do: 'deliver', with: { message: 'hello' } });
  expect(problem).toMatch(
    /^Step 3, .* fits 2 enabled steps.*\n {2}server deliver\(from: "A".*\n {2}server deliver\(from: "B"/,
  );
});

test('a spent budget is named', async () => {
  const edit = { actor: 'A', do: 'edit', with: { del: true } };
  expect((await playing(sync, edit, edit, edit)).problem).toContain('The budget "edits" of 2 is spent.');
});

const keeping = (guard = () => true) =>
  createMachine({ context: {}, on: { put: { guard, actions: assign({ got: ({ event }) => event }) } } });
const modelOf = (actors, network) => defineModel({ name: 'm', system: () => ({ actors, network }), properties: [] });

test('a step that is whole never stands for a larger one, even if it is blocked', async () => {
  const choices = { put: { options: () => [{ n: 1, force: true }, { n: 1 }] } };
  const step = { actor: 'A', do: 'put', with: { n: 1 } };
  const { final } = await playing(modelOf({ A: actor(keeping(), { choices }) }), step);
  expect(final.A.context.got).toEqual({ type: 'put', n: 1 });
  const guarded = keeping(({ event }) => event.force === true);
  expect((await playing(modelOf({ A: actor(guarded, { choices }) }), step)).ok).toBe(false);
});

test('nor does a whole message, once the network has labels', async () => {
  const messages = [{ type: 'put', force: true }, { type: 'put' }];
  const sender = createMachine({ entry: messages.map((message) => emit(send('A', message))) });
  const model = modelOf({ S: sender, A: keeping() }, unordered({ label: (message) => JSON.stringify(message) }));
  const { final } = await playing(model, { actor: 'A', do: 'deliver', with: { from: 'S', message: { type: 'put' } } });
  expect(final.A.context.got).toEqual({ type: 'put' });
});

test('allows may throw on a part of the data', async () => {
  const put = { options: () => [{ n: 1, tags: ['a'] }], allows: (_, { tags }) => tags.length > 0 };
  const model = modelOf({ A: actor(keeping(), { choices: { put } }) });
  expect((await playing(model, { actor: 'A', do: 'put', with: { n: 1 } })).ok).toBe(true);
  await expect(playing(model, { actor: 'A', do: 'put', with: { n: 2 } })).rejects.toThrow('length');
});
