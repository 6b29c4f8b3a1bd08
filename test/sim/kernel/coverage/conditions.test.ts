import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { simulate } from '../../../../sim/api.ts';
import { actor, always, defineModel, each, eachPair, eventually, leadsTo, never, some } from '../../../../sim/index.ts';
import { checked } from '../../helpers.ts';

const workerOf = (id) =>
  createMachine({
    id,
    context: { value: 'other' },
    initial: 'busy',
    states: { busy: { on: { go: 'passing' } }, passing: { tags: 'brief', always: 'done' }, done: {}, unreached: {} },
  });
const [worker, twin] = [workerOf(), workerOf()];
const monitor = createMachine({
  initial: 'booting',
  states: { booting: { always: 'ok' }, ok: {}, alarm: { tags: 'loud' } },
});
const spec = { actors: { A: actor(worker, { choices: { go: {} } }), twin, monitor }, intended: ['actor twin'] };
const judged = (property) => ({ ...property, optIn: false });
const isDone = each(worker, (one) => one.matches('done'));

test.each([
  [eachPair(worker, () => false), /needs two actors/],
  [(state) => state.all(workerOf()).length < 5, /no actor ever runs/],
  [each(worker, (one) => !one.matches('alarm')), /state "alarm", which only other machines/],
  [each(worker, (one) => one.value !== 'alarm'), /state "alarm", which only other machines/],
  [(state) => !state.actor('A').hasTag('loud'), /tag "loud", which only other machines/],
  [each(worker, (one) => !one.matches('passing')), /state "passing", which is entered but always left/],
  [each(worker, (one) => one.value !== 'passing'), /state "passing", which is entered but always left/],
  [each(worker, (one) => one.value !== 'Done'), /state "Done", which no machine has/],
  [each(worker, ({ value }) => value !== 'Done'), /state "Done", which no machine has/],
  [each(worker, (one) => !one.hasTag('brief')), /tag "brief", which is entered but always left/],
])('a condition that checks nothing is inconclusive: %#', async (condition, reason) => {
  expect(await checked(spec, [always('p', condition)])).toMatchObject({
    verdict: 'inconclusive',
    reason: expect.stringMatching(reason),
  });
});

test.each([
  each(worker, (one) => !one.matches('unreached')),
  (state) => state.ids.every((id) => !state.actor(id).matches('alarm')),
  each(worker, ({ context }) => [context].every((entry) => entry.value !== 'text')),
  each(worker, ({ context: { value } }) => value !== 'text'),
  each(worker, ({ id, context }) => id !== '' && context.value !== 'text'),
  each(monitor, (one) => !one.matches('booting')),
  (state) => state.one(worker).status === 'active',
])('a condition that is merely never broken holds: %#', async (condition) => {
  expect((await checked(spec, [always('p', condition)])).verdict).toBe('holds');
});

test.each([
  [[each(worker, () => true)], 'inconclusive'],
  [[(state) => state.all(worker).length < 5], 'inconclusive'],
  [[each(worker, () => true), each(twin, () => true)], 'holds'],
  [[some(worker, () => true)], 'holds'],
])('an actor that looks the same may not be left out: %#', async (conditions, verdict) => {
  const report = await checked(
    { actors: spec.actors },
    conditions.map((condition, at) => always(`p${at}`, condition)),
  );
  expect([report.verdict, /it leaves out twin/.test(report.reason)]).toEqual([verdict, verdict !== 'holds']);
});

test('a trigger must be true somewhere, in search and in simulation', async () => {
  const property = leadsTo('p', () => false, isDone);
  const hollow = { verdict: 'inconclusive', reason: expect.stringMatching(/"p" checks nothing: its trigger/) };
  expect(await checked(spec, [judged(property)])).toMatchObject(hollow);
  const model = defineModel({ name: 'm', system: () => spec, properties: [property] });
  expect(await simulate(model, { only: ['p'], runs: 5 })).toMatchObject(hollow);
});

test('text from a trigger is refused only where it could change the verdict', async () => {
  const explaining = each(worker, (one) => one.matches('done') || 'Not yet.');
  expect((await checked(spec, [judged(leadsTo('p', explaining, isDone))])).verdict).toBe('holds');
  const idle = { actors: { A: actor(worker, { choices: { go: { role: 'optional' } } }) } };
  await expect(checked(idle, [judged(leadsTo('p', explaining, isDone))])).rejects.toThrow(
    'returns the text "Not yet."',
  );
});

test('one id stands for the machines of one factory, and never for different charts', async () => {
  const busy = (machine) => [
    always(
      'p',
      some(machine, (one) => one.status === 'active'),
    ),
  ];
  expect(
    (
      await checked(
        { actors: { A: actor(workerOf('w'), { choices: { go: {} } }), B: workerOf('w') } },
        busy(workerOf('w')),
      )
    ).verdict,
  ).toBe('holds');
  const actors = { A: workerOf('w'), B: createMachine({ id: 'w' }) };
  await expect(checked({ actors }, busy(actors.A))).rejects.toThrow('different charts have that id');
});

test.each([
  () => always('p', isDone, isDone),
  () => always('p', isDone, {}, isDone),
  () => eventually('p', isDone, () => true),
  () => leadsTo('p', isDone, isDone, isDone),
  () =>
    each(
      worker,
      () => true,
      () => false,
    ),
  () => never('one', 'two'),
  () => never(['one', 'two']),
])('a surplus argument is refused: %#', (build) => {
  expect(build).toThrow(/argument/);
});

test('a mistyped choice is refused, and one that the chart merely lacks is not', async () => {
  const choosing = (name) => checked({ actors: { A: actor(worker, { choices: { [name]: {} } }) } });
  await expect(choosing('GO')).rejects.toThrow('no state of A handles its choice "GO". Did you mean "go"?');
  expect((await choosing('crash')).neverFired).toEqual(['crash', 'go']);
});
