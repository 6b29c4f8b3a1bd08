import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import marks from '../../../../models/marks/marks.model.ts';
import { check } from '../../../../sim/api.ts';
import { play, sentences } from '../../marks/schedule.ts';

const verdictOf = async (params, only?) =>
  (await check(marks, { preset: 'certifier-crash', params, only, probe: false, shrink: false })).verdict;

test('a certifier that crashes twice is safe, and reaches both ways to recover', async () => {
  expect(await verdictOf({ inserts: 0, faultBudget: 2 })).toBe('holds');
});

test.each([
  ['cuts-complete', 'forget-epoch'],
  ['cuts-complete', 'no-retry'],
  ['common-cut', 'forget-certificate'],
  ['common-cut', null],
  ['cuts-complete', null],
])('%s with the flaw %s', async (property, flaw) => {
  expect(await verdictOf({ inserts: 0, flaws: flaw ? [flaw] : [] }, [property])).toBe(flaw ? 'violated' : 'holds');
});

test('a recovery is told in words', () => {
  const { params, steps } = JSON.parse(readFileSync('scenarios/marks/certifier-recovers.json', 'utf8'));
  expect(sentences(play(params, steps))).toEqual(
    expect.arrayContaining([
      'The certifier crashes, restarts and proposes cut 1 again',
      'The certifier crashes and restarts',
      'The certifier sends the certificate of cut 1 to B',
    ]),
  );
});
