import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import model from '../../../models/marks/marks.model.ts';
import { check } from '../../../sim/check/check.ts';
import { configure } from '../../../sim/model/configure.ts';
import { replay } from '../../../sim/trace/replay.ts';

const search = (selection, options = {}) =>
  check(configure(model, selection), { probe: false, shrink: false, ...options });
const verdictOf = async (property, params, preset?) =>
  (await search({ preset, params: { text: 'a', ...params }, only: [property] })).verdict;

/** A part of the space, quick enough for a test: each kind of edit is left to the replicas named. */
function searchDivided(selection, { A = ['insert'], B = ['delete', 'mark'] } = {}) {
  const system = (params) => {
    const { actors, ...rest } = model.system(params);
    const only = (spec, kinds) => ({
      ...spec,
      choices: Object.fromEntries(kinds.map((kind) => [kind, spec.choices[kind]])),
    });
    return { ...rest, actors: { ...actors, A: only(actors.A, A), B: only(actors.B, B) } };
  };
  return check(configure({ ...model, system }, selection), { probe: false, shrink: false });
}

const PAIR = { inserts: 0, deletes: 0, unmarks: 1, pairDrop: true };

describe('retention roots', () => {
  test('the smoke preset has exactly these states', async () => {
    const { verdict, states } = await search({ preset: 'smoke' }, { reduction: 'none' });
    expect({ verdict, states }).toEqual({ verdict: 'holds', states: 4187 });
  });

  test('hold, with their witnesses, where re-anchoring fails', async () => {
    expect((await searchDivided({ params: { text: 'a' } })).verdict).toBe('holds');
  });

  test.each([
    { deletes: 0 },
    { certification: 'stability', heartbeats: 0 },
    PAIR,
    { ...PAIR, deletes: 1, replicas: 1 },
    { ...PAIR, certification: 'stability' },
    { marks: 0, cuts: 2 },
    { marks: 0, inserts: 0, replicas: 3 },
    { marks: 0, inserts: 0, replicas: 3, certification: 'stability' },
    ...['duplicate', 'drop', 'partition', 'crash'].map((fault) => ({ marks: 0, text: '', faults: [fault] })),
  ])('hold, with their witnesses, at %j', async (params) => {
    expect((await search({ params: { text: 'a', ...params } })).verdict).toBe('holds');
  });
});

describe('the other policies', () => {
  test('re-anchoring at a barrier changes a read, but converges', async () => {
    const params = { text: 'a', policy: 'reanchor' };
    expect((await searchDivided({ params, only: ['reads-identical'] })).verdict).toBe('violated');
    expect((await searchDivided({ params, only: ['convergence'] })).verdict).toBe('holds');
  });

  test.each([
    [{ policy: 'reanchor', certification: 'stability', heartbeats: 0 }, 'violated'],
    [{ policy: 'no-retention', text: 'ab', inserts: 0 }, 'holds'],
  ])('%j changes a read; convergence: %s', async (params, convergence) => {
    expect(await verdictOf('reads-identical', params)).toBe('violated');
    expect(await verdictOf('convergence', params)).toBe(convergence);
  });

  test('the compensation lemma fails by a leftward scan that finds nothing', async () => {
    const { counterexample } = await search({ preset: 'compensation-lemma' });
    const { frames } = (await replay(model, counterexample)).trace;
    const [mark] = frames.at(-1).state.actor('A').context.durable.base.marks;
    expect([mark.start, mark.end]).toContainEqual({ id: 0, side: 'after' });
  });

  test.each(['reanchor-straggler', 'note-d1d'])('the lemma accounts for %s', async (name) => {
    const scenario = JSON.parse(readFileSync(`scenarios/marks/${name}.json`, 'utf8'));
    const { violated } = await replay(model, { ...scenario, expect: { violates: 'compensation-lemma' } });
    expect(violated).toEqual(['reads-identical']);
  });

  test.each(['reanchor-straggler', 'note-d1b', 'note-d1d', 'note-d3', 'compensation-lemma'])(
    'the corrected lemma accounts for %s',
    async (name) => {
      const scenario = JSON.parse(readFileSync(`scenarios/marks/${name}.json`, 'utf8'));
      const { violated } = await replay(model, { ...scenario, expect: { violates: 'corrected-lemma' } });
      expect(violated).toEqual(['reads-identical']);
    },
  );

  test.each([
    [[], 'holds'],
    [['reanchor-leftwards'], 'violated'],
  ])('the corrected lemma, with its witnesses and the flaws %j: %s', async (flaws, verdict) => {
    expect((await search({ preset: 'corrected-lemma', params: { flaws } })).verdict).toBe(verdict);
  });
});

