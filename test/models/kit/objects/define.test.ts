import { describe, expect, test } from 'vitest';
import { defineReplicatedModel, readsIn } from '../../../../models/kit/index.ts';
import { always, check, replay, z } from '../../../../sim/api.ts';

/** A grow-only set of peers. */
const PEERS = {
  name: 'peers',
  create: ({ peer }) => ({ peer, seen: {} }),
  operations: () => ['sign'],
  edit(document) {
    document.seen[`p${document.peer}`] = true;
    return `p${document.peer}`;
  },
  receive(document, update) {
    document.seen[update] = true;
  },
  read: ({ seen }) => Object.keys(seen).sort(),
};

const run = async (changes, params = {}, only = undefined) =>
  check(defineReplicatedModel({ ...PEERS, ...changes }), { params: { cuts: 0, ...params }, only, probe: false });
const broken = ({ properties }) => properties.find(({ verdict }) => verdict === 'violated');

describe('order', () => {
  test.each([
    ['keys', ({ seen }) => seen],
    ["a Set's members", ({ seen }) => new Set(Object.keys(seen))],
    ["a Map's keys", ({ seen }) => ({ inner: new Map(Object.entries(seen)) })],
  ])('reads that differ only in the order of %s do not converge', async (_, read) => {
    expect(broken(await run({ read }))).toMatchObject({
      name: 'convergence',
      explanation: expect.stringContaining('sort them in read'),
    });
    expect((await run({})).verdict).toBe('holds');
  });

  test('an operation and an update keep the order of their keys', async () => {
    const first = (document, record) => {
      document.seen[Object.keys(record)[0]] = true;
      return record;
    };
    const changes = {
      operations: () => [
        { a: 1, z: 1 },
        { z: 1, a: 1 },
      ],
      edit: first,
      receive: (document, update) => void first(document, update),
    };
    expect((await run(changes)).verdict).toBe('holds');
    const report = await run({ ...changes, invariants: { 'never-z': (read) => !read.includes('z') } });
    expect(report.counterexample.steps[0].with).toEqual({ op: { a: 1, z: 1 }, variant: 1 });
  });
});

test('an update is a copy, so a receiver cannot change it for the others', async () => {
  const changes = {
    edit: (document) => [PEERS.edit(document)],
    receive: (document, update) => PEERS.receive(document, update.pop()),
  };
  expect((await run(changes, { replicas: 3, edits: 1, faults: ['drop'] })).verdict).toBe('holds');
});

test('a duplicate reaches receive, and only under that fault', async () => {
  const counter = {
    create: () => ({ count: 0 }),
    edit: (document) => ++document.count,
    receive: (document) => void document.count++,
    read: ({ count }) => count,
  };
  expect((await run(counter, { cuts: 1, leaves: 1, replicas: 3, edits: 1 })).verdict).toBe('holds');
  expect(broken(await run(counter, { faults: ['duplicate'] })).name).toBe('convergence');
});

test('an edit that sends nothing does not converge', async () => {
  expect(broken(await run({ edit: (document) => void PEERS.edit(document) })).name).toBe('convergence');
});

test('a model has parameters and properties of its own', async () => {
  const changes = {
    params: z.object({ most: z.int().default(2) }),
    properties: ({ most }) => [
      always('few', (state) => Object.values(readsIn(state)).every((read) => read.length <= most)),
    ],
  };
  expect((await run(changes)).verdict).toBe('holds');
  expect(broken(await run(changes, { most: 1 })).name).toBe('few');
});

