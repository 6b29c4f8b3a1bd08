import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createMachine } from 'xstate';
import { spellGlyphs } from '../../../models/marks/editing/names.ts';
import { defineModel } from '../../../sim/api.ts';
import { readScenario } from '../../../sim/node/scenarios.ts';
import { changesIn } from '../../../sim/report/changes.ts';
import { violationsOf } from '../../../sim/report/findings.ts';
import { printTrace } from '../../../sim/report/print.ts';
import { groundsOf, readsOf } from '../../../sim/report/reads.ts';
import { replay } from '../../../sim/trace/replay.ts';
import { spellAddress, spellDelay, spellInvoke } from '../../../sim/trace/words/addresses.ts';
import { brief } from '../../../sim/trace/words/brief.ts';

const SYNC = 'test/cases/users/sync-rejoin.json';

async function traceOf(file, changes = {}) {
  const { scenario, loaded } = await readScenario(file.includes('/') ? file : `test/viz/fixtures/${file}.json`);
  return (await replay(loaded.model, { ...scenario, ...changes })).trace;
}

describe('a value in brief', () => {
  it.each([
    [new Map([['a', new Set([1n])]]), 'Map {"a": Set {1n}}'],
    [{ at: new Date(0) }, '{at: 1970-01-01T00:00:00.000Z}'],
    [new Uint8Array(400).fill(171), '<400 bytes: abababababab…>'],
    [new RangeError('too far'), 'RangeError("too far")'],
    [[Number.NaN, -0, undefined], '[NaN, -0, undefined]'],
    ['QUJD'.repeat(100), '"QUJDQUJDQUJDQUJ…"'],
    [Array.from({ length: 100 }, (_, at) => at), '[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, …85 more]'],
  ])('spells %o', (value, text) => expect(brief(value)).toBe(text));
});

describe('what a step changed', () => {
  it.each([
    [{ a: 1, b: 2 }, { a: 2, c: 3 }, ['x.a: 1 → 2', 'x.b is removed', 'x.c = 3']],
    [['a', 'b', 'a'], ['b', 'a'], ['x loses "a"']],
    [[0, 1], [1, 1], ['x[0]: 0 → 1']],
    [[1, 2], [2, 1], ['x is reordered']],
    [new Set([1]), new Set([1, 2]), ['x gains 2']],
    [new Map([['k', 1]]), new Map([['k', 2]]), ['x["k"]: 1 → 2']],
    [new Date(0), new Date(0), []],
  ])('from %o to %o', (before, after, phrases) => expect(changesIn('x', before, after)).toEqual(phrases));

  it('names a change exactly where there is one', () => {
    const value = fc.jsonValue({ maxDepth: 2 });
    const property = fc.property(value, value, (before, after) => {
      expect(changesIn('x', before, structuredClone(before))).toEqual([]);
      if (brief(before) !== brief(after)) expect(changesIn('x', before, after)).not.toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('a model without words of its own', () => {
  it('says what each step signalled and changed, with short payloads, and which signal broke a never', async () => {
    const lines = printTrace(await traceOf('vault')).split(/\n */);
    expect(lines[0]).toBe('  1. The run starts with inputs: {client: {quota: 1n}}');
    expect(lines.slice(5)).toEqual([
      '5. vault receives put(name: "notes", blob: <300 bytes: 07070707…>) from client',
      'blobs["notes"] = <300 bytes: 0707070707…>; at: 1970-01-01T00:00:00.000Z → 1970-01-01T00:00:01.000Z',
      '6. vault does sweep',
      'signals lost("notes"); blobs["notes"] is removed; swept gains "notes"; failure: null → RangeError("gone")',
      '',
      'nothing-is-lost is violated at step 6:',
      'vault signals lost("notes") in step 6, which must never happen.',
    ]);
  });
});

describe('what xstate has named', () => {
  it.each([
    [spellAddress('uploader/0.(machine).saving'), 'uploader/saving'],
    [spellAddress('0.a.b/1.part.busy.putting/x:0'), '0.a.b/busy.putting[1]/x:0'],
    [spellAddress('peer/10.0.0.1/v1.json'), 'peer/10.0.0.1/v1.json'],
    [spellInvoke('uploader', 'x:0/0.part.putting'), "uploader/x:0's invoke in putting"],
    [spellInvoke('uploader', 'job'), "uploader's invoke job"],
    [spellDelay('100.(machine).backoff'), 'of 100 ms in backoff'],
    [spellDelay('patience.waiting'), 'patience in waiting'],
  ])('%s reads as %s', (spelled, text) => expect(spelled).toBe(text));

  it('goes by its state in a sentence, which names the parent again after a child', async () => {
    const saver = createMachine({
      initial: 'open',
      states: { open: { after: { 5: 'shut' } }, shut: { type: 'final' } },
    });
    const uploader = createMachine({
      initial: 'saving',
      states: { saving: { invoke: { src: saver, onDone: 'saved' } }, saved: {} },
    });
    const model = defineModel({ name: 'nameless', system: () => ({ actors: { uploader } }), properties: [] });
    const { trace } = await replay(model, { model: 'nameless', steps: [{ actor: 'uploader', do: 'after' }] });
    expect(trace.frames[1].sentence).toBe(
      "uploader/saving's timer of 5 ms in open fires; uploader is now saved; uploader/saving ends",
    );
  });
});

describe('a violation', () => {
  it('marks what the property read of the actors that failed it', async () => {
    const trace = await traceOf(SYNC);
    const { fields, states } = readsOf(trace, trace.violations[0]);
    expect(fields).toEqual(new Map(['A', 'B'].map((id) => [id, new Set(['version', 'doc'])])));
    expect(states.size).toBe(0);
    expect(printTrace(trace)).toContain(
      'convergence is violated at step 18:\n  It read A: version = 2, doc = {x: "A1"}\n  and B: version = 2, doc = {x: "B2"}',
    );
  });

  it('rests on the last steps of all those actors, and not only on its own', async () => {
    const trace = await traceOf('many');
    expect(new Set(groundsOf(trace, trace.violations[0]))).toEqual(new Set([3, 5]));
  });

  it('comes first if it is the expected one', async () => {
    const trace = await traceOf(SYNC);
    expect(violationsOf(trace, 'Reads-Identical').map(({ property }) => property)).toEqual([
      'reads-identical',
      'convergence',
    ]);
  });

  it('flags one missing character alone', async () => {
    const { violations } = await traceOf('scenarios/yjs/retype.json');
    expect(violations[0].explanation.match(/<- differs/g)).toHaveLength(1);
  });
});

describe('a long run of marks', () => {
  it('has no ideograph and no sentence of many like clauses, though its steps name the same glyphs as ever', async () => {
    const trace = await traceOf('long');
    expect(trace.failure).toBeUndefined();
    expect(printTrace(trace)).not.toMatch(/\p{Ideographic}/u);
    expect(Math.max(...trace.frames.map(({ sentence }) => sentence.length))).toBeLessThan(320);
  });

  it('spells fresh glyphs apart, and leaves those of the starting text', () => {
    const glyphs = Array.from({ length: 2000 }, (_, at) => String.fromCodePoint(0x4e3d + at));
    expect(new Set(glyphs.map((glyph) => spellGlyphs(glyph, { text: 'ab' }))).size).toBe(glyphs.length);
    expect(spellGlyphs('丽 人', { text: '人' })).toBe('n₂ 人');
  });
});

it('takes a resend for a step of the sender', async () => {
  const { frames } = await traceOf('drop');
  expect(frames[4]).toMatchObject({ actors: ['B'], causes: [1, 2, 3] });
});
