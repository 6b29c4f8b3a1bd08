import { describe, expect, test } from 'vitest';
import { defineReplicatedModel } from '../../../../models/kit/index.ts';
import { check, replay, simulate, z } from '../../../../sim/api.ts';
import { program } from '../../../../sim/programs.ts';

const log = await program(new URL('./fixtures/commit-log.ts', import.meta.url)).functions();
const PUSHING = { summary: undefined, delta: undefined };

const modelOf = (changes = {}) =>
  defineReplicatedModel({
    name: 'commit-log',
    params: { flaw: z.string().default('none') },
    initialEdits: [{ add: 'y' }],
    ...log,
    ...changes,
  });
const search = (changes, params, only = undefined) =>
  check(modelOf(changes), { params: { edits: 1, ...params }, only, probe: false });
const broken = ({ properties }) => properties.filter(({ verdict }) => verdict === 'violated').map(({ name }) => name);

describe.each([
  ['pull', {}],
  ['are sent updates', PUSHING],
])('replicas that %s', (_, changes) => {
  test('agree, and come to have the same ops', async () => {
    expect((await search(changes, {})).verdict).toBe('holds');
    expect((await search(changes, {}, ['eventually-converges'])).verdict).toBe('holds');
  });

  test('get a compaction as an update', async () => {
    const report = await search(changes, { flaw: 'hollow-commit' });
    expect(broken(report)).toContain('reads-identical');
    expect((await replay(modelOf(changes), report.counterexample)).ok).toBe(true);
  });

  test('start from one document', async () => {
    const { final } = await replay(modelOf(changes), { model: 'commit-log', steps: [], format: 2 });
    expect(final).toMatchObject({ A: { subject: ['y'], twin: ['y'] }, B: { subject: ['y'], twin: ['y'] } });
  });

  test('hold in long random runs with faults', async () => {
    const report = await simulate(modelOf(changes), { preset: 'wide', runs: 8, seed: 1 });
    expect(broken(report)).toEqual([]);
    expect(report.verdict).not.toBe('inconclusive');
  });
});

test('a replica that joins gets a compaction that is sent as it is let in', async () => {
  const report = await search(PUSHING, { replicas: 1, joins: 1 }, ['reads-identical', 'eventually-converges']);
  expect(report.verdict).toBe('holds');
});

describe('pulling', () => {
  test('a delta that leaves a commit out breaks convergence', async () => {
    expect(broken(await search({}, { flaw: 'short-delta', edits: 3, cuts: 0 }))).toEqual(['convergence']);
  });

  test('a compaction that changes the summary is pulled, with no call of send', async () => {
    const compact = (document, settled) => log.compact(document, settled, () => {});
    expect(broken(await search({ compact }, { flaw: 'hollow-commit' }))).toContain('reads-identical');
  });

  /** A counter for each peer, sent whole. */
  const COUNTERS = {
    name: 'counters',
    create: ({ peer }) => ({ peer, counts: [0, 0, 0] }),
    operations: () => ['add'],
    edit: (document) => void document.counts[document.peer - 1]++,
    summary: () => null,
    delta: ({ counts }) => counts,
    receive(document, counts) {
      document.counts = counts.map((count, at) => Math.max(count, document.counts[at]));
    },
    read: ({ counts }) => counts,
  };
  const counting = async (changes, params) =>
    (await check(defineReplicatedModel({ ...COUNTERS, ...changes }), { params: { edits: 2, cuts: 0, ...params } }))
      .verdict;

  test('answers overtake each other once pulls overlap', async () => {
    const receive = (document, counts) => {
      document.counts = counts.map((count, at) => (at === document.peer - 1 ? document.counts[at] : count));
    };
    expect(await counting({}, { pulls: 1 })).toBe('holds');
    expect(await counting({ receive }, {})).toBe('holds');
    expect(await counting({ receive }, { pulls: 1 })).toBe('violated');
  });

  test('what delta does to the document is kept', async () => {
    const delta = (document) => document.counts.splice(0, 3, 0, 0, 0);
    expect(await counting({ delta }, {})).toBe('violated');
  });

  test.each([
    [{ delta: undefined }, {}, 'both "summary" and "delta"'],
    [{ mayReject: () => true }, {}, 'must take every delta'],
    [{}, { joins: 1 }, 'cannot join'],
    [{}, { delivery: 'fifo' }, 'in any order'],
    [{ initialEdits: 'add' }, {}, 'must be a list'],
  ])('%o at %j is refused', (changes, params, message) => expect(counting(changes, params)).rejects.toThrow(message));
});

describe('what compact returns', () => {
  class Bag {
    epoch = 0;
    items = [];
    add(item) {
      this.items.push(item);
      return item;
    }
  }
  const plain = () => ({ epoch: 0, items: [] });
  const verdictOf = async (create, compact) => {
    const add = (bag, item) => Bag.prototype.add.call(bag, item);
    const model = defineReplicatedModel({
      name: 'bag',
      create,
      operations: () => ['x'],
      edit: add,
      receive: (bag, item) => void add(bag, item),
      read: ({ items }) => items.length,
      compact,
    });
    return (await check(model, { params: { edits: 1 }, probe: false })).verdict;
  };

  describe.each([
    ['an instance', () => new Bag()],
    ['a plain object', plain],
  ])('of %s', (_, create) => {
    test.each([[{ removed: 0, epoch: 1 }], [{ items: 0 }], [['x']], [new Set()], [3]])(
      '%o is no document',
      async (returned) => expect(await verdictOf(create, () => returned)).toBe('holds'),
    );

    test('a new document takes its place', async () => expect(await verdictOf(create, create)).toBe('violated'));

    test('a new document within something else is refused', () =>
      expect(verdictOf(create, () => ({ state: create(), removed: 0 }))).rejects.toThrow('has one in "state"'));
  });

  test('part of a document is one if it can be read, and is refused if not', async () => {
    const create = () => ({ items: [], dead: [] });
    expect(await verdictOf(create, () => ({ items: [] }))).toBe('violated');
    await expect(verdictOf(create, () => ({ dead: [] }))).rejects.toThrow('only some of the fields');
  });
});
