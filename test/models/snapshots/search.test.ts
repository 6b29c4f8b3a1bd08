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
  expect([report.verdict, report.states, report.neverFired]).toEqual(['holds', 9612, []]);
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

  const BREAKS_CLAIM = [
    ['keep-own-unusable', 'next-boot-adopts', 'own-file-unusable', {}],
    ['keep-own-unusable', 'replays-within-limit', 'own-file-unusable', {}],
    ['no-write-after-replay', 'one-replay-per-deletion', 'sessions-after-eviction', {}],
    ['cutoff-domination', 'losers-never-win', 'winner-rises', { ticks: 0 }],
    ['any-failure-is-dead', 'builds-never-delete-each-other', 'two-builds', {}],
    ['no-eviction', 'sweep-leaves-two', 'busy-directory', {}],
    ['no-eviction', 'settles-to-two-files', 'rotation-swept', {}],
    ['keep-older-writes', 'one-file-per-actor', 'publish-and-read', { naming: 'per-write' }],
    ['keep-scratch', 'scratch-eventually-removed', 'abandoned-scratch', {}],
    ['no-recheck', 'recheck-never-fooled', 'same-stamp', { recheck: 'inode' }],
    ['no-recheck', 'regains-a-usable-snapshot', 'two-sweepers', { removal: 'quarantine' }],
  ];

  test.each(Object.keys(BREAKS))('%s breaks a guarantee that the sound rule keeps on the same cast', async (flaw) => {
    const [guarantee, preset] = BREAKS[flaw];
    expect(await verdict(preset)).toBe('holds');
    expect(await verdict(preset, { flaws: [flaw] }, guarantee)).toBe('violated');
  });

  test.each(BREAKS_CLAIM)('%s breaks %s, which holds on %s %j', async (flaw, claim, preset, params) => {
    expect(await verdict(preset, params, claim)).toBe('holds');
    expect(await verdict(preset, { ...params, flaws: [flaw] }, claim)).toBe('violated');
  });

  test('every flaw breaks something', () => {
    expect(new Set([...Object.keys(BREAKS), ...BREAKS_CLAIM.map(([flaw]) => flaw)])).toEqual(new Set(FLAW_NAMES));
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

describe('repairs', () => {
  const NEW_NAMES = { naming: 'per-write', onVanished: 'relist' };

  test.each([
    ['recheck-never-fooled', 'same-stamp-twice', { recheck: 'open-inode' }],
    ['deletes-only-what-it-judged', 'boot-and-publish', { removal: 'quarantine' }],
    ['deletes-only-what-it-judged', 'same-stamp-twice', { removal: 'quarantine', recheck: 'open-inode' }],
    ['deletes-only-what-it-judged', 'same-stamp-twice', NEW_NAMES],
    ['cutoffs-move-forward', 'overlapping-writers', NEW_NAMES],
    ['gc-never-costs-a-replay', 'boot-outrun', { onVanished: 'relist' }],
    ['gc-never-costs-a-replay', 'boot-outrun', { ...NEW_NAMES, selector: 'coverage' }],
  ])('%s holds on %s with %j, and not without', async (claim, preset, rule) => {
    expect(await verdict(preset, {}, claim)).toBe('violated');
    expect(await verdict(preset, rule, claim)).toBe('holds');
  });

  test.each([NEW_NAMES, { removal: 'quarantine', recheck: 'inode' }])('%j keeps the guarantees', async (rule) => {
    expect(await verdict('sweep-and-publish', { ...rule, faults: ['crash', 'io-error'] })).toBe('holds');
    expect(await verdict('boot-and-publish', { ...rule, locking: 'directory' })).toBe('holds');
    expect(await verdict('weak-evidence', rule)).toBe('holds');
  });
});

test('a boot may drop its own file without a stamp, which spares the next boot a replay', async () => {
  const files = [
    { name: 'snap-a.bin', body: 'garbage', stamp: false },
    { name: 'snap-b.bin', cutoff: { b: 1 } },
  ];
  expect(await verdict('own-file-unusable', { files })).toBe('holds');
  expect(await verdict('own-file-unusable', { files }, 'next-boot-adopts')).toBe('holds');
  expect(await verdict('own-file-unusable', { files, unstampedOwn: 'keep' }, 'next-boot-adopts')).toBe('violated');
});

test('a young scratch file from before the run may go once a day has passed', async () => {
  const files = [{ name: 'snap-a.bin.tmp.1', ageHours: 1 }];
  const params = { files, processes: [{ role: 'sweep', runs: 'forever' }], faults: [] };
  expect(await verdict('abandoned-scratch', params)).toBe('holds');
  expect(await verdict('abandoned-scratch', { ...params, daysPass: false })).toBe('violated');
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