describe('unsound options', () => {
  test.each(['undeclared', 'lamport-horizon', 'evict'])('the certification %s', async (certification) => {
    expect(await verdictOf('reads-identical', { certification, marks: 0 })).toBe('violated');
    expect(await verdictOf('cut-is-settled', { certification, marks: 0 })).toBe('violated');
  });

  test.each([
    ['no-freeze', 'reads-identical', { text: '', inserts: 2, deletes: 0, marks: 0 }],
    ['no-freeze', 'order-preserved', { text: '', inserts: 2, deletes: 0, marks: 0 }],
    ['no-freeze', 'scan-factorises', { text: '', inserts: 2, marks: 0 }],
    ['no-in-flight-mark-anchors', 'reads-identical', { text: 'ab', inserts: 0 }],
    ['splice-levels', 'reads-identical', { inserts: 2, marks: 0 }],
    ['stale-anchors', 'reads-identical', { marks: 0 }],
  ])('the flaw %s breaks %s', async (flaw, property, params) => {
    expect(await verdictOf(property, { ...params, flaws: [flaw] })).toBe('violated');
  });

  test.each(['keep-all-dead', 'no-dedupe', 'no-shadow-guard', 'no-window-guard'])(
    'the preset %s finds its mistake',
    async (preset) => {
      expect((await search({ preset })).verdict).toBe('violated');
    },
  );

  test.each(['no-dedupe', 'no-shadow-guard', 'no-window-guard'])(
    'the scope of %s holds once mended',
    async (preset) => {
      expect((await search({ preset, params: { flaws: [], pairDrop: true } })).verdict).toBe('holds');
    },
  );

  test.each([
    [['window-ignores-declared'], 'violated'],
    [[], 'holds'],
  ])('an insert in flight inside a pair, with the flaws %j: %s', async (flaws, verdict) => {
    const report = await searchDivided(
      { preset: 'window-ignores-declared', params: { flaws } },
      { B: ['mark', 'undo'] },
    );
    expect(report.verdict).toBe(verdict);
  });

  test.each([
    [false, 'violated'],
    [true, 'holds'],
  ])('a mark in flight behind a pair, with the settled guard %s: %s', async (settled, verdict) => {
    const selection = { preset: 'no-settled-guard', params: { pairDrop: { settled } } };
    expect((await searchDivided(selection, { A: ['mark'], B: ['mark', 'undo'] })).verdict).toBe(verdict);
  });

  test('keep-all-dead changes no read', async () => {
    expect(await verdictOf('reads-identical', {}, 'keep-all-dead')).toBe('holds');
  });
});

describe('liveness', () => {
  const GARBAGE = 'garbage-eventually-collected';
  test.each([
    ['eventually-converges', { faults: ['drop', 'crash'] }, 'holds'],
    ['eventually-converges', { faults: ['partition'], certification: 'stability' }, 'holds'],
    ['eventually-converges', { faults: ['silence'] }, 'violated'],
    [GARBAGE, { inserts: 1, faults: ['drop'] }, 'holds'],
    [GARBAGE, { marks: 1 }, 'holds'],
    [GARBAGE, { certification: 'stability', inserts: 1, cuts: 2, heartbeats: 2 }, 'holds'],
    [GARBAGE, { flaws: ['keep-all-dead'] }, 'violated'],
    [GARBAGE, { flaws: ['keep-all-dead'], deletes: 5 }, 'violated'],
    [GARBAGE, { flaws: ['keep-all-dead'], certification: 'stability' }, 'violated'],
    [GARBAGE, { faults: ['silence'] }, 'violated'],
    [GARBAGE, { faults: ['silence'], certification: 'stability' }, 'violated'],
    [GARBAGE, { faults: ['silence'], certification: 'evict' }, 'holds'],
  ])('%s at %j: %s', async (property, params, verdict) => {
    expect(await verdictOf(property, { inserts: 0, marks: 0, ...params })).toBe(verdict);
  });
});
