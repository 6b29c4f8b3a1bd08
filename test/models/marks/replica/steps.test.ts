import { expect, test } from 'vitest';
import { mintedIn } from '../../../../models/kit/model/steps.ts';
import { dotName } from '../../../../models/kit/protocol/vector.ts';
import { arrivalIn, cutIn } from '../../../../models/marks/replica/steps.ts';
import { certify, compact, del, deliver, insert, mark, play, sentences } from '../schedule.ts';

const trace = play({ policy: 'reanchor', text: 'Ld' }, [
  insert('A', 'L'),
  mark('B', 'L', 'd'),
  del('B', 'd'),
  deliver('A', 'B', 'B1 bold'),
  deliver('A', 'B', 'B2 delete'),
  ...certify(1),
  compact('B', 1),
  deliver('B', 'A', 'A1 insert n'),
]);
const records = trace.frames.slice(1).map(({ record }) => record);

test('each step is told as a sentence', () => {
  expect(sentences(trace)).toEqual([
    'A inserts n after L',
    'B adds bold, starting before L and ending after d',
    'B deletes d',
    "A receives B's bold mark",
    "A receives B's delete of d",
    'The certifier proposes cut 1',
    'A reports for cut 1 that it has ops up to A1 and B2',
    'B reports for cut 1 that it has ops up to B2',
    "The certifier receives A's report",
    "The certifier receives B's report and certifies cut 1, declaring A's insert of n",
    'B compacts at cut 1: moves the end of bold from d to L; drops d',
    "B receives A's insert of n, a straggler",
  ]);
});

test('a record tells which op was made, what a cut settled, and which delivery was late', () => {
  expect(records.flatMap((record) => mintedIn(record) ?? []).map(dotName)).toEqual(['A1', 'B1', 'B2']);
  const cuts = records.flatMap((record) => cutIn(record) ?? []);
  expect(cuts.map(({ ops, certificate }) => [ops.map(dotName), certificate.declared.map(dotName)])).toEqual([
    [['B1', 'B2'], ['A1']],
  ]);
  expect(records.flatMap((record) => arrivalIn(record)?.straggler ?? [])).toEqual([false, false, true]);
});
