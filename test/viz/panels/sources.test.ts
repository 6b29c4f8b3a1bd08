import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sameRead } from '../../../models/marks/document/read.ts';
import directory from '../../../viz/panels/directory/directory.source.ts';
import { compare } from '../../../viz/panels/machines/diff.ts';
import { layOut } from '../../../viz/panels/machines/layout.ts';
import machines from '../../../viz/panels/machines/machines.source.ts';
import { movement } from '../../../viz/panels/machines/movement.ts';
import marks from '../../../viz/panels/marks/marks.source.ts';
import { compareTexts } from '../../../viz/panels/text/comparison.ts';
import { shipped, traceOf } from './traces.ts';

const namesIn = (folder) => readdirSync(`scenarios/${folder}`).map((file) => `${folder}/${file.replace('.json', '')}`);

describe('the data of the panels', () => {
  it('calls a text different from the very step in which reads-identical breaks, and says why', async () => {
    for (const name of namesIn('marks')) {
      const trace = await traceOf(shipped(name));
      const frames = trace.frames.map((_, frame) => marks.compute(trace, frame));
      const first = frames.findIndex(({ texts }) => texts.some(({ differences }) => differences.length > 0));
      const violation = trace.violations.find(({ property }) => property === 'reads-identical');
      expect(first, name).toBe(violation?.at ?? -1);
      if (!violation) continue;
      const { figures, lead } = frames[first];
      expect(figures.find(({ replica }) => replica === lead).notes, name).not.toEqual([]);
    }
  });

  it('lists the files that the model has, at every step', async () => {
    for (const name of namesIn('snapshots')) {
      const trace = await traceOf(shipped(name));
      trace.frames.forEach(({ state }, frame) => {
        const [{ files }] = directory.compute(trace, frame).listings;
        const present = files.filter(({ gone }) => !gone).map((file) => file.name);
        expect(present, name).toEqual(state.actor('directory').context.disk.links.map((link) => link.name));
        expect(new Set(files.map(({ inode }) => inode)).size, name).toBe(files.length);
      });
    }
  });

  it.each([
    ['two-sweepers-empty-the-directory', 19],
    ['fault-corrupt', 9],
    ['a_file_replaced_since_the_survey_is_not_pruned', 11],
    ['a_file_replaced_since_the_survey_is_not_pruned', 12],
  ])('keeps a spent verdict stale: %s, step %i', async (name, frame) => {
    const [{ files }] = directory.compute(await traceOf(shipped(`snapshots/${name}`)), frame).listings;
    const opinions = files.flatMap(({ gone, opinions }) => opinions.map((opinion) => ({ ...opinion, gone })));
    expect(opinions.filter(({ stale }) => stale)).not.toEqual([]);
    expect(opinions.filter(({ gone, verdict, drops, stale }) => gone && verdict && !drops && !stale)).toEqual([]);
  });

  it('follows a file into quarantine, and counts replays over runs', async () => {
    const listingAt = async (name, frame) =>
      directory.compute(await traceOf(shipped(`snapshots/${name}`)), frame).listings[0];
    const [fresh, judged] = (await listingAt('quarantine-and-a-crash', 17)).files;
    expect(fresh.opinions[0]).toMatchObject({ drops: true, stale: 'it read cutoff 1, since replaced' });
    expect(judged.opinions[1]).toMatchObject({ drops: true, stale: undefined });
    const [, newer] = (await listingAt('two-builds-delete-each-other', 52)).processes;
    expect(newer).toMatchObject({
      role: 'session for b, schema 2, run 2',
      where: expect.stringContaining('2 full replays'),
    });
  });

  it('tells two states of one name apart', () => {
    const [before, after] = ['survey', 'collectScratch'].map((name) => ({ value: { running: { [name]: 'listing' } } }));
    expect(movement({ actor: 'P', before, after })).toBe('P went from survey.listing to collectScratch.listing');
  });

  it('is no larger for a long document than for a middling one', async () => {
    const history = Array.from({ length: 240 }, (_, after) => ({ op: 'insert', id: after + 1, after, char: 'x' }));
    const trace = await traceOf({ model: 'marks-history', params: { history } });
    const [middling, long] = [110, 240].map((frame) => marks.compute(trace, frame));
    expect(JSON.stringify(long).length / JSON.stringify(middling).length).toBeLessThan(1.1);
    expect(long.figures[0].slots.at(-1).id).toBe(240);
  });

  it('shows both texts whole, and finds a difference exactly where there is one', () => {
    const letter = fc.record({ id: fc.nat(3), marks: fc.subarray(['bold', 'link']) });
    const text = fc.array(letter.map(({ id, marks }) => ({ id, char: 'abcd'[id], marks })));
    const pair = fc.oneof(
      fc.tuple(text, text),
      text.map((same) => [same, same]),
    );
    const property = fc.property(pair, ([own, twin]) => {
      const { cells, differences } = compareTexts({ replica: 'A', status: '' }, own, twin);
      expect(cells.flatMap((cell) => cell.own ?? [])).toEqual(own);
      expect(cells.flatMap((cell) => cell.twin ?? [])).toEqual(twin);
      expect(differences.length === 0).toBe(sameRead(own, twin));
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('gives a context diff from which both contexts can be rebuilt', () => {
    const rebuild = (difference, absent) => {
      if (difference.kind === 'changed' && absent === 'added') return difference.before;
      if (difference.kind !== 'nested') return difference.value;
      const entries = difference.inside
        .filter(({ kind }) => kind !== absent)
        .map((it) => [it.key, rebuild(it, absent)]);
      return difference.list ? entries.map(([, value]) => value) : Object.fromEntries(entries);
    };
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(0, 1, 'a', null, undefined),
        fc.array(tie('value'), { maxLength: 4 }),
        fc.dictionary(fc.constantFrom('a', 'b', 'c'), tie('value')),
      ),
    }));
    const property = fc.property(value, value, (before, after) => {
      const difference = compare('', before, after);
      expect([rebuild(difference, 'added'), rebuild(difference, 'removed')]).toEqual([before, after]);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('lays every state of a large chart out inside its parent, and clear of its siblings', async () => {
    const charts = machines.compute(await traceOf(shipped('workspace/flaw-truncate-log')), 0).machines;
    const overlap = (a, b) =>
      a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
    const count = (state) => state.children.reduce((sum, child) => sum + count(child), 1);
    const check = ({ boxes, width, height, id }) => {
      for (const box of boxes) {
        expect(Math.min(box.x, box.y, width - box.x - box.width, height - box.y - box.height)).toBeGreaterThan(0);
        expect(boxes.filter((other) => overlap(box, other))).toEqual([box]);
      }
      return boxes.reduce((sum, box) => sum + check(box), Number(id !== 'any'));
    };
    for (const { chart } of charts) {
      expect(check(layOut(chart, () => true, { width: 550, height: 260 }))).toBe(count(chart.root));
    }
  });
});

it('an old file that a power loss brings back is not called new', async () => {
  const [{ files }] = directory.compute(await traceOf(shipped('snapshots/fault-power-loss')), 6).listings;
  expect(files.find(({ gone }) => !gone).note).toBe('back after the power loss');
});