describe('a rejection', () => {
  const inOrder = {
    create: ({ peer }) => ({ peer, counts: [0, 0, 0] }),
    edit: ({ peer, counts }) => ({ peer, seq: ++counts[peer] }),
    receive({ counts }, { peer, seq }) {
      if (seq !== counts[peer] + 1) throw new RangeError('Too early');
      counts[peer] = seq;
    },
    read: ({ counts }) => counts,
  };
  const unordered = { delivery: 'unordered' };

  test('is a violation, which says what was thrown', async () => {
    expect(broken(await run(inOrder, unordered)).explanation).toMatch(
      /cannot import an update. The library says: Too early/,
    );
  });

  test('may be legal, and the update is then taken later', async () => {
    const legal = { ...inOrder, mayReject: (error) => error instanceof RangeError };
    const { verdict, properties } = await run(legal, unordered);
    expect(verdict).toBe('holds');
    expect(properties).toContainEqual(expect.objectContaining({ name: 'eventually-converges', verdict: 'holds' }));
  });

  test('is a violation by default if the update is put aside for ever', async () => {
    const receive = (document, update) => {
      if (update.seq > 1) throw new RangeError('Too early');
      inOrder.receive(document, update);
    };
    const stubborn = { ...inOrder, receive, mayReject: () => true };
    expect(broken(await run(stubborn)).name).toBe('eventually-converges');
    expect(broken(await run({ receive: (document) => document.none.x, mayReject: () => true })).name).toBe(
      'eventually-converges',
    );
  });

  test('of a duplicate loses nothing, though it is never taken', async () => {
    expect((await run({ ...inOrder, mayReject: () => true }, { faults: ['duplicate'] })).verdict).toBe('holds');
  });

  test('must leave the document as it was', async () => {
    const receive = (document, update) => {
      if (update.seq > 1) document.counts[0]++;
      if (update.seq > 1 && document.counts[update.peer] > 0) document.counts[0]--;
      inOrder.receive(document, update);
    };
    expect(broken(await run({ ...inOrder, receive, mayReject: () => true }, unordered)).name).toBe('reads-identical');
  });
});

test('a save that forgets is found by the default crash, and by a join', async () => {
  const forgetful = { save: () => null, load: (_, { peer }) => ({ peer, seen: {} }) };
  expect((await run(forgetful, { faults: [] })).verdict).toBe('holds');
  for (const params of [{}, { faults: [], joins: 1, replicas: 1 }]) {
    expect(broken(await run(forgetful, params)).name).toBe('reads-identical');
  }
});

test('the view shows each read beside its twin', async () => {
  const model = defineReplicatedModel({ ...PEERS, read: ({ seen }) => new Set(Object.keys(seen)) });
  const { final } = await replay(model, { model: 'peers', steps: [{ actor: 'B', do: 'edit', with: { op: 'sign' } }] });
  expect(final).toMatchObject({
    A: { subject: { $Set: [] } },
    B: { subject: { $Set: ['p2'] }, twin: { $Set: ['p2'] } },
  });
});

let shared = 0;

test.each([
  [{ compcat: () => {} }, {}, 'unknown field "compcat"'],
  [{ read: undefined }, {}, '"read" must be a function'],
  [{ save: () => 1 }, {}, 'both "save" and "load"'],
  [{ read: () => {} }, {}, 'read must return'],
  [{ read: () => new (class Tree {})() }, {}, 'What read returns holds an instance of Tree'],
  [{ edit: async () => 1 }, {}, 'edit returns a promise'],
  [{ receive: async () => {} }, {}, 'receive returns a promise'],
  [{ compact: async () => {} }, { cuts: 1 }, 'compact returns a promise'],
  [{ size: () => undefined }, {}, 'size must return a number'],
  [{ receive: (document, update) => PEERS.receive(document, update) ?? update }, {}, 'return nothing'],
  [{ receive: (_, update) => `${update}!` }, {}, 'return nothing'],
  [{ edit: () => ++shared, receive: () => {} }, {}, 'not repeatable'],
  [{}, { leaves: 1, delivery: 'fifo' }, 'need causal delivery'],
  [{}, { joins: 1, certification: 'none' }, 'need the certification barrier'],
  [{}, { joins: 7 }, 'at most 8 replicas'],
  [{}, { flaws: ['no-terms'] }, 'needs joins or leaves'],
])('the definition %o at %j is refused', async (changes, params, message) => {
  await expect(run(changes, params)).rejects.toThrow(message);
});

describe('a check that compares nothing does not hold', () => {
  test.each([
    ['an edit returns a new document', { edit: (document) => ({ ...document, seen: { x: true } }), receive() {} }],
    ['the read names a field that is not there', { read: ({ saw }) => ({ saw }) }],
    ['there is no operation', { operations: () => [] }],
  ])('when %s', async (_, changes) => {
    expect(await run(changes)).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringContaining('read-changed'),
    });
  });

  test('but a lone replica needs no update from a peer', async () => {
    expect((await run({}, { replicas: 1 })).verdict).toBe('holds');
    expect((await run({ read: () => [] }, { replicas: 1 })).verdict).toBe('inconclusive');
  });
});
