import { LoroDoc } from 'loro-crdt';
import { describe, expect, test, vi } from 'vitest';
import type { Edit } from '../../../models/libraries/adapters/adapter.ts';
import { normalise } from '../../../models/libraries/reads.ts';
import { ADAPTERS } from './libraries.ts';

const EDITS: Edit[] = [
  { kind: 'insert', at: 0, text: 'a😀字👩‍👧' },
  { kind: 'mark', from: 1, to: 9, mark: 'bold' },
  { kind: 'mark', from: 0, to: 3, mark: 'link' },
  { kind: 'unmark', from: 4, to: 9, mark: 'bold' },
  { kind: 'delete', from: 3, to: 4 },
];

const READ = [
  { text: 'a', marks: ['link'] },
  { text: '😀', marks: ['bold', 'link'] },
  { text: '👩‍👧', marks: [] },
];

describe.each(ADAPTERS)('%s', (name, adapter) => {
  function written(compacts = true) {
    const document = adapter.create({ peer: 2, compacts });
    return { document, updates: EDITS.map((edit) => adapter.edit(document, edit)) };
  }

  test('reads what was written, with emoji and marks', () => {
    expect(normalise(adapter.read(written().document))).toEqual(READ);
  });

  test.each(['bold', 'link'] as const)('%s grows at its end as the manual says', (mark) => {
    const document = adapter.create({ peer: 2, compacts: true });
    adapter.edit(document, { kind: 'insert', at: 0, text: 'ab' });
    adapter.edit(document, { kind: 'mark', from: 0, to: 1, mark });
    adapter.edit(document, { kind: 'insert', at: 1, text: 'x' });
    expect(normalise(adapter.read(document))[0].text).toBe(mark === 'bold' || name === 'yjs' ? 'ax' : 'a');
  });

  test('a peer that imports each update twice reads the same', () => {
    const peer = adapter.create({ peer: 3, compacts: true });
    const { updates } = written();
    for (const update of [...updates, ...updates]) adapter.receive(peer, update);
    expect(normalise(adapter.read(peer))).toEqual(READ);
  });

  test('gives the same bytes at another time', ({ onTestFinished }) => {
    const { updates } = written();
    vi.setSystemTime('2001-02-03');
    onTestFinished(() => void vi.useRealTimers());
    expect(written().updates).toEqual(updates);
  });

  test('compaction keeps the read and the peer id, and less history than a twin', () => {
    const [{ document, updates }, twin] = [written(), written(false).document];
    const compacted = adapter.compact(document, updates);
    expect(normalise(adapter.read(compacted))).toEqual(READ);
    expect(adapter.size(compacted)).toBeLessThan(adapter.size(twin));
    const next: Edit = { kind: 'insert', at: 0, text: 'z' };
    expect(adapter.edit(compacted, next)).toEqual(adapter.edit(twin, next));
  });
});

test('Loro alone refuses an update that is concurrent with a shallow snapshot', () => {
  const [first, second, shallow] = [new LoroDoc(), new LoroDoc(), new LoroDoc()];
  first.getText('text').insert(0, 'ab');
  second.import(first.export({ mode: 'update' }));
  const shared = second.oplogVersion();
  first.getText('text').delete(0, 1);
  first.commit();
  second.getText('text').insert(2, 'x');
  const inFlight = second.export({ mode: 'update', from: shared });

  shallow.import(first.export({ mode: 'shallow-snapshot', frontiers: first.oplogFrontiers() }));
  expect(() => shallow.import(inFlight)).toThrow(/shallow history/);
  first.import(inFlight);
  expect(first.getText('text').toString()).toBe('bx');
});

test.each(['snapshot', 'shallow-snapshot'] as const)('Loro alone leaves a pending update out of a %s', (mode) => {
  const [author, early, loaded] = [new LoroDoc(), new LoroDoc(), new LoroDoc()];
  author.getText('text').insert(0, 'x');
  const insertion = author.export({ mode: 'update' });
  const typed = author.oplogVersion();
  author.getText('text').delete(0, 1);
  expect(early.import(author.export({ mode: 'update', from: typed })).pending?.size).toBe(1);

  loaded.import(early.export({ mode, frontiers: early.oplogFrontiers() }));
  for (const document of [early, loaded]) document.import(insertion);
  expect([early, loaded].map((document) => document.getText('text').toString())).toEqual(['', 'x']);
});
