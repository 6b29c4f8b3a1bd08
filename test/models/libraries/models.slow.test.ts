import { describe, expect, test } from 'vitest';
import automerge from '../../../models/libraries/automerge.model.ts';
import loro from '../../../models/libraries/loro.model.ts';
import type { LibraryInput } from '../../../models/libraries/params.ts';
import yjs from '../../../models/libraries/yjs.model.ts';
import { check, type Report, replay, type Step, simulate } from '../../../sim/api.ts';

const verdictOf = ({ properties }: Report, property: string) =>
  properties.find(({ name }) => name === property)?.verdict;

const ONE_DELETE: LibraryInput = { text: '😀', edits: 1, operations: ['delete'] };

describe.each([yjs, loro, automerge])('$name', (model) => {
  test('holds, with every witness, for two edits of an emoji', async () => {
    const report = await check(model, { params: { text: '😀' }, probe: false });
    expect(report.verdict).toBe('holds');
    expect(report.properties.filter(({ kind }) => kind === 'sometimes')).toHaveLength(3);
  });

  test('wide runs find nothing, and do remove history', async () => {
    const report = await simulate(model, { preset: 'wide', runs: 8 });
    expect(report.verdict).toBe('not-found');
    expect(report.stats.historyRemoved).toBeGreaterThan(0);
  });

  test('an empty text can be compacted and edited', async () => {
    expect((await check(model, { params: { text: '', edits: 1 }, probe: false })).verdict).toBe('holds');
  });

  test.each(['reads-identical', 'convergence'])('retyping breaks %s', async (property) => {
    const report = await check(model, { params: { ...ONE_DELETE, flaws: ['retype'] }, only: [property], probe: false });
    expect(report.counterexample?.expect?.violates).toBe(property);
  });

  test('keeping everything leaves no witness of removal', async () => {
    const report = await check(model, { params: { ...ONE_DELETE, flaws: ['keep-everything'] }, probe: false });
    expect([report.verdict, verdictOf(report, 'history-removed')]).toEqual(['inconclusive', 'inconclusive']);
  });

  test('positions count code points', async () => {
    const steps: Step[] = [
      { actor: 'A', do: 'insert', with: { at: 1, text: '𝒳é' } },
      { actor: 'A', do: 'mark', with: { from: 1, to: 4, mark: 'bold' } },
      { actor: 'A', do: 'delete', with: { from: 2, to: 3 } },
    ];
    const { final } = await replay(model, { model: model.name, params: { text: '😀🙂🙃', edits: 3 }, steps });
    const read = [
      { text: '😀', marks: [] },
      { text: '𝒳🙂', marks: ['bold'] },
      { text: '🙃', marks: [] },
    ];
    expect(final).toMatchObject({ A: { subject: read, twin: read, compactions: 0, failure: null } });
  });
});

test('a shallow snapshot with an update in flight is found, and shrunk to ten steps', async () => {
  const report = await simulate(loro, { preset: 'wide', params: { flaws: ['ignore-in-flight'] }, runs: 100 });
  expect(report.counterexample?.steps).toHaveLength(10);
  expect(report.counterexample?.params).toMatchObject({ replicas: 2, edits: 2, cuts: 1, faults: [] });
  const { explanation } = report.properties.find(({ name }) => name === 'reads-identical') ?? {};
  expect(explanation).toMatch(/cannot import an update.*shallow history/);
});

test('a difference is explained with both reads side by side', async () => {
  const params: LibraryInput = { text: '😀', edits: 1, operations: ['mark'], flaws: ['retype'] };
  const { properties } = await check(yjs, { params, only: ['reads-identical'] });
  expect(properties[0].explanation).toMatch(/twin +[AB]\n +😀 +bold +😀 +plain +<- differs/u);
});

test.each([yjs, automerge])('$name needs no cut, so updates in flight do it no harm', async (model) => {
  const params: LibraryInput = { text: 'a', operations: ['insert', 'delete'], flaws: ['ignore-in-flight'] };
  expect((await check(model, { params, probe: false })).verdict).toBe('holds');
});

test.each(['eventually-converges', 'no-deadlock'])('%s needs lost messages to be sent again', async (property) => {
  const verdict = async (flaws: LibraryInput['flaws']) =>
    (await check(yjs, { params: { ...ONE_DELETE, faults: ['drop', 'crash'], flaws }, only: [property] })).verdict;
  expect([await verdict([]), await verdict(['no-resend'])]).toEqual(['holds', 'violated']);
});

test.each([
  ['insert', { at: 3, text: 'x' }],
  ['insert', { at: 0, text: '\ud83d' }],
  ['insert', { at: 0, text: '' }],
  ['delete', { from: 1, to: 1 }],
  ['delete', { from: 0.5, to: 1 }],
  ['mark', { from: 0, to: 3, mark: 'bold' }],
  ['mark', { from: 0, to: 1, mark: 'link' }],
])('the step %s %j is not enabled', async (kind, data) => {
  const { problem } = await replay(yjs, { model: 'yjs', steps: [{ actor: 'A', do: kind, with: data }] });
  expect(problem).toMatch(/not enabled/);
});

test.each([
  [{ text: 'a\ud83d' }, /surrogate pair/],
  [{ flaws: ['no-resend'] }, /needs the fault drop or crash/],
  [{ edits: 101 }, /100/],
])('the parameters %j are refused', async (params, message) => {
  await expect(check(yjs, { params: params as LibraryInput })).rejects.toThrow(message);
});
