import { describe, expect, test } from 'vitest';
import { decode, encode } from '../../../../models/kit/objects/codec.ts';
import { type Copy, Documents } from '../../../../models/kit/objects/documents.ts';
import { replicasIn } from '../../../../models/kit/replica/datatype.ts';
import { defineLibraryModel } from '../../../../models/libraries/define.ts';
import { replicatedTypeOf } from '../../../../models/libraries/family.ts';
import { systemOf } from '../../../../sim/actors/xstate/assemble.ts';
import { SeededRandom } from '../../../../sim/kernel/seeded-random.ts';
import { configure } from '../../../../sim/model/configure.ts';
import type { AnyModel } from '../../../../sim/model/model.ts';
import { ADAPTERS } from '../../libraries/libraries.ts';

/** The naive way: a new document, and every call again. */
function rebuild(type, { peer, compacts, params, history }: Copy) {
  const identity = { peer, compacts, params: decode(params) };
  let document = type.create(identity);
  const results = history.map(([call, data]) => {
    if (call === 'compact') document = type.compact(document, decode(data));
    if (call === 'reload') document = type.load(type.save(document), identity);
    const update = (call === 'edit' || call === 'receive') && type[call](document, decode(data));
    return update ? encode(update, 'It') : null;
  });
  return { read: encode(type.read(document), 'It'), size: type.size(document), results };
}

describe.each(ADAPTERS)('%s', (name, adapter) => {
  const operations = ['insert', 'delete', 'mark', 'set'];

  test('on branching runs, the cache gives what a rebuild from scratch gives', async () => {
    const model = defineLibraryModel({ name, load: () => adapter }) as AnyModel;
    await model.prepare?.();
    const system = systemOf(configure(model, { preset: 'wide', params: { replicas: 2, text: 'a😀', operations } }));
    const random = new SeededRandom(1, 0);
    const states = [system.initial];
    const compared = new Set<Copy>();
    while (states.length < 150) {
      const state = random.chance(0.8) ? states[states.length - 1] : random.pick(states);
      const moves = system.enabled(state);
      const kind = random.pick(random.chance(0.7) ? moves.filter(({ action }) => action.role === 'progress') : moves)
        ?.action.kind;
      const move = random.pick(moves.filter((other) => other.action.kind === kind));
      const next = move && system.take(state, move)?.state;
      if (!next) continue;
      states.push(next);
      const context = replicasIn(system.inspect(next)).find(({ id }) => id === move.action.actor)?.context;
      for (const copy of context ? [context.durable.base.copy, context.ghost.twin] : []) {
        if (!compared.has(copy)) expect(copy).toMatchObject(rebuild(replicatedTypeOf(adapter), copy));
        compared.add(copy);
      }
    }
    expect([...compared].filter(({ history }) => history.some(([call]) => call === 'compact')).length).toBeGreaterThan(
      5,
    );
  });
});

/** A text that only grows, and that counts its documents. */
function counting() {
  const live = new Set<{ text: string }>();
  const made = { count: 0 };
  const open = (text: string) => {
    const document = { text };
    made.count++;
    live.add(document);
    return document;
  };
  const type = {
    create: () => open(''),
    operations: () => [],
    edit(document, text) {
      if (text === 'panic') console.error('panicked at lib.rs:3:1:\nno such op\n\nStack:\n\nError');
      if (!live.has(document) || text === 'panic') throw new Error('unreachable');
      document.text += text;
    },
    receive: () => undefined,
    compact: ({ text }) => open(text),
    read: ({ text }) => text,
    size: ({ text }) => text.length,
    free: (document) => expect(live.delete(document)).toBe(true),
  };
  return { type, live, made };
}

const IDENTITY = { peer: 1, compacts: true, params: 'null' };
const typing = (text: string) => ['edit', JSON.stringify(text)] as const;

test('a history that does not branch uses one document', () => {
  const { type, made } = counting();
  const documents = new Documents(type);
  const { copy } = documents.apply(documents.open(IDENTITY), typing('a'));
  expect(documents.apply(structuredClone(copy), typing('b')).copy.read).toBe('"ab"');
  expect(made.count).toBe(1);
});

test('documents are freed once, and few stay live', () => {
  const { type, live, made } = counting();
  const documents = new Documents(type, { cached: { documents: 3, outcomes: 2 } });
  const copies = [documents.open(IDENTITY)];
  for (let round = 0; round < 200; round++) {
    const from = copies[(round * 7) % copies.length];
    const { copy } = documents.apply(from, round % 5 ? typing(`${round % 3}`) : ['compact', '[]']);
    expect(copy.failure).toBeNull();
    copies.push(copy);
    // The cache keeps two generations.
    expect(live.size).toBeLessThanOrEqual(6);
  }
  expect(made.count).toBeGreaterThan(100);
});

test("a panic's text is kept, and its document is freed and takes no more", () => {
  const { type, live } = counting();
  const documents = new Documents(type);
  const { copy } = documents.apply(documents.open(IDENTITY), typing('panic'));
  expect(copy.failure.message).toBe('unreachable: panicked at lib.rs:3:1: no such op');
  expect(live.size).toBe(0);
  expect(documents.apply(copy, typing('a'))).toMatchObject({ copy, result: null });
});

test('an adapter that does not repeat itself is refused', () => {
  const { type, made } = counting();
  const documents = new Documents({ ...type, size: () => made.count });
  const { copy } = documents.apply(documents.open(IDENTITY), typing('a'));
  documents.apply(copy, typing('b'));
  expect(() => documents.apply(copy, typing('c'))).toThrow(/not repeatable/);
});
