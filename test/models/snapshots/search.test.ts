import { describe, expect, test } from 'vitest';
import { FLAW_NAMES } from '../../../models/snapshots/rules/flaws.ts';
import model from '../../../models/snapshots/snapshots.model.ts';
import { check } from '../../../sim/check/check.ts';
import { configure } from '../../../sim/model/configure.ts';

const search = (preset, params = {}, only = undefined) =>
  check(configure(model, { preset, params, only: only && [only] }), { probe: false, shrink: false });

const verdict = async (...selection) => (await search(...selection)).verdict;

test('the default cast holds, with its three witnesses', async () => {
  const report = await search(undefined);
  expect([report.verdict, report.states, report.neverFired]).toEqual(['holds', 8543, []]);
  const witnesses = report.properties.filter(({ kind }) => kind === 'sometimes').map(({ name }) => name);
  expect(witnesses).toEqual(['something-pruned', 'prune-refused', 'snapshot-adopted']);
});

test.each([
  { selector: 'coverage', faults: ['io-error'] },
  { locking: 'directory', faults: ['crash'] },
])('it holds with %j', async (params) => {
  expect(await verdict(undefined, params)).toBe('holds');
});

describe('flaws', () => {
  const BREAKS = {
    'shared-scratch-name': ['no-torn-snapshot', 'overlapping-writers'],
    'no-recheck': ['recheck-sees-replacement', 'sweep-and-publish'],
    'read-before-stat': ['recheck-sees-replacement', 'sweep-and-publish'],
    'rank-own': ['own-never-superseded', 'tied-cutoffs'],
    'any-failure-is-dead': ['weak-evidence-kept', 'weak-evidence'],
    'io-error-is-dead': ['weak-evidence-kept', 'weak-evidence'],
    'prefix-containment': ['strangers-untouched', 'containment'],
    'no-scratch-ttl': ['live-scratch-kept', 'sweep-and-publish'],
    'sweep-on-boot': ['read-only-changes-nothing', undefined],
    'drop-gone-actors': ['gc-agrees-with-selector', 'tied-cutoffs'],
    'cutoff-domination': ['gc-agrees-with-selector', 'tied-cutoffs'],
    'no-adoption-guard': ['boot-equals-replay', 'guard-refuses'],
  };

  test.each(FLAW_NAMES)('%s breaks a guarantee that the sound rule keeps on the same cast', async (flaw) => {
    const [guarantee, preset] = BREAKS[flaw];
    expect(await verdict(preset)).toBe('holds');
    expect(await verdict(preset, { flaws: [flaw] }, guarantee)).toBe('violated');
  });

  test('every guarantee has a flaw that breaks it', () => {
    const guarantees = configure(model).judged.filter(({ kind, name }) => kind === 'always' && name !== 'no-deadlock');
    expect(new Set(Object.values(BREAKS).map(([name]) => name))).toEqual(new Set(guarantees.map(({ name }) => name)));
  });
});

test.each([
  ['deletes-only-what-it-judged', 'sweep-and-publish', 'holds'],
  ['deletes-only-what-it-judged', 'same-stamp', 'holds'],
  ['deletes-only-what-it-judged', 'boot-and-publish', 'holds'],
  ['keeps-a-usable-snapshot', 'two-sweepers', 'holds'],
  ['cutoffs-move-forward', 'overlapping-writers', 'violated'],
  ['gc-never-costs-a-replay', 'guard-refuses', 'violated'],
  ['gc-never-costs-a-replay', 'boot-outrun', 'violated'],
  ['serve-finds-its-file', 'sweep-and-serve', 'violated'],
  ['settles-to-two-files', 'rotation', 'violated'],
])('%s is violated on %s; with the lock: %s', async (claim, preset, locked) => {
  expect(await verdict(preset, {}, claim)).toBe('violated');
  expect(await verdict(preset, { locking: 'directory' }, claim)).toBe(locked);
});

test.each([
  ['keeps-a-usable-snapshot', 'sweep-and-publish'],
  ['cutoffs-move-forward', 'sweep-and-publish'],
  ['settles-to-two-files', 'rotation-swept'],
  ['recheck-sees-replacement', 'same-stamp'],
])('%s holds on %s', async (claim, preset) => {
  expect(await verdict(preset, {}, claim)).toBe('holds');
});

test('the lock keeps two background writers and a pull from emptying the directory', async () => {
  expect(await verdict('writers-and-pull', { locking: 'directory' }, 'keeps-a-usable-snapshot')).toBe('holds');
});

test('a sweep with no actor is one by an actor with no file', async () => {
  const { processes } = model.presets['sweep-and-publish'].params;
  const named = await search('sweep-and-publish', { processes: processes.with(0, { role: 'sweep', actor: 'z' }) });
  expect([named.states, (await search('sweep-and-publish')).states]).toEqual([205, 205]);
});

test.each([
  ['holds', [{ name: 'snap-b.bin', cutoff: { b: 1 } }]],
  ['violated', []],
])("under coverage, a boot's drop of its own garbage %s beside %j", async (expected, peers) => {
  const files = [{ name: 'snap-a.bin', body: 'garbage' }, ...peers];
  const claim = 'deletes-only-what-it-judged';
  expect(await verdict('boot-and-publish', { files, selector: 'coverage' }, claim)).toBe(expected);
});

test('under coverage, deleting an empty snapshot costs no replay', async () => {
  const params = { files: [{ name: 'snap-y.bin' }], log: [], selector: 'coverage' };
  expect(await verdict('guard-refuses', params, 'gc-never-costs-a-replay')).toBe('holds');
});

test.each([
  ['rfc', 'violated'],
  ['coverage', 'holds'],
])('under %s, a replay that no deletion caused is not blamed on one', async (selector, swept) => {
  const processes = [
    { role: 'boot', actor: 'y' },
    { role: 'shutdown-writer', actor: 'y', cutoff: { x: 1, y: 2 } },
    { role: 'sweep' },
  ];
  const files = [{ name: 'snap-x.bin', cutoff: { x: 3 } }];
  const only = 'gc-never-costs-a-replay';
  const unswept = { files, processes: processes.slice(0, 2), faults: ['io-error'], selector };
  expect(await verdict('guard-refuses', unswept, only)).toBe('holds');
  expect(await verdict('guard-refuses', { files, processes, selector }, only)).toBe(swept);
});

describe('faults', () => {
  test.each(['crash', 'io-error', 'corrupt', 'power-loss'])('%s defeats no guarantee', async (fault) => {
    expect(await verdict('sweep-and-publish', { faults: [fault] })).toBe('holds');
    expect(await verdict('boot-and-publish', { faults: [fault], locking: 'directory' })).toBe('holds');
  });

  test.each([
    ['clock-jump', 'live-scratch-kept'],
    ['corrupt', 'keeps-a-usable-snapshot'],
    ['power-loss', 'cutoffs-move-forward'],
  ])('%s defeats %s, lock or no lock', async (fault, property) => {
    const locking = 'directory';
    expect(await verdict('sweep-and-publish', { locking }, property)).toBe('holds');
    expect(await verdict('sweep-and-publish', { locking, faults: [fault] }, property)).toBe('violated');
  });
});
