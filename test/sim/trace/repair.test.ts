import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { actor, defineModel, replay, z } from '../../../sim/api.ts';
import { loadModel } from '../../../sim/node/models.ts';
import { parseScenario } from '../../../sim/trace/parse.ts';
import { repair } from '../../../sim/trace/repair.ts';
import { EDITS, edited, REJOIN, textOf } from '../../cases/users/sync.ts';
import { STARTER } from '../cli/harness.ts';

const TEXT =
  `\uFEFF// Seen in the field\n${textOf('sync-rejoin.json').replace('"steps": [', '"steps": [ /* B rejoins */')}`.replaceAll(
    '\n',
    '\r\n',
  );

test.each([
  ['event', 'trim', 'compact'],
  ['clientEvent', 'leave', 'quit'],
  ['message', 'bye', 'farewell'],
  ['messageField', 'pending', 'unsent'],
  ['choiceField', 'del', 'remove'],
  ['actor', 'server', 'hub'],
  ['parameter', 'churn', 'departures'],
  ['value', 'no-snapshot-on-rejoin', 'stale-rejoin'],
])('a renamed %s is repaired, and nothing else is touched', async (edit, old, name) => {
  const { text, changes } = await repair(await edited(EDITS[edit]), TEXT);
  expect(text).toBe(TEXT.replaceAll(`"${old}"`, `"${name}"`));
  expect(changes).toEqual([expect.stringContaining(`"${old}" is now "${name}"`)]);
});

test('several changes at once', async () => {
  const model = await edited(EDITS.field, EDITS.label, EDITS.event, EDITS.parameter, EDITS.message);
  const { text, changes } = await repair(model, TEXT);
  expect(changes).toHaveLength(3);
  expect((await replay(model, parseScenario(text, 'repaired'))).ok).toBe(true);
});

test('a parameter or a field that is gone is taken out', async () => {
  const older = TEXT.replace('"churn": 1,', '"churn": 1, "verbose": true,').replace(
    '"type": "bye"',
    '"type": "bye", "why": 1',
  );
  expect((await repair(await edited(), older)).text).toBe(TEXT);
});

test('other behaviour is no renaming, and an expectation is never changed', async () => {
  expect(await repair(await edited(EDITS.fix), TEXT)).toEqual({ refusal: 'No renaming repairs it.' });
  expect(await repair(await edited(EDITS.fix, EDITS.event), TEXT)).toHaveProperty('refusal');
  const expectsNone = JSON.stringify({ ...REJOIN, expect: { violates: null } });
  expect((await repair(await edited(EDITS.event), expectsNone)).refusal).toMatch(
    /would still fail if the action "trim"/,
  );
});

test('another answer is not taken for a renamed one', async () => {
  const steps = [
    { actor: 'store', do: 'sweep' },
    { actor: 'writer', do: 'save' },
    { actor: 'store', do: 'deliver' },
    { actor: 'writer', do: 'deliver', with: { from: 'store', message: { type: 'found' } } },
  ];
  const { model } = await loadModel(STARTER);
  expect(await repair(model, JSON.stringify({ model: 'race', steps }))).toHaveProperty('refusal');
});

test('two repairs that play are listed, even if only one of them passes', async () => {
  const machine = createMachine({ initial: 'a', states: { a: { on: { left: 'b', right: 'c' } }, b: {}, c: {} } });
  const system = () => ({ actors: { A: actor(machine, { choices: { left: {}, right: {} } }) } });
  const model = defineModel({ name: 'm', params: z.object({}), system, properties: [] });
  const text = JSON.stringify({
    model: 'm',
    steps: [{ actor: 'A', do: 'go' }],
    expect: { final: { A: { state: 'b' } } },
  });
  expect((await repair(model, text)).refusal).toMatch(/no one clear repair:\n.*"left"\n.*"right"/);
});
