import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changedFile, PAGE } from '../../../../sim/devices/disk/pages.ts';
import { contentLeft, remainsOf } from '../../../../sim/devices/disk/remains.ts';

function left(synced, changes) {
  const [log, content] = [{ synced, changes }, changes.reduce(changedFile, synced)];
  return [content, ...remainsOf(content, log).map((remains) => contentLeft(log, remains))];
}

/** The rule, read naively, for writes: any version's length, with each page from any version. */
function naive(synced, writes) {
  const versions = [synced, ...writes.map((_, index) => writes.slice(0, index + 1).reduce(changedFile, synced))];
  const pageOf = (content, page) => content.slice(page * PAGE, (page + 1) * PAGE).padEnd(PAGE, '\0');
  const mixes = [0, 1, 2].reduce(
    (all, page) =>
      all.flatMap((start) => [...new Set(versions.map((one) => pageOf(one, page)))].map((bytes) => start + bytes)),
    [''],
  );
  return new Set(mixes.flatMap((mix) => versions.map(({ length }) => mix.slice(0, length))));
}

test('pages and length fall back as a naive reading of the rule says, and all else is a torn write', () => {
  const write = fc.tuple(fc.constantFrom(0, 3, PAGE - 2, PAGE, 2 * PAGE + 1), fc.constantFrom(1, 5, 700, PAGE - 1));
  const agree = fc.property(fc.constantFrom(0, 4, PAGE + 9), fc.array(write, { maxLength: 3 }), (size, spans) => {
    const synced = 'o'.repeat(size);
    const writes = spans.map(([position, length], index) => ({ position, data: 'abc'[index].repeat(length) }));
    const [found, expected] = [left(synced, writes), naive(synced, writes)];
    const isTorn = (content) =>
      writes.some(({ position, data }, index) => {
        let length = 0;
        while (content[position + length] === data[0]) length++;
        return (
          content === [...writes.slice(0, index), { position, data: data.slice(0, length) }].reduce(changedFile, synced)
        );
      });
    expect(new Set(found).size).toBe(found.length);
    expect([...expected].every((content) => found.includes(content))).toBe(true);
    expect(found.every((content) => expected.has(content) || isTorn(content))).toBe(true);
  });
  fc.assert(agree, { seed: Number(process.env.WEFT_SEED ?? 1), numRuns: Number(process.env.WEFT_SYSTEMS ?? 150) });
});

test('a small file that is written afresh is old, empty, torn, zeros or new', () => {
  const changes = [{ length: 0 }, { position: 0, data: 'new!' }];
  expect(left('the old', changes)).toEqual(['new!', 'the old', '', 'ne', '\0\0\0\0']);
});

test('two equal records are torn inside one', () => {
  expect(left('', [{ position: 0, data: '{1}\n{2}\n' }])).toContain('{1}\n{');
});

test('a page that a truncation does not cut can stay without it', () => {
  const synced = 'o'.repeat(2 * PAGE);
  expect(left(synced, [{ length: PAGE }, { position: 0, data: 'n' }])).toContain(`n${synced.slice(1)}`);
});

test('of many unsynced pages, each can be the one that is lost, and outcomes grow only with their number', () => {
  const writes = Array.from({ length: 20 }, (_, page) => ({ position: page * PAGE, data: 'n' }));
  const heads = left('o'.repeat(20 * PAGE), writes).map((content) =>
    writes.map(({ position }) => content[position]).join(''),
  );
  for (const page of writes.keys()) expect(heads).toContain(`${'n'.repeat(page)}o${'n'.repeat(19 - page)}`);
  expect(heads).toHaveLength(40);
  expect(left('', [{ position: 0, data: 'x'.repeat(2 ** 20) }]).length).toBeLessThan(40);
});
