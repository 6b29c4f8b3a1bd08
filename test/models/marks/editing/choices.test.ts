import { expect, test } from 'vitest';
import model from '../../../../models/marks/marks.model.ts';
import { systemOf } from '../../../../sim/actors/xstate/assemble.ts';
import { configure } from '../../../../sim/model/configure.ts';
import { certify, del, deliver, insert, mark, play, sentences } from '../schedule.ts';

test('every anchor, span and pair of sides is on offer at every replica', () => {
  const system = systemOf(configure(model, { params: { text: 'abc', markTypes: ['bold', 'italic'] } }));
  const steps = system.enabled(system.initial).map(({ step }) => step);
  for (const replica of ['A', 'B']) {
    const count = (kind) => steps.filter((step) => step.actor === replica && step.do === kind).length;
    expect([count('insert'), count('delete'), count('mark')]).toEqual([4, 3, 6 * 4 * 2]);
  }
});

test('an emoji is one character, and a repeated glyph is named with its id', () => {
  const trace = play({ text: '👩‍👩‍👧a a' }, [
    insert('A', '👩‍👩‍👧', { char: '🇳🇿' }),
    del('A', 'a#4'),
    mark('A', '🇳🇿', ' '),
  ]);
  expect(sentences(trace)).toEqual([
    'A inserts 🇳🇿 after 👩‍👩‍👧',
    'A deletes a#4',
    'A adds bold, starting before 🇳🇿 and ending after ␣',
  ]);
});

test('fresh glyphs differ from each other and from the text', () => {
  const steps = Array.from({ length: 60 }, (_, index) => insert('AB'[index % 2], 'start'));
  const trace = play({ text: 'noq', inserts: 60 }, steps);
  const glyphs = trace.frames.slice(1).map(({ record }) => model.names(record, {})[0]);
  expect(new Set([...glyphs, ...'noq']).size).toBe(63);
});

test.each([
  ['an unknown anchor', [insert('A', 'z')]],
  ['a dead anchor', [del('A', 'b'), insert('A', 'b')]],
  ['an ambiguous glyph', [insert('A', 'a', { char: 'a' }), del('A', 'a')]],
  ['two characters at once', [insert('A', 'a', { char: 'xy' })]],
  ['a time that is not fresh', [insert('A', 'a', { at: 2 })]],
  ['a misspelt field', [insert('A', 'a', { chr: 'x' })]],
  ['the root as a target', [del('A', 'start')]],
  ['an inverted span', [mark('A', 'b', 'a')]],
  ['an unknown type', [mark('A', 'a', 'b', { markType: 'italic' })]],
  ['an unknown side', [mark('A', 'a', 'b', { endSide: 'inside' })]],
])('a step with %s is not enabled', (_, steps) => {
  const trace = play({}, steps);
  expect(trace.failure).toBeDefined();
  expect(trace.frames).toHaveLength(steps.length);
});

test('the note workload may mark a dead record, but not once the replica has reported', () => {
  const deleted = [del('A', 'b'), deliver('B', 'A', 'A1 delete')];
  expect(play({}, [...deleted, mark('A', 'a', 'b')]).failure).toBeDefined();
  expect(play({ workload: 'note' }, [...deleted, mark('A', 'a', 'b')]).failure).toBeUndefined();
  expect(play({ workload: 'note' }, [...deleted, ...certify(1), mark('A', 'a', 'b')]).failure).toBeDefined();
});
