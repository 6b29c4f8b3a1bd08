import { fromUint8Array, toUint8Array } from 'js-base64';
import { describe, expect, test } from 'vitest';
import type { Adapter } from '../../../models/libraries/adapters/adapter.ts';
import { defineLibraryModel } from '../../../models/libraries/define.ts';
import { type Copy, Documents, emptyCopy } from '../../../models/libraries/documents.ts';
import { normalise } from '../../../models/libraries/reads.ts';
import { replicasIn } from '../../../models/libraries/replica.ts';
import { SeededRandom } from '../../../sim/kernel/seeded-random.ts';
import { systemOf } from '../../../sim/machines/assemble.ts';
import { configure } from '../../../sim/model/configure.ts';
import type { AnyModel } from '../../../sim/model/model.ts';
import { ADAPTERS } from './libraries.ts';

/** The naive way: a new document, and every call again. */
function rebuild(adapter: Adapter<unknown>, { peer, compacts, history }: Copy) {
  let document = adapter.create({ peer, compacts });
  const sent: string[] = [];
  for (const entry of history) {
    if ('compact' in entry) {
      document = adapter.compact(document, entry.compact.map(toUint8Array));
      continue;
    }
    const update =
      'edit' in entry ? adapter.edit(document, entry.edit) : adapter.receive(document, toUint8Array(entry.receive));
    if (update) sent.push(fromUint8Array(update));
  }
  return { read: normalise(adapter.read(document)), size: adapter.size(document), sent };
}

describe.each(ADAPTERS)('%s', (name, adapter) => {
  test('on branching runs, the cache gives what a rebuild from scratch gives', async () => {
    const model = defineLibraryModel({ name, load: () => adapter }) as AnyModel;
    await model.prepare?.();
    const system = systemOf(configure(model, { preset: 'wide', params: { replicas: 2, text: 'a😀' } }));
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
      if (!context) continue;
      const own = context.ops.filter(({ author }) => author === context.settings.slot);
      for (const [copy, updates] of [
        [context.document, own.map(({ update }) => update)],
        [context.ghost.twin, own.map(({ ghost }) => ghost)],
      ] as const) {
        if (compared.has(copy)) continue;
        compared.add(copy);
        const sent = updates.filter((update) => update !== null);
        expect({ read: copy.read, size: copy.size, sent }).toEqual(rebuild(adapter, copy));
      }
    }
    expect([...compared].filter(({ history }) => history.some((entry) => 'compact' in entry)).length).toBeGreaterThan(
      10,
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
  const adapter: Adapter<{ text: string }> = {
    create: () => open(''),
    edit(document, edit) {
      if (!live.has(document) || edit.kind !== 'insert') throw new Error('Refused');
      document.text += edit.text;
      return new Uint8Array();
    },
    receive: () => undefined,
    compact: ({ text }) => open(text),
    read: ({ text }) => [{ text, marks: [] }],
    size: ({ text }) => text.length,
    free: (document) => expect(live.delete(document)).toBe(true),
  };
  return { adapter, live, made };
}

const typing = (text: string) => ({ edit: { kind: 'insert', at: 0, text } }) as const;

test('a history that does not branch uses one document, whatever the order of its keys', () => {
  const { adapter, made } = counting();
  const documents = new Documents(adapter);
  const { copy } = documents.apply(emptyCopy(1, true), typing('a'));
  const sorted = { ...copy, history: [{ edit: { at: 0, kind: 'insert', text: 'a' } }] } as const;
  expect(documents.apply(sorted, typing('b')).copy.read).toEqual([{ text: 'ab', marks: [] }]);
  expect(made.count).toBe(1);
});

test('documents are freed once, and few stay live', () => {
  const { adapter, live, made } = counting();
  const documents = new Documents(adapter, { documents: 3, outcomes: 2 });
  const copies = [emptyCopy(1, true)];
  for (let round = 0; round < 200; round++) {
    const from = copies[(round * 7) % copies.length];
    const { copy } = documents.apply(from, round % 5 ? typing(`${round % 3}`) : { compact: [] });
    expect(copy.failure).toBeNull();
    copies.push(copy);
    // The cache keeps two generations.
    expect(live.size).toBeLessThanOrEqual(6);
  }
  expect(made.count).toBeGreaterThan(100);
});

test('what a library throws is kept, and its document is freed and takes no more', () => {
  const { adapter, live } = counting();
  const documents = new Documents(adapter);
  const { copy } = documents.apply(emptyCopy(1, true), { edit: { kind: 'delete', from: 0, to: 1 } });
  expect(copy.failure).toBe('Refused');
  expect(live.size).toBe(0);
  expect(documents.apply(copy, typing('a'))).toEqual({ copy, update: null });
});

test('an adapter that does not repeat itself is refused', () => {
  const { adapter, made } = counting();
  const documents = new Documents({ ...adapter, size: () => made.count });
  const { copy } = documents.apply(emptyCopy(1, true), typing('a'));
  documents.apply(copy, typing('b'));
  expect(() => documents.apply(copy, typing('c'))).toThrow(/not repeatable/);
});
