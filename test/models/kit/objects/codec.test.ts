import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decode, encode } from '../../../../models/kit/objects/codec.ts';

test('any data comes back as a structured clone would', () => {
  const key = fc.constantFrom('b', 'a', '1', '$Set', '$Object', '$undefined', '__proto__');
  const data = fc.anything({ key, withBigInt: true, withDate: true, withMap: true, withSet: true, maxDepth: 3 });
  const property = fc.property(fc.oneof(data, fc.uint8Array()), (value) => {
    const text = encode(value, 'It');
    expect(decode(text)).toEqual(structuredClone(value));
    expect(encode(decode(text), 'It')).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('a Buffer stays one, and takes along only its own bytes', () => {
  expect(encode(Buffer.from('hi'), 'It')).toBe('{"$Buffer":"aGk="}');
  expect(decode('{"$Buffer":"aGk="}').toString()).toBe('hi');
});

test('what is not data is refused', () => {
  const cycle = [];
  cycle.push(cycle);
  for (const [value, found] of [
    [() => 1, 'a function'],
    [cycle, 'a cycle'],
    [Object.assign([], { total: 1 }), 'an array with named fields'],
    [new Float64Array(1), 'an instance of Float64Array'],
  ]) {
    expect(() => encode({ value }, 'The read')).toThrow(`The read holds ${found}`);
  }
});
